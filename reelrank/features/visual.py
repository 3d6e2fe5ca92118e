"""The two visual features of a segment: AMMV and DSR."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from reelrank.features.reversals import reversal_rate
from reelrank.features.sides import Side, smooth
from reelrank.records import Span

_TURN_HEIGHTS = 0.33
"""A player who goes back by less than this share of their height has only swayed or swung."""


def ammv(steps: NDArray[np.void], span: Span) -> float:
    """The mean spread of the lengths of motion vectors, in picture heights a second."""
    within = (steps["time_s"] > span.start_s) & (steps["since_s"] < span.end_s)
    return float(steps["spread"][within].mean()) if within.any() else math.nan


def dsr(sides: Sequence[Side], span: Span) -> float:
    """Turns between left and right a second, of both sides together."""
    return reversal_rate(sides, span, lambda side: smooth(side.path.real, 0.15), _TURN_HEIGHTS)
