"""The rallies whose marks would teach the most."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from reelrank.models.scale import sigmoid
from reelrank.records import Floats
from reelrank.taste.posterior import log_odds, moments, with_generosity
from reelrank.taste.prior import Belief

_CANDIDATES = 2000


def most_telling(
    belief: Belief, terms: Floats, lengths_s: Floats, budget_s: float, rows: NDArray[np.int_]
) -> list[int]:
    """Greedily, by information a second. Each choice narrows the belief, so the next asks something else."""
    rows = rows[lengths_s[rows] <= budget_s]
    design, lengths_s, chosen = with_generosity(terms[rows]), lengths_s[rows], []
    while len(rows):
        mean, variance = moments(belief, design)
        chance = sigmoid(log_odds(mean, variance))
        precision = chance * (1 - chance)
        rate = np.log1p(precision * variance) / lengths_s
        best = int(rate.argmax())
        chosen.append(int(rows[best]))
        shift = belief.covariance @ design[best]
        narrowing = np.outer(shift, shift) * precision[best] / (1 + precision[best] * variance[best])
        belief = replace(belief, covariance=belief.covariance - narrowing)
        budget_s -= lengths_s[best]
        left = np.argsort(-rate, kind="stable")[1:]
        left = left[lengths_s[left] <= budget_s][:_CANDIDATES]
        rows, design, lengths_s = rows[left], design[left], lengths_s[left]
    return chosen
