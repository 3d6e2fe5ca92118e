"""A pinhole camera that looks along the court."""

from dataclasses import dataclass
from functools import cached_property
from math import cos, radians, sin

from reelrank.sample.canvas import XY
from reelrank.sample.rally import Point3


@dataclass(frozen=True)
class Camera:
    place: Point3
    tilt_deg: float
    focal_px: float
    centre: XY
    """Where its axis meets the picture."""

    def project(self, point: Point3) -> XY:
        down, ahead = self._axes
        scale = self.pixels_per_m(point)
        below = -(point[1] - self.place[1]) * down - (point[2] - self.place[2]) * ahead
        return self.centre[0] + (point[0] - self.place[0]) * scale, self.centre[1] + below * scale

    def pixels_per_m(self, point: Point3) -> float:
        down, ahead = self._axes
        return self.focal_px / ((point[1] - self.place[1]) * ahead - (point[2] - self.place[2]) * down)

    @cached_property
    def _axes(self) -> XY:
        return sin(radians(self.tilt_deg)), cos(radians(self.tilt_deg))
