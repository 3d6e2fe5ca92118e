"""Films the script, shot by shot."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import ceil
from typing import TypeAlias

import numpy as np

from reelrank.sample import graphics
from reelrank.sample.arena import draw_arena
from reelrank.sample.camera import Camera
from reelrank.sample.canvas import BLUR_S, FRAME_RATE_HZ, HEIGHT, WIDTH, Image
from reelrank.sample.cutaways import CROWD_WIDTH, draw_close_up, draw_crowd, out_of_focus
from reelrank.sample.figures import draw_figures
from reelrank.sample.palette import PLAYERS
from reelrank.sample.pose import pose_on
from reelrank.sample.script import REPLAY_SPEED, Point, Shot

View: TypeAlias = Callable[[float], Image]
"""Takes the seconds since the shot began."""

_SLACK = 24
"""Pixels by which the main camera's framing may differ either way from point to point."""

_REPLAY_PAN = 320
_MAIN_CAMERAS = tuple(
    Camera((0, -32, 10), 17.9, focal_px, (WIDTH / 2 + _SLACK, HEIGHT / 2)) for focal_px in (1290, 1250, 1320)
)
_REPLAY_CAMERA = Camera((-3.2, -22, 4.2), 12.0, 1180, (WIDTH / 2 - 60, HEIGHT / 2 - 50))
_CLAP_FRAMES = 4


class Director:
    """Holds the backdrops, which cost far more to draw than a frame does."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._courts = [draw_arena(camera, WIDTH + 2 * _SLACK) for camera in _MAIN_CAMERAS]
        self._low_court = draw_arena(_REPLAY_CAMERA, WIDTH + _REPLAY_PAN)
        self._crowds = [draw_crowd(frame / _CLAP_FRAMES) for frame in range(_CLAP_FRAMES)]
        self._blur = out_of_focus(self._crowds[0])

    def film(self, points: Sequence[Point]) -> Iterator[tuple[int, Image]]:
        """Each frame with its number at `FRAME_RATE_HZ`."""
        label = graphics.synthetic_label()
        for point in points:
            for shot in point.shots:
                view, plate = self._set_up(point, shot)
                numbers = range(ceil(shot.start_s * FRAME_RATE_HZ), ceil(shot.end_s * FRAME_RATE_HZ))
                # Cutaways hold each drawing for two frames, as cartoons do, which halves their cost.
                held = shot.view not in ("court", "replay")
                for number in sorted({*numbers[::2], numbers[-1]}) if held else numbers:
                    image = view(number / FRAME_RATE_HZ - shot.start_s)
                    plate.paste(image)
                    label.paste(image)
                    yield number, image

    def _set_up(self, point: Point, shot: Shot) -> tuple[View, graphics.Plate]:
        left = int(self._rng.integers(CROWD_WIDTH - WIDTH))
        new_score = point.score.after_point_for(point.winner)
        match shot.view:
            case "title":
                return lambda _: _crop(self._blur, left), graphics.title_card()
            case "court":
                return self._court(point, shot), graphics.score_bug(point.score)
            case "crowd":
                return self._crowd(left), graphics.score_bug(new_score)
            case "close_up":
                return self._close_up(point, left), graphics.score_bug(new_score)
            case "replay":
                return self._replay(point, shot), graphics.replay_label()

    def _court(self, point: Point, shot: Shot) -> View:
        zoom, left = self._rng.integers(len(_MAIN_CAMERAS)), int(self._rng.integers(2 * _SLACK))
        start_s = shot.start_s - point.serve_s
        return lambda time_s: _play(self._courts[zoom], _MAIN_CAMERAS[zoom], left, point, start_s + time_s)

    def _replay(self, point: Point, shot: Shot) -> View:
        start_s = point.rally.dead_s - REPLAY_SPEED * shot.length_s

        def view(time_s: float) -> Image:
            left = round(_REPLAY_PAN * time_s / shot.length_s)
            return _play(self._low_court, _REPLAY_CAMERA, left, point, start_s + REPLAY_SPEED * time_s)

        return view

    def _crowd(self, left: int) -> View:
        return lambda time_s: _crop(self._crowds[int(time_s * FRAME_RATE_HZ / 2) % _CLAP_FRAMES], left)

    def _close_up(self, point: Point, left: int) -> View:
        def view(time_s: float) -> Image:
            image = _crop(self._blur, left)
            draw_close_up(image, PLAYERS[point.winner], time_s, elated=point.truth.cheer_gain > 0.45)
            return image

        return view


def _crop(backdrop: Image, left: int) -> Image:
    return backdrop[:, left : left + WIDTH].copy()


def _play(backdrop: Image, camera: Camera, left: int, point: Point, time_s: float) -> Image:
    image = _crop(backdrop, left)
    rally, server = point.rally, point.score.server
    people = [
        (pose_on(rally.server, time_s), PLAYERS[server]),
        (pose_on(rally.receiver, time_s), PLAYERS[1 - server]),
    ]
    ball = rally.ball(time_s)
    panned = replace(camera, centre=(camera.centre[0] - left, camera.centre[1]))
    draw_figures(image, panned, people, [(ball, rally.ball(time_s - BLUR_S) or ball)] if ball else [])
    return image
