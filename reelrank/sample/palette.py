"""The colours of the courts, and of the invented players."""

from dataclasses import dataclass

import numpy as np

from reelrank.sample.canvas import Colour, rgb

WALL, STAND = rgb(0x14284B), rgb(0x1B2438)
WHITE, INK, BALL = rgb(0xF5F7FA), rgb(0x0E1626), rgb(0xE4F55A)
SKINS = tuple(map(rgb, (0xF2C9A5, 0xE0A97E, 0xC68A5E, 0x96603C, 0x6B4229)))
HAIRS = tuple(map(rgb, (0x2A1E1A, 0x4A3022, 0x15161C, 0xB98A4A, 0xB9BCC4)))
SHIRTS = tuple(map(rgb, (0xE9EDF2, 0xD9604F, 0xE8B84E, 0x5A9BD5, 0x5FB49C, 0x8B7BC8, 0x42506B, 0xE59AA8)))


@dataclass(frozen=True)
class Surface:
    court: Colour
    surround: Colour


BLUE, CLAY = Surface(rgb(0x3A6FB7), rgb(0x3F8F78)), Surface(rgb(0xC4623A), rgb(0xBC5C38))
SURFACES = (BLUE, CLAY, Surface(rgb(0x4F7F5A), rgb(0x94504A)), Surface(rgb(0x6C7074), rgb(0x75787A)))


@dataclass(frozen=True)
class Kit:
    name: str
    shirt: Colour
    shorts: Colour
    skin: Colour
    hair: Colour


@dataclass(frozen=True)
class Fixture:
    """A broadcast match: where it is played, and by whom."""

    surface: Surface
    kits: tuple[Kit, Kit]


MAIN_MATCH = Fixture(
    BLUE,
    (
        Kit("ORANGE", rgb(0xFF6B4A), WHITE, SKINS[3], HAIRS[2]),
        Kit("YELLOW", rgb(0xFFD84D), rgb(0x1A2340), SKINS[0], rgb(0x8A5A2E)),
    ),
)
OTHER_MATCH = Fixture(
    CLAY, (Kit("WHITE", WHITE, WALL, SKINS[1], HAIRS[3]), Kit("GREEN", SHIRTS[4], WHITE, SKINS[4], HAIRS[0]))
)


def any_kits(rng: np.random.Generator, count: int) -> list[Kit]:
    """What people wear at a club, whether or not it stands out from the court."""
    choices = (SHIRTS, (WHITE, INK, WALL), SKINS, HAIRS)
    return [Kit("", *(hues[rng.integers(len(hues))] for hues in choices)) for _ in range(count)]
