"""Cuts between two moments from one camera, as in a match with the waiting edited out."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from reelrank.records import Floats

_STEADY_PAN, _STILL_PAN = 0.1, 0.02
_MORE_THAN_A_CAPTION = 0.045
_WHOLE_BODY = 0.1
"""The least area of a moving person's patch, in squares of its height."""

_FURTHEST_HEIGHTS, _FURTHEST = 1.8, 0.3
"""Nobody runs further in two steps: in their own heights, and in the picture's."""


def jump_cuts(steps: NDArray[np.void]) -> NDArray[np.bool_]:
    """For one step, a steady camera is framed anew, the light has moved, or the players are somewhere else.

    A weak sign needs a second, since a keyframe, a new graphic and a passer-by each give one.
    """
    pans = steps["pan"].clip(max=3)
    burst, recoloured = _leap(steps["changed_share"], 0.001), _leap(steps["recoloured_share"], 0.005)
    pan_around, jolt = _most_around(pans), _leap(pans, 0.02)
    steady, still = pan_around < _STEADY_PAN, pan_around < _STILL_PAN
    jolted = (steady & (burst > 1.25) & (jolt > 2)) | (still & (jolt > 4))
    relit = steady & (burst > 3.5) & (steps["changed_share"] > _MORE_THAN_A_CAPTION)
    nudged = (burst > 1.8) & (recoloured > 3) & (_leap(pans, 0.002) > 5)
    before, after = np.roll(steps["movers"], 1, axis=0), np.roll(steps["movers"], -1, axis=0)
    swapped = (
        _gone(before, after) & _gone(after, before) & (burst > 1.05) & ((burst > 1.4) | (recoloured > 1.6))
    )
    same_size = abs(before["height"] - after["height"])[:, 0] < 0.35 * before["height"][:, 0]
    return np.asarray(jolted | relit | nudged | (swapped & same_size))


def _leap(values: Floats, noise: float) -> Floats:
    return values / (_most_around(values) + noise)


def _most_around(values: Floats) -> Floats:
    return np.asarray(sliding_window_view(np.pad(values, 2, "edge"), 5)[:, [0, 1, 3, 4]].max(axis=1))


def _gone(movers: NDArray[np.void], others: NDArray[np.void]) -> NDArray[np.bool_]:
    """Whether the largest mover of each step is a person, and none of the others is near."""
    largest = movers[:, :1]
    near = abs(others["place"] - largest["place"]) < np.minimum(
        _FURTHEST_HEIGHTS * largest["height"], _FURTHEST
    )
    person = largest["area"][:, 0] > _WHOLE_BODY * largest["height"][:, 0] ** 2
    return np.asarray(person & ~(near & (others["height"] > 0)).any(axis=1))
