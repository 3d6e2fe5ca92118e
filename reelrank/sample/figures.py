"""The players and the ball, drawn into a view of the arena."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import atan2, cos, degrees, exp, pi, sin

import cv2
import numpy as np

from reelrank.sample.camera import Camera
from reelrank.sample.canvas import XY, Canvas, Image, mixed
from reelrank.sample.palette import BALL, INK, WHITE, Kit
from reelrank.sample.rally import Point3, Rally, Route

_STRIDE_M = 2.1
_SWING_S = 0.55
_FINE_REACH_PX = 70

# The direction of the racket arm in degrees, anticlockwise from the hitting side, around a stroke.
_STROKE = ((-_SWING_S, -0.2, 0.0, 0.22, _SWING_S), (-65, 25, -15, -200, -65))
_SERVE = ((-0.9, -0.5, -0.15, 0.0, 0.22, _SWING_S), (-65, 0, 45, 95, 235, 295))


@contextmanager
def _patch(image: Image, centre: XY, reach: XY) -> Iterator[Canvas]:
    """A canvas for a part of the image. A small part is drawn at twice the size, for its thin lines."""
    left, top = (max(int(middle - half), 0) for middle, half in zip(centre, reach, strict=True))
    part = image[top : max(int(centre[1] + reach[1]), 0), left : max(int(centre[0] + reach[0]), 0)]
    if not part.size or reach[1] > _FINE_REACH_PX:
        yield Canvas(image)
        return
    fine = cv2.resize(part, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
    canvas = Canvas(np.asarray(fine, np.uint8), 2, (left, top))
    yield canvas
    part[:] = canvas.finished()


def _shadow(image: Image, centre: XY, radii: XY) -> None:
    with _patch(image, centre, (radii[0] + 3, radii[1] + 3)) as canvas:
        lit = canvas.image.copy()
        canvas.oval(centre, radii, INK)
        canvas.fade_to(lit, 0.68)


def draw_play(image: Image, camera: Camera, rally: Rally, kits: tuple[Kit, Kit], time_s: float) -> None:
    """`kits` are the server's and the receiver's, and `time_s` counts from the serve."""
    (far, far_kit), (near, near_kit) = sorted(
        zip((rally.server, rally.receiver), kits, strict=True), key=lambda pair: -pair[0].end
    )
    _player(image, camera, far, far_kit, time_s)
    if ball := rally.ball(time_s):
        _ball(image, camera, ball, rally.ball(time_s - 0.05) or ball)
    _player(image, camera, near, near_kit, time_s)


def _ball(image: Image, camera: Camera, ball: Point3, earlier: Point3) -> None:
    radius = 1.3 + 0.045 * camera.pixels_per_m(ball)
    _shadow(image, camera.project((ball[0], ball[1], 0)), (1.2 * radius, 0.55 * radius))
    (x, y), tail = camera.project(ball), camera.project(earlier)
    with _patch(image, (x, y), (abs(tail[0] - x) + 12, abs(tail[1] - y) + 12)) as canvas:
        clear = canvas.image.copy()
        canvas.line((x, y), tail, 1.3 * radius, BALL)
        canvas.fade_to(clear, 0.7)
        canvas.disc((x, y), radius, BALL)


def _racket_arm(route: Route, time_s: float) -> tuple[float, float, float]:
    """The side that the racket is on, the arm's angle, and how far into a serve the other arm is raised."""
    hit = min(route.hits, key=lambda hit: abs(hit.time_s - time_s))
    since_s = time_s - hit.time_s
    angle = float(np.interp(since_s, *(_STROKE if hit.side else _SERVE))) * pi / 180
    return hit.side or 1.0, angle, 0.0 if hit.side else exp(-(((since_s + 0.4) / 0.3) ** 2))


