"""The randomness of a drawn match."""

import numpy as np
from scipy.interpolate import CubicSpline

from reelrank.errors import BadInput
from reelrank.records import Floats


def dice(seed: int, count: int, *, rallies: int) -> list[np.random.Generator]:
    """Independent generators for a match, so that a change to one of its parts leaves the others alone."""
    if rallies < 1:
        raise BadInput(f"A match needs at least one rally, not {rallies}.")
    if seed < 0:
        raise BadInput(f"A seed is zero or more, not {seed}.")
    return np.random.default_rng(seed).spawn(count)


def drift(rng: np.random.Generator, times_s: Floats, period_s: float) -> Floats:
    """A smooth wandering about zero, with a spread of about 1 and a new aim every `period_s`."""
    knots_s = np.arange(-period_s, times_s[-1] + 2 * period_s, period_s)
    return CubicSpline(knots_s, rng.normal(size=len(knots_s)))(times_s)
