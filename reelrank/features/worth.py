"""How much of general video is worth watching: something happens, and it can be seen.

The factors are smooth and never quite zero, so footage that is dark or soft throughout keeps its order.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.ndimage import median_filter, uniform_filter1d

from reelrank.records import Floats
from reelrank.segments.glances import TOP_SHARE
from reelrank.segments.steps import plain_cuts

# At each of these values, its factor is a half.
_DIM_LEVEL = 45.0
_SOFT_EDGES = 0.55
"""The finest edges over those twice as coarse. A sharp picture has about 1 at any contrast."""

_PLAIN = 18.0
"""The geometric mean of how far edges and patches stand out from the rest of the picture."""

_SHAKY = 0.35
"""The change in the camera's velocity from one step to the next, in picture heights a second."""

_WALKING = 0.15
"""Picture heights a second."""

_STIRRED_SHARE = 0.02

_TRAVEL_SHARE = 0.03
"""Travelling a picture height a second counts as this share of the picture in motion."""

_NEARBY_STEPS = 7


def worth(steps: NDArray[np.void], glances: NDArray[np.void]) -> Floats:
    """From 0 to 1, for each of the steps, which follow one another."""
    velocity = steps["shift"] / (steps["time_s"] - steps["since_s"])
    jerk = abs(np.diff(velocity, prepend=velocity[0]))
    steady = 1 - _above(median_filter(jerk, _NEARBY_STEPS, mode="mirror"), _SHAKY, 3)
    travel = abs(uniform_filter1d(velocity, _NEARBY_STEPS)).clip(max=0.5)
    lively = _above(steps["changed_share"] + _TRAVEL_SHARE * travel, _STIRRED_SHARE, 1)
    clear, plain_top = (np.interp(steps["time_s"], glances["time_s"], each) for each in _looks(glances))
    over_ground = plain_top * _above(travel, _WALKING, 2)
    return np.asarray(lively * steady * clear * (1 - over_ground) * ~plain_cuts(steps))


def _looks(glances: NDArray[np.void]) -> tuple[Floats, Floats]:
    """From 0 to 1: how far the picture is lit, sharp and of something, and how far its top is plain."""
    sketches = glances["sketch"].astype(np.float64)
    edges, top_edges, coarse_edges = glances["edges"].transpose(1, 2, 0)
    lit = _above(np.quantile(sketches, 0.95, axis=(1, 2)), _DIM_LEVEL, 3)
    sharp = _above(edges[1] / (coarse_edges[1] + 1), _SOFT_EDGES, 8)
    top = sketches[:, : int(TOP_SHARE * sketches.shape[1])]
    return lit * sharp * _shows_something(sketches, *edges), 1 - _shows_something(top, *top_edges)


def _shows_something(sketches: Floats, usual_edges: Floats, strong_edges: Floats) -> Floats:
    """Gravel, grass and cloth have edges all over, but no edge and no patch that stands out."""
    patches = np.quantile(abs(sketches - np.median(sketches, (1, 2), keepdims=True)), 0.99, axis=(1, 2))
    return _above(np.sqrt(patches * strong_edges / (usual_edges + 1)), _PLAIN, 5)


def _above(values: ArrayLike, half: float, steepness: int) -> Floats:
    powers = (np.asarray(values, np.float64) / half) ** steepness
    return powers / (1 + powers)