def _player(image: Image, camera: Camera, route: Route, kit: Kit, time_s: float) -> None:
    x, y, speed, run_m = route.at(time_s)
    ground_x, ground_y = camera.project((x, y, 0))
    scale = camera.pixels_per_m((x, y, 1)) * 1.02
    pace, phase = min(speed / 2.5, 1.0), 2 * pi * run_m / _STRIDE_M
    lean = max(min((route.at(time_s + 0.1)[0] - x) * 0.5, 0.2), -0.2) + 0.025 * sin(2.6 * time_s + route.end)
    side, angle, toss = _racket_arm(route, time_s)
    hip = 0.86 + 0.06 * toss - pace * (0.07 - 0.04 * abs(sin(phase)))

    def at(across_m: float, up_m: float) -> XY:
        return ground_x + across_m * scale, ground_y - up_m * scale

    _shadow(image, at(0.12, -0.02), (0.55 * scale, 0.13 * scale))
    with _patch(image, at(0, 1.3), (1.65 * scale, 1.55 * scale)) as canvas:
        for leg in (-1, 1):
            foot = leg * (0.25 - 0.08 * pace + 0.3 * pace * sin(phase))
            lift = 0.22 * pace * max(leg * cos(phase), 0)
            knee = (foot * 0.55 + leg * 0.08 + lean * 0.6, 0.47 + lift * 0.5)
            canvas.line(at(leg * 0.09, hip), at(*knee), 0.135 * scale, kit.skin)
            canvas.line(at(*knee), at(foot, 0.1 + lift), 0.105 * scale, kit.skin)
            canvas.line(at(foot, 0.07 + lift), at(foot + leg * 0.06, 0.04 + lift), 0.115 * scale, WHITE)
            hem = (leg * 0.04 + knee[0] * 0.55, hip * 0.45 + knee[1] * 0.55)
            canvas.line(at(leg * 0.08, hip), at(*hem), 0.185 * scale, kit.shorts)

        top = hip + 0.52
        for arm, turn, bend in (
            (side, angle, 0.25),
            (-side, -1.15 + 0.5 * pace * sin(phase) + 2.7 * toss, 0.5),
        ):
            shoulder = (lean + arm * 0.18, top - 0.03)
            elbow = (shoulder[0] + arm * 0.29 * cos(turn), shoulder[1] + 0.29 * sin(turn))
            way = (arm * cos(turn + bend), sin(turn + bend))
            hand, throat, head = (
                at(elbow[0] + way[0] * m, elbow[1] + way[1] * m) for m in (0.26, 0.46, 0.63)
            )
            if arm == side:
                tilt = -degrees(atan2(way[1], way[0]))
                canvas.line(hand, throat, 0.035 * scale, INK)
                canvas.oval(head, (0.18 * scale, 0.125 * scale), WHITE, tilt_deg=tilt, pen=0.022 * scale)
            canvas.line(at(*shoulder), at(*elbow), 0.095 * scale, kit.skin)
            canvas.line(at(*elbow), hand, 0.08 * scale, kit.skin)
            sleeve = at((shoulder[0] + elbow[0]) / 2, (shoulder[1] + elbow[1]) / 2)
            canvas.line(at(*shoulder), sleeve, 0.125 * scale, mixed(kit.shirt, INK, 0.1))

        canvas.line(at(lean, top), at(lean * 1.2, top + 0.14), 0.09 * scale, kit.skin)
        torso = [
            at(-0.16, hip + 0.02),
            at(0.16, hip + 0.02),
            at(lean + 0.2, top + 0.02),
            at(lean - 0.2, top + 0.02),
        ]
        canvas.polygon(torso, kit.shirt)
        head, radii = at(lean * 1.3, top + 0.22), (0.112 * scale, 0.125 * scale)
        canvas.oval(head, radii, kit.skin if route.end > 0 else kit.hair)
        canvas.oval(head, radii, kit.hair, arc_deg=(180, 360))
        canvas.line(at(lean * 1.3 - 0.1, top + 0.25), at(lean * 1.3 + 0.1, top + 0.25), 0.025 * scale, WHITE)
