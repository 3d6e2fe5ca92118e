"""Films the script, shot by shot."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import pairwise
from math import ceil
from typing import TypeAlias

import cv2
import numpy as np

from reelrank.sample import graphics
from reelrank.sample.arena import draw_arena
from reelrank.sample.camera import Camera
from reelrank.sample.canvas import BLUR_S, FRAME_RATE_HZ, HEIGHT, WIDTH, Canvas, Image
from reelrank.sample.cutaways import CROWD_WIDTH, draw_close_up, draw_crowd, out_of_focus
from reelrank.sample.figures import draw_figures
from reelrank.sample.interludes import Advert, draw_presenters, draw_studio
from reelrank.sample.palette import MAIN_MATCH, Kit
from reelrank.sample.pose import pose_on
from reelrank.sample.programme import Filler, Part
from reelrank.sample.script import REPLAY_SPEED, Point, Shot

View: TypeAlias = Callable[[float], Image]
"""Takes the seconds since the shot began, and returns an image that may be drawn on."""

_SLACK = 24
"""Pixels by which the main camera's framing may differ either way from point to point."""

_MAIN_WIDTH, _REPLAY_PAN = WIDTH + 2 * _SLACK, 320
_MAIN_CAMERAS = tuple(
    Camera((0, -32, 10), 17.9, focal_px, (_MAIN_WIDTH / 2, HEIGHT / 2)) for focal_px in (1290, 1250, 1320)
)
_REPLAY_CAMERA = Camera((-3.2, -22, 4.2), 12.0, 1180, (WIDTH / 2 - 60, HEIGHT / 2 - 50))
_CLAP_FRAMES = 4
_FADE_S = 0.4


class Director:
    """Holds the backdrops, which cost far more to draw than a frame does."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._arena, self._crowd = cache(draw_arena), cache(draw_crowd)
        self._label = graphics.synthetic_label()

    def film(self, parts: Sequence[Part]) -> Iterator[tuple[int, Image]]:
        """Each frame with its number at `FRAME_RATE_HZ`."""
        takes = [(shot, self._set_up(part, shot)) for part in parts for shot in part.shots]
        dips_s = [shot.start_s for shot, _ in takes if shot.entry == "dip"]
        for (last_shot, last_view), (shot, view) in pairwise([takes[0], *takes]):
            for number in _frame_numbers(shot):
                time_s = number / FRAME_RATE_HZ
                image = view(time_s - shot.start_s)
                if shot.entry == "dissolve" and (share := (time_s - shot.start_s) / _FADE_S) < 1:
                    Canvas(image).fade_to(last_view(time_s - last_shot.start_s), 1 - share)
                if (light := min((abs(time_s - dip_s) / _FADE_S for dip_s in dips_s), default=1)) < 1:
                    cv2.convertScaleAbs(image, image, light)
                yield number, image

    @cached_property
    def _blur(self) -> Image:
        return out_of_focus(self._crowd(0.0))

    def _set_up(self, part: Part, shot: Shot) -> View:
        left = int(self._rng.integers(CROWD_WIDTH - WIDTH))
        if shot.view == "advert":
            return Advert.any(self._rng).draw
        view, plate = (
            self._point(part, shot, left)
            if isinstance(part, Point)
            else (self._filler(part, shot, left), None)
        )

        def captioned(time_s: float) -> Image:
            image = view(time_s)
            for caption in filter(None, (plate, self._label)):
                caption.paste(image)
            return image

        return captioned

    def _point(self, point: Point, shot: Shot, left: int) -> tuple[View, graphics.Plate | None]:
        kits = point.fixture.kits
        match shot.view:
            case "title":
                return lambda _: _crop(self._blur, left), graphics.title_card()
            case "court":
                view = self._court(point, shot.start_s - point.serve_s, 1)
                return view, graphics.score_bug(point.score, kits)
            case "main_replay":
                return self._court(point, _replay_start_s(point, shot), REPLAY_SPEED), None
            case "replay":
                return self._replay(point, shot), graphics.replay_label()
            case "crowd":
                view = self._clapping(left)
            case _:
                view = self._close_up(kits[point.winner], left, elated=point.truth.cheer_gain > 0.45)
        return view, graphics.score_bug(point.score.after_point_for(point.winner), kits)

    def _filler(self, filler: Filler, shot: Shot, left: int) -> View:
        troupe = filler.knock_up
        if not troupe:
            studio = draw_studio()
            return lambda time_s: draw_presenters(studio.copy(), time_s)
        if shot.view == "close_up":
            return self._close_up(MAIN_MATCH.kits[self._rng.integers(2)], left, elated=False)
        camera, left = self._main_framing()

        def view(time_s: float) -> Image:
            image = _crop(self._arena(camera, _MAIN_WIDTH, MAIN_MATCH.surface), left)
            troupe.draw(image, _panned(camera, left), shot.start_s + time_s)
            return image

        return view

    def _main_framing(self) -> tuple[Camera, int]:
        return _MAIN_CAMERAS[self._rng.integers(len(_MAIN_CAMERAS))], int(self._rng.integers(2 * _SLACK))

    def _court(self, point: Point, start_s: float, speed: float) -> View:
        camera, left = self._main_framing()
        return lambda time_s: self._play(camera, _MAIN_WIDTH, left, point, start_s + speed * time_s)

    def _replay(self, point: Point, shot: Shot) -> View:
        def view(time_s: float) -> Image:
            left = round(_REPLAY_PAN * min(time_s / shot.length_s, 1))
            played_s = _replay_start_s(point, shot) + REPLAY_SPEED * time_s
            return self._play(_REPLAY_CAMERA, WIDTH + _REPLAY_PAN, left, point, played_s)

        return view

    def _play(self, camera: Camera, width: int, left: int, point: Point, time_s: float) -> Image:
        image = _crop(self._arena(camera, width, point.fixture.surface), left)
        rally, server, kits = point.rally, point.score.server, point.fixture.kits
        people = (
            (pose_on(rally.server, time_s), kits[server]),
            (pose_on(rally.receiver, time_s), kits[1 - server]),
        )
        ball = rally.ball(time_s)
        balls = [(ball, rally.ball(time_s - BLUR_S) or ball)] if ball else []
        draw_figures(image, _panned(camera, left), people, balls)
        return image

    def _clapping(self, left: int) -> View:
        return lambda time_s: _crop(
            self._crowd(int(time_s * FRAME_RATE_HZ / 2) % _CLAP_FRAMES / _CLAP_FRAMES), left
        )

    def _close_up(self, kit: Kit, left: int, *, elated: bool) -> View:
        def view(time_s: float) -> Image:
            image = _crop(self._blur, left)
            draw_close_up(image, kit, time_s, elated=elated)
            return image

        return view


def _frame_numbers(shot: Shot) -> Sequence[int]:
    numbers = range(ceil(shot.start_s * FRAME_RATE_HZ), ceil(shot.end_s * FRAME_RATE_HZ))
    # Cutaways hold each drawing for two frames, as cartoons do, which halves their cost.
    held = shot.view in ("title", "crowd", "close_up", "studio")
    return sorted({*numbers[::2], *numbers[-1:]}) if held else numbers


def _replay_start_s(point: Point, shot: Shot) -> float:
    """A replay ends as its point does."""
    return point.rally.dead_s - REPLAY_SPEED * shot.length_s


def _crop(backdrop: Image, left: int) -> Image:
    return backdrop[:, left : left + WIDTH].copy()


def _panned(camera: Camera, left: int) -> Camera:
    return replace(camera, centre=(camera.centre[0] - left, camera.centre[1]))
