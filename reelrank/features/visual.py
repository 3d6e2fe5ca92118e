"""The two visual features of a segment: AMMV and DSR."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from reelrank.features.reversals import reversal_rate
from reelrank.features.sides import Side, smooth
from reelrank.records import Floats, Span
from reelrank.spans import overlaps_s

_TURN_HEIGHTS = 0.24
"""A player who goes back by less than this share of their height, once steadied, has only swayed."""


def ammv(steps: NDArray[np.void], span: Span) -> float:
    """The mean spread of the lengths of motion vectors, in picture heights a second."""
    return mean_during(steps, steps["spread"], span)


def mean_during(steps: NDArray[np.void], values: Floats, span: Span) -> float:
    """Of a value for each step. NaN if the span has no step."""
    # Steps are uneven where the frame rate is no multiple of five, and the span's ends cut through two.
    shared_s = overlaps_s(np.array([[span.start_s, span.end_s]]), np.c_[steps["since_s"], steps["time_s"]])[0]
    return float(np.average(values, weights=shared_s)) if shared_s.any() else math.nan


def dsr(sides: Sequence[Side], span: Span) -> float:
    """Turns between left and right a second, of both sides together."""
    return reversal_rate(sides, span, lambda side: smooth(side.path.real, 0.15), _TURN_HEIGHTS)
