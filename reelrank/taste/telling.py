"""The rallies whose marks would teach the most."""

import numpy as np
from numpy.typing import NDArray

from reelrank.records import Floats
from reelrank.taste.posterior import Belief

_CANDIDATES = 2000


def most_telling(
    belief: Belief, terms: Floats, lengths_s: Floats, budget_s: float, rows: NDArray[np.int_]
) -> list[int]:
    """Greedily, by information a second. Each choice narrows the belief, so the next asks something else."""
    rows = rows[lengths_s[rows] <= budget_s]
    design, covariance = np.column_stack([terms[rows], np.ones(len(rows))]), belief.covariance
    lengths_s, chosen = lengths_s[rows], []
    while len(rows):
        variance = (design @ covariance * design).sum(axis=1)
        chance = (1 + np.tanh(design @ belief.mean / np.sqrt(1 + np.pi * variance / 8) / 2)) / 2
        precision = chance * (1 - chance)
        rate = np.log1p(precision * variance) / lengths_s
        best = int(rate.argmax())
        chosen.append(int(rows[best]))
        shift = covariance @ design[best]
        covariance = covariance - np.outer(shift, shift) / (variance[best] + 1 / max(precision[best], 1e-9))
        budget_s -= lengths_s[best]
        left = np.argsort(-rate, kind="stable")[1:]
        left = left[lengths_s[left] <= budget_s][:_CANDIDATES]
        rows, design, lengths_s = rows[left], design[left], lengths_s[left]
    return chosen
