"""Where the phone is put, and what its picture suffers: shake, changing light and noise."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, TypeAlias

import cv2
import numpy as np

from reelrank.records import Floats
from reelrank.sample.camera import Camera
from reelrank.sample.canvas import Canvas, Image
from reelrank.sample.drift import drift
from reelrank.sample.fixed.grounds import draw_grounds
from reelrank.sample.palette import Surface
from reelrank.sample.troupe import Troupe

Viewpoint: TypeAlias = Literal["low", "raised", "corner"]

SIZE = _WIDTH, _HEIGHT = 640, 360
_SLACK = 24
"""Pixels drawn beyond each edge, for a shaking hand to bring in."""

_DRAWN = _WIDTH + 2 * _SLACK, _HEIGHT + 2 * _SLACK
_CENTRE = _DRAWN[0] / 2, _DRAWN[1] / 2
CAMERAS: dict[Viewpoint, Camera] = {
    "low": Camera((0.4, -18.0, 1.6), 6.0, 500, _CENTRE),
    "raised": Camera((-0.3, -18.3, 3.6), 15.0, 400, _CENTRE),
    "corner": Camera((-6.8, -17.6, 2.4), 9.0, 420, _CENTRE, pan_deg=31),
}
_CLOUD_PX_PER_S = 3
_GRAIN_LEVELS = 3.0


def film(
    rng: np.random.Generator,
    camera: Camera,
    surface: Surface,
    troupes: Sequence[Troupe],
    times_s: Floats,
    *,
    shaky: bool,
) -> Iterator[tuple[int, Image]]:
    """The frame at each time, with its number. `troupes` are in order from the farthest."""
    backdrops = _backdrops(rng, camera, surface, times_s)
    framings = _framings(rng, times_s)
    # Never negative, so that a plain sum adds it. A phone's blacks are as grey.
    levels = rng.normal(3 * _GRAIN_LEVELS, _GRAIN_LEVELS, (2 * _HEIGHT, 2 * _WIDTH, 1))
    grain = levels.clip(0).round().astype(np.uint8).repeat(3, axis=2)
    for number, (time_s, image) in enumerate(zip(times_s.tolist(), backdrops, strict=True)):
        for troupe in troupes:
            troupe.draw(image, camera, time_s, ball_glow_px=0.2)
        if shaky:
            framed = cv2.warpAffine(image, framings[number], SIZE, borderMode=cv2.BORDER_REPLICATE)
        else:
            framed = image[_SLACK:-_SLACK, _SLACK:-_SLACK]
        left, top = rng.integers(SIZE)
        noise = grain[top : top + _HEIGHT, left : left + _WIDTH]
        yield number, np.asarray(cv2.add(framed, noise))


def _backdrops(
    rng: np.random.Generator, camera: Camera, surface: Surface, times_s: Floats
) -> Iterator[Image]:
    """The empty grounds, with trees that sway and shadows that creep across."""
    seed = int(rng.integers(2**32))
    upright, bent = (draw_grounds(camera, _DRAWN, surface, seed, bend_m) for bend_m in (0, 0.2))
    sways = np.clip(0.5 + 0.3 * drift(rng, times_s, 0.6) * drift(rng, times_s, 7), 0, 1)
    width, height = _DRAWN[0] + int(times_s[-1] * _CLOUD_PX_PER_S), _DRAWN[1]
    clouds = cv2.resize(
        rng.normal(size=(6, width // 250 + 2)), (width, height), interpolation=cv2.INTER_CUBIC
    )
    light = np.interp(clouds, (0.2, 0.9), (255, 185)).astype(np.uint8)[..., None].repeat(3, axis=2)
    exposures = 1 + 0.05 * drift(rng, times_s, 12)
    trees = slice(np.flatnonzero((upright != bent).any(axis=(1, 2))).max() + 1)
    # The light changes so slowly that it is worked out only when the clouds have moved by a pixel.
    for left, numbers in groupby(range(len(times_s)), lambda number: int(times_s[number] * _CLOUD_PX_PER_S)):
        shade = light[:, left : left + _DRAWN[0]]
        gain = np.interp(left / _CLOUD_PX_PER_S, times_s, exposures) / 255
        lit, lit_bent = (
            cv2.multiply(upright, shade, scale=gain),
            cv2.multiply(bent[trees], shade[trees], scale=gain),
        )
        for number in numbers:
            image = np.array(lit, np.uint8)
            Canvas(image[trees]).fade_to(np.asarray(lit_bent), sways[number])
            yield image


def _framings(rng: np.random.Generator, times_s: Floats) -> Floats:
    """An affine map for each frame: a hand's tremor, its sway, and its slow loss of aim."""
    right, down, roll = (
        0.5 * drift(rng, times_s, 0.12) + 2 * drift(rng, times_s, 0.9) + 6 * drift(rng, times_s, 9)
        for _ in range(3)
    )
    cos, sin = np.cos(roll / 700), np.sin(roll / 700)
    x, y = _CENTRE
    rows = (
        (cos, sin, right + _WIDTH / 2 - cos * x - sin * y),
        (-sin, cos, down + _HEIGHT / 2 + sin * x - cos * y),
    )
    return np.array(rows).transpose(2, 0, 1).copy()
