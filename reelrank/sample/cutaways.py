"""What is shown between points: the crowd, and a player in close-up."""

from collections.abc import Callable
from math import pi, sin

import cv2
import numpy as np

from reelrank.sample.canvas import HEIGHT, WIDTH, XY, Canvas, Colour, Image, mixed, rgb
from reelrank.sample.palette import HAIRS, INK, SHIRTS, SKINS, STAND, WALL, WHITE, Kit

CROWD_WIDTH = WIDTH + 320
_MOUTH = rgb(0x5A1F24)


def draw_crowd(phase: float) -> Image:
    """Rows of spectators who clap and wave. `phase` runs from 0 to 1 over one clap."""
    rng = np.random.default_rng(1)
    canvas = Canvas.fine(CROWD_WIDTH, HEIGHT, STAND)
    for row, y in enumerate((20, 105, 200, 310, 435)):
        size = 17 + 3.2 * row
        for x in np.arange(-rng.uniform(0, 60), CROWD_WIDTH + 60, 4.3 * size):
            _spectator(canvas, rng, (float(x), y + rng.uniform(-9, 9)), size, 0.48 - 0.11 * row, phase)
        canvas.box(0, y + 3.7 * size, CROWD_WIDTH, HEIGHT, mixed(STAND, WALL, row / 4))
    return canvas.finished()


def _spectator(
    canvas: Canvas, rng: np.random.Generator, head: XY, size: float, dim: float, phase: float
) -> None:
    shirt, skin, hair = (mixed(hues[rng.integers(len(hues))], STAND, dim) for hues in (SHIRTS, SKINS, HAIRS))
    beat, waves, long_hair = sin(2 * pi * (phase + rng.random())), rng.random() < 0.3, rng.random() < 0.4

    draw_bust(canvas, head, size, (shirt, skin, hair), mouth=0.36 if waves else 0.18, long_hair=long_hair)
    at = _around(head, size)
    for side in (-1, 1):
        elbow = at(1.7 * side, 0.7 if waves else 3.0)
        hand = at((1.6 + 0.2 * beat) * side, -0.9) if waves else at((0.42 + 0.22 * beat) * side, 2.0)
        canvas.line(at(1.05 * side, 1.9), elbow, 0.66 * size, mixed(shirt, INK, 0.15))
        canvas.line(elbow, hand, 0.46 * size, skin)
        canvas.disc(hand, 0.33 * size, skin)


def draw_bust(
    canvas: Canvas,
    head: XY,
    size: float,
    looks: tuple[Colour, Colour, Colour],
    *,
    mouth: float,
    long_hair: bool,
) -> None:
    """`looks` are the shirt, the skin and the hair. `size` is the head's radius, and the unit of `mouth`."""
    (shirt, skin, hair), at = looks, _around(head, size)
    if long_hair:
        canvas.line(at(0, 0), at(0, 0.5), 2.25 * size, hair)
    canvas.line(at(0, 2.4), at(0, 4), 2.7 * size, shirt)
    canvas.oval(head, (0.92 * size, size), skin)
    canvas.oval(at(0, -0.35), (0.95 * size, 0.75 * size), hair, arc_deg=(180, 360))
    canvas.oval(at(0, 0.42), (0.3 * size, mouth * size), _MOUTH, arc_deg=(0, 180))
    for side in (-1, 1):
        canvas.disc(at(0.34 * side, 0.03), 0.08 * size, INK)


def _around(centre: XY, unit: float) -> Callable[[float, float], XY]:
    return lambda x, y: (centre[0] + x * unit, centre[1] + y * unit)


def out_of_focus(crowd: Image) -> Image:
    return np.asarray(cv2.convertScaleAbs(cv2.GaussianBlur(crowd, (0, 0), 11), alpha=0.8))


def draw_close_up(image: Image, kit: Kit, time_s: float, *, elated: bool) -> None:
    canvas = Canvas(image)
    at = _around((WIDTH * 0.55 + 14 * sin(1.3 * time_s), 215 + 4 * sin(4.2 * time_s)), 1)
    shade = mixed(kit.skin, _MOUTH, 0.2)

    for side in (-1, 1):
        canvas.line(at(150 * side, 215), at(182 * side, 360), 74, kit.skin)
        canvas.line(at(122 * side, 190), at(160 * side, 245), 94, mixed(kit.shirt, INK, 0.12))
        canvas.oval(at(76 * side, 10), (13, 20), shade)
    canvas.polygon(
        [at(-130, 146), at(-40, 122), at(40, 122), at(130, 146), at(122, 340), at(-122, 340)], kit.shirt
    )
    canvas.oval(at(0, 122), (52, 44), WHITE, arc_deg=(0, 180))
    canvas.line(at(0, 60), at(0, 120), 68, shade)
    canvas.oval(at(0, 0), (76, 96), kit.skin)
    canvas.oval(at(0, -40), (80, 72), kit.hair, arc_deg=(180, 360))
    canvas.line(at(-70, -43), at(70, -43), 21, WHITE)

    blinks = time_s % 1.7 > 1.58
    for side in (-1, 1):
        canvas.oval(at(29 * side, 4), (6.5, 1.5 if blinks else 8.5), INK)
        canvas.line(at(17 * side, -17), at(42 * side, -19 if elated else -15), 5, kit.hair)
    canvas.oval(at(0, 27), (10, 7), shade, arc_deg=(10, 170), pen=3)
    if elated:
        canvas.oval(at(0, 48), (27, 25), _MOUTH, arc_deg=(0, 180))
        canvas.oval(at(0, 49), (22, 7), WHITE, arc_deg=(0, 180))
        fist = at(238, 105 + 20 * sin(7 * time_s))
        canvas.line(at(195, 330), fist, 58, kit.skin)
        canvas.line((fist[0] - 30, fist[1] + 44), (fist[0] + 14, fist[1] + 52), 26, WHITE)
        canvas.disc(fist, 40, kit.skin)
    else:
        canvas.oval(at(0, 50), (22, 9), _MOUTH, arc_deg=(20, 160), pen=3)
