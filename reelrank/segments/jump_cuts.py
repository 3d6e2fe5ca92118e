"""Cuts between two moments from one camera, as in a match with the waiting edited out."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from reelrank.records import Floats

_STEADY_PAN = 0.1
_WHOLE_BODY = 0.1
"""The least area of a moving person's patch, in squares of its height."""


def jump_cuts(steps: NDArray[np.void]) -> NDArray[np.bool_]:
    """The colours stay, but in one step a steady camera is framed anew, or every player is somewhere else."""
    changed, recoloured, pans = steps["changed_share"], steps["recoloured_share"], steps["pan"].clip(max=3)
    burst = changed / (_most_around(changed) + 0.001)
    jolted = (burst > 1.25) & (pans > 2 * (_most_around(pans) + 0.02)) & (_most_around(pans) < _STEADY_PAN)
    before, after = np.roll(steps["movers"], 1, axis=0), np.roll(steps["movers"], -1, axis=0)
    swapped = _gone(before, after) & _gone(after, before) & (burst > 1.05)
    # Someone who crosses close to the lens makes a burst too.
    sudden = ((burst > 1.4) & (before["height"][:, 0] < 0.5)) | (
        recoloured > 1.6 * (_most_around(recoloured) + 0.005)
    )
    return np.asarray(jolted | (swapped & sudden))


def _most_around(values: Floats) -> Floats:
    return np.asarray(sliding_window_view(np.pad(values, 2, "edge"), 5)[:, [0, 1, 3, 4]].max(axis=1))


def _gone(movers: NDArray[np.void], others: NDArray[np.void]) -> NDArray[np.bool_]:
    """Whether the largest mover of each step is a person, and none of the others is near."""
    largest = movers[:, :1]
    near = abs(others["place"] - largest["place"]) < 0.6 * np.maximum(others["height"], largest["height"])
    person = largest["area"][:, 0] > _WHOLE_BODY * largest["height"][:, 0] ** 2
    return np.asarray(person & ~(near & (others["height"] > 0)).any(axis=1))
