"""Flat, anti-aliased shapes at fractional pixel positions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Image: TypeAlias = NDArray[np.uint8]
Colour: TypeAlias = tuple[int, int, int]
XY: TypeAlias = tuple[float, float]

WIDTH, HEIGHT = 960, 540
FRAME_RATE_HZ = 20
BLUR_S = 0.05
"""How much of its flight a ball is smeared over."""

_SHIFT = 4
_FONT = cv2.FONT_HERSHEY_DUPLEX


def rgb(code: int) -> Colour:
    """0xRRGGBB in OpenCV's order."""
    return code & 255, code >> 8 & 255, code >> 16


def mixed(colour: Colour, other: Colour, share: float) -> Colour:
    blue, green, red = (round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))
    return blue, green, red


@dataclass(frozen=True)
class Canvas:
    """Draws on `image`, where one unit is `scale` pixels and the point `origin` is the top left corner."""

    image: Image
    scale: int = 1
    origin: XY = (0, 0)

    @classmethod
    def fine(cls, width: int, height: int, colour: Colour) -> Self:
        """A blank at twice the size, for a still that `finished` brings down with clean edges."""
        return cls(np.full((2 * height, 2 * width, 3), colour, np.uint8), 2)

    def finished(self) -> Image:
        share = 1 / self.scale
        return np.asarray(cv2.resize(self.image, None, fx=share, fy=share, interpolation=cv2.INTER_AREA))

    def fade_to(self, other: Image, share: float) -> None:
        cv2.addWeighted(self.image, 1 - share, other, share, 0, self.image)

    def polygon(self, corners: Iterable[XY], colour: Colour) -> None:
        points = np.array([self._fixed(corner) for corner in corners], np.int32)
        cv2.fillPoly(self.image, [points], colour, cv2.LINE_AA, _SHIFT)

    def box(self, left: float, top: float, right: float, bottom: float, colour: Colour) -> None:
        self.polygon([(left, top), (right, top), (right, bottom), (left, bottom)], colour)

    def line(self, start: XY, end: XY, width: float, colour: Colour) -> None:
        """With round ends."""
        cv2.line(
            self.image, self._fixed(start), self._fixed(end), colour, self._pen(width), cv2.LINE_AA, _SHIFT
        )

    def disc(self, centre: XY, radius: float, colour: Colour) -> None:
        cv2.circle(self.image, self._fixed(centre), self._length(radius), colour, -1, cv2.LINE_AA, _SHIFT)

    def oval(
        self,
        centre: XY,
        radii: XY,
        colour: Colour,
        *,
        tilt_deg: float = 0,
        arc_deg: XY = (0, 360),
        pen: float = 0,
    ) -> None:
        """Filled, unless a `pen` width is given. Angles run clockwise from the right."""
        axes, width = (self._length(radii[0]), self._length(radii[1])), self._pen(pen) if pen else -1
        cv2.ellipse(
            self.image, self._fixed(centre), axes, tilt_deg, *arc_deg, colour, width, cv2.LINE_AA, _SHIFT
        )

    def text(
        self, words: str, at: XY, height: float, colour: Colour, align: Literal["left", "centre"] = "centre"
    ) -> None:
        """`height` is that of a capital, and `at` lies halfway up it."""
        size, pen = height * self.scale / 21, max(round(height * self.scale / 10), 2)
        (width, _), _ = cv2.getTextSize(words, _FONT, size, pen)
        x, y = (value >> _SHIFT for value in self._fixed((at[0], at[1] + height / 2)))
        corner = (x - width // 2 if align == "centre" else x, y)
        cv2.putText(self.image, words, corner, _FONT, size, colour, pen, cv2.LINE_AA)

    def _fixed(self, point: XY) -> tuple[int, int]:
        unit = self.scale << _SHIFT
        return int((point[0] - self.origin[0]) * unit), int((point[1] - self.origin[1]) * unit)

    def _length(self, units: float) -> int:
        return round(units * (self.scale << _SHIFT))

    def _pen(self, width: float) -> int:
        return max(round(width * self.scale), 1)
