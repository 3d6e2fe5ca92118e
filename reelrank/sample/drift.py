"""Smooth randomness, for whatever is never quite still."""

import numpy as np
from scipy.interpolate import CubicSpline

from reelrank.records import Floats


def drift(rng: np.random.Generator, times_s: Floats, period_s: float) -> Floats:
    """A smooth wandering about zero, with a spread of about 1 and a new aim every `period_s`."""
    knots_s = np.arange(-period_s, times_s[-1] + 2 * period_s, period_s)
    return CubicSpline(knots_s, rng.normal(size=len(knots_s)))(times_s)
