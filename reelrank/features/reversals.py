"""How often something about the players turns back, counted so that a pixel more or less matters little."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import ndtri

from reelrank.features.sides import Side
from reelrank.records import Floats, Span

_LIMITS = np.exp(0.7 * ndtri((np.arange(15) + 0.5) / 15))
"""Multiples of the least way back. Averaging the count over them lets a doubtful reversal count in part."""

_LEAST_FOLLOWED = 0.9
"""No rate is drawn out further than from one side followed nearly throughout. The unseen mostly stand."""


def reversal_rate(
    sides: Sequence[Side], span: Span, measure: Callable[[Side], Floats], least: float
) -> float:
    """Reversals of `measure` by about `least` or more, a second, of both sides together.

    It is a rate over the time that they were followed, so losing one for a while does not lower it, and
    the side that was followed better has more say. NaN if nobody was followed.
    """
    shares = np.array([side.followed.mean() for side in sides])
    if not shares.any():
        return math.nan
    series = [measure(side).tolist() for side in sides]
    counts = [
        np.mean([_reversals(values, limit) for limit in (least * _LIMITS).tolist()]) for values in series
    ]
    return float(2 * (shares @ counts) / max(shares @ shares, _LEAST_FOLLOWED) / span.length_s)


def _reversals(values: Sequence[float], limit: float) -> int:
    lowest = highest = values[0]
    heading = runs = 0
    for value in values:
        lowest, highest = min(lowest, value), max(highest, value)
        if heading <= 0 and value - lowest >= limit:
            heading, runs, highest = 1, runs + 1, value
        elif heading >= 0 and highest - value >= limit:
            heading, runs, lowest = -1, runs + 1, value
    return max(runs - 1, 0)
