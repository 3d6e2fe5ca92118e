"""A pinhole camera."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import cos, radians, sin
from typing import Self

from reelrank.sample.canvas import XY
from reelrank.sample.rally import Point3, between

_NEAREST_M = 0.5


@dataclass(frozen=True)
class Camera:
    place: Point3
    tilt_deg: float
    focal_px: float
    centre: XY
    """Where its axis meets the picture."""

    pan_deg: float = 0.0
    """To the right of looking along the court."""

    def project(self, point: Point3) -> XY:
        right, below, depth = self._seen(point)
        scale = self.focal_px / depth
        return self.centre[0] + right * scale, self.centre[1] + below * scale

    def pixels_per_m(self, point: Point3) -> float:
        return self.focal_px / self._seen(point)[2]

    def faces(self, point: Point3) -> bool:
        """Only such a point can be projected."""
        return self._seen(point)[2] > _NEAREST_M

    def clipped(self, corners: Sequence[Point3]) -> list[Point3]:
        """The part of a polygon that it faces (Sutherland and Hodgman)."""
        kept = []
        for start, end in pairwise((*corners, corners[0])):
            if self.faces(start):
                kept.append(start)
            if self.faces(start) != self.faces(end):
                start_m, end_m = self._seen(start)[2], self._seen(end)[2]
                kept.append(between(start, end, (_NEAREST_M - start_m) / (end_m - start_m)))
        return kept

    def for_court_at(self, across_m: float) -> Self:
        """The same view, in the metres of a court that lies this far to the right."""
        x, y, z = self.place
        return replace(self, place=(x - across_m, y, z))

    def _seen(self, point: Point3) -> Point3:
        """Metres to the right of its axis, below it, and along it."""
        down, level, right, ahead = self._axes
        x, y, z = point[0] - self.place[0], point[1] - self.place[1], point[2] - self.place[2]
        x, y = x * ahead - y * right, x * right + y * ahead
        return x, -y * down - z * level, y * level - z * down

    @cached_property
    def _axes(self) -> tuple[float, float, float, float]:
        tilt, pan = radians(self.tilt_deg), radians(self.pan_deg)
        return sin(tilt), cos(tilt), sin(pan), cos(pan)
