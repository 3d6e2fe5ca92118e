"""The players and the ball, drawn into a view of the arena."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import atan2, cos, degrees, sin

import cv2
import numpy as np

from reelrank.sample.camera import Camera
from reelrank.sample.canvas import XY, Canvas, Image, mixed
from reelrank.sample.palette import BALL, INK, WHITE, Kit
from reelrank.sample.pose import Pose
from reelrank.sample.rally import Point3

BALL_GLOW_PX = 1.3
"""A broadcast's ball is drawn this much too large, so that it can be followed."""

_FINE_REACH_PX = 70
_HALF_WIDTH_M = 1.65


@contextmanager
def _patch(image: Image, centre: XY, reach: XY) -> Iterator[Canvas]:
    """A canvas for a part of the image. A small part is drawn at twice the size, for its thin lines."""
    left, top = (max(int(middle - half), 0) for middle, half in zip(centre, reach, strict=True))
    part = image[top : max(int(centre[1] + reach[1]), 0), left : max(int(centre[0] + reach[0]), 0)]
    if not part.size:
        yield Canvas(np.zeros((1, 1, 3), np.uint8))
        return
    if reach[1] > _FINE_REACH_PX:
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


def draw_figures(
    image: Image,
    camera: Camera,
    people: Iterable[tuple[Pose, Kit]],
    balls: Iterable[tuple[Point3, Point3]],
    ball_glow_px: float = BALL_GLOW_PX,
) -> None:
    """Each ball comes with its place a moment ago. All pass behind the nearest person only."""
    seen = [(pose, kit) for pose, kit in people if camera.faces((pose.x, pose.y, 1))]
    seen.sort(key=lambda person: camera.pixels_per_m((person[0].x, person[0].y, 1)))
    for person in seen[:-1]:
        _person(image, camera, *person)
    for ball, earlier in balls:
        if camera.faces(ball) and camera.faces(earlier):
            _ball(image, camera, ball, earlier, ball_glow_px + 0.045 * camera.pixels_per_m(ball))
    for person in seen[-1:]:
        _person(image, camera, *person)


def _ball(image: Image, camera: Camera, ball: Point3, earlier: Point3, radius: float) -> None:
    _shadow(image, camera.project((ball[0], ball[1], 0)), (1.2 * radius, 0.55 * radius))
    (x, y), tail = camera.project(ball), camera.project(earlier)
    with _patch(image, (x, y), (abs(tail[0] - x) + 12, abs(tail[1] - y) + 12)) as canvas:
        clear = canvas.image.copy()
        canvas.line((x, y), tail, 1.3 * radius, BALL)
        canvas.fade_to(clear, 0.7)
        canvas.disc((x, y), radius, BALL)


def _person(image: Image, camera: Camera, pose: Pose, kit: Kit) -> None:
    ground_x, ground_y = camera.project((pose.x, pose.y, 0))
    scale = camera.pixels_per_m((pose.x, pose.y, 1)) * 1.02
    pace, phase, lean = min(pose.speed / 2.5, 1.0), pose.stride_rad, pose.lean_m + 0.35 * pose.stoop
    side, angle, toss = pose.swing
    hip = 0.86 + 0.06 * toss - pace * (0.07 - 0.04 * abs(sin(phase))) - 0.2 * pose.stoop

    def at(across_m: float, up_m: float) -> XY:
        return ground_x + across_m * scale, ground_y - up_m * scale

    if not -_HALF_WIDTH_M * scale < ground_x < image.shape[1] + _HALF_WIDTH_M * scale:
        return
    _shadow(image, at(0.12, -0.02), (0.55 * scale, 0.13 * scale))
    with _patch(image, at(0, 1.3), (_HALF_WIDTH_M * scale, 1.55 * scale)) as canvas:
        for leg in (-1, 1):
            foot = leg * (0.25 - 0.08 * pace + 0.3 * pace * sin(phase))
            lift = 0.22 * pace * max(leg * cos(phase), 0)
            knee = (foot * 0.55 + leg * 0.08 + lean * 0.6, 0.47 + lift * 0.5)
            canvas.line(at(leg * 0.09, hip), at(*knee), 0.135 * scale, kit.skin)
            canvas.line(at(*knee), at(foot, 0.1 + lift), 0.105 * scale, kit.skin)
            canvas.line(at(foot, 0.07 + lift), at(foot + leg * 0.06, 0.04 + lift), 0.115 * scale, WHITE)
            hem = (leg * 0.04 + knee[0] * 0.55, hip * 0.45 + knee[1] * 0.55)
            canvas.line(at(leg * 0.08, hip), at(*hem), 0.185 * scale, kit.shorts)

        top = hip + 0.52 - 0.45 * pose.stoop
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
            if arm == side and pose.has_racquet:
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
        canvas.oval(head, radii, kit.skin if pose.faces_camera else kit.hair)
        canvas.oval(head, radii, kit.hair, arc_deg=(180, 360))
        canvas.line(at(lean * 1.3 - 0.1, top + 0.25), at(lean * 1.3 + 0.1, top + 0.25), 0.025 * scale, WHITE)
