"""How a person stands at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, pi, sin
from typing import NamedTuple

import numpy as np

from reelrank.sample.rally import Hit, Route

RUNNING_STRIDE_M = 2.1
_SWING_S = 0.55

# The direction of the racquet arm in degrees, anticlockwise from the hitting side, around a stroke.
_STROKE = ((-_SWING_S, -0.2, 0.0, 0.22, _SWING_S), (-65, 25, -15, -200, -65))
_SERVE = ((-0.9, -0.5, -0.15, 0.0, 0.22, _SWING_S), (-65, 0, 45, 95, 235, 295))


class Swing(NamedTuple):
    side: float
    """That of the racquet: -1 or 1."""

    angle_rad: float
    toss: float
    """How far the other arm is raised for a serve, from 0 to 1."""


@dataclass(frozen=True)
class Pose:
    x: float
    y: float
    speed: float
    """In metres a second."""

    stride_rad: float
    lean_m: float
    swing: Swing
    faces_camera: bool
    stoop: float = 0.0
    """From 0 (upright) to 1 (a hand at the ground)."""

    has_racquet: bool = True


def swing_at(hits: Sequence[Hit], time_s: float) -> Swing:
    if not hits:
        return Swing(1.0, _STROKE[1][0] * pi / 180, 0.0)
    hit = min(hits, key=lambda hit: abs(hit.time_s - time_s))
    since_s = time_s - hit.time_s
    angle = float(np.interp(since_s, *(_STROKE if hit.side else _SERVE))) * pi / 180
    return Swing(hit.side or 1.0, angle, 0.0 if hit.side else exp(-(((since_s + 0.4) / 0.3) ** 2)))


def pose_on(route: Route, time_s: float) -> Pose:
    x, y, speed, run_m = route.at(time_s)
    lean_m = max(min((route.at(time_s + 0.1)[0] - x) * 0.5, 0.2), -0.2) + 0.025 * sin(
        2.6 * time_s + route.end
    )
    swing = swing_at(route.hits, time_s)
    return Pose(x, y, speed, 2 * pi * run_m / RUNNING_STRIDE_M, lean_m, swing, route.end > 0)
