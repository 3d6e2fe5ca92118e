"""What is shown away from the court: adverts and the studio."""

from dataclasses import dataclass
from math import cos, sin
from typing import Self

import numpy as np

from reelrank.sample.canvas import HEIGHT, WIDTH, Canvas, Colour, Image, mixed, rgb
from reelrank.sample.cutaways import draw_bust
from reelrank.sample.palette import BALL, HAIRS, INK, SHIRTS, SKINS, WALL, WHITE

_BRIGHT = tuple(map(rgb, (0xFF3B5C, 0xFFB400, 0x19C3E6, 0x7A3CF0, 0x2FD07A, 0xFF7AC8, 0x2F6BD8)))
_SLOGANS = ("FIZZ!", "BUY MORE", "NEW FORMULA", "50% OFF", "DRIVE IT")
_DESK_TOP = 420


@dataclass(frozen=True)
class Advert:
    """One shot of an advert: a slogan that grows, before things that fly about."""

    colours: tuple[Colour, ...]
    slogan: str
    orbits: tuple[tuple[float, ...], ...]

    @classmethod
    def any(cls, rng: np.random.Generator) -> Self:
        colours = tuple(_BRIGHT[index] for index in rng.permutation(len(_BRIGHT)))
        orbits = tuple(map(tuple, rng.random((len(colours) - 2, 3)).tolist()))
        return cls(colours, _SLOGANS[rng.integers(len(_SLOGANS))], orbits)

    def draw(self, time_s: float) -> Image:
        canvas = Canvas(np.zeros((HEIGHT, WIDTH, 3), np.uint8))
        canvas.box(0, 0, WIDTH, HEIGHT, self.colours[0])
        edge = 200 + 120 * time_s
        canvas.polygon([(0, 0), (edge, 0), (edge - 250, HEIGHT), (0, HEIGHT)], self.colours[1])
        for colour, (phase, pace, size) in zip(self.colours[2:], self.orbits, strict=True):
            turn = 20 * phase + (0.5 + 2 * pace) * time_s
            centre = WIDTH * (0.5 + 0.4 * cos(turn)), HEIGHT * (0.5 + 0.35 * sin(1.4 * turn))
            canvas.oval(centre, (30 + 110 * size, 25 + 60 * size), colour, tilt_deg=60 * turn)
        canvas.text(self.slogan, (WIDTH / 2, HEIGHT / 2), 50 + 6 * time_s, WHITE)
        return canvas.image


def draw_studio() -> Image:
    canvas = Canvas.fine(WIDTH, HEIGHT, WALL)
    for left in range(20, WIDTH, 160):
        canvas.box(left, 0, left + 120, _DESK_TOP, mixed(WALL, SHIRTS[3], 0.35))
    canvas.box(380, 90, 580, 210, INK)
    canvas.text("STUDIO", (480, 150), 24, BALL)
    return canvas.finished()


def draw_presenters(studio: Image, time_s: float) -> Image:
    """Two of them, who nod and take turns to talk."""
    canvas = Canvas(studio)
    for seat, x in enumerate((260, 700)):
        head = x + 9 * sin(0.9 * time_s + 2 * seat), 230 + 4 * sin(2.3 * time_s + seat)
        talks = int(time_s / 6) % 2 == seat
        looks = SHIRTS[1 + 4 * seat], SKINS[3 * seat], HAIRS[seat]
        draw_bust(
            canvas, head, 52, looks, mouth=0.08 + 0.2 * talks * abs(sin(11 * time_s)), long_hair=not seat
        )
    canvas.box(0, _DESK_TOP, WIDTH, HEIGHT, mixed(WHITE, WALL, 0.2))
    return studio
