"""Whether a new model has earned the live one's place."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reelrank.models.metrics import comparable, pairwise_accuracy
from reelrank.records import Floats

_CLEARLY = 1.645  # standard errors: scores given at random pass once in twenty


@dataclass(frozen=True)
class Contest:
    """Pairwise accuracy on rallies that neither model was trained on."""

    new: float
    live: float
    chance: float
    """What luck can reach on so few rallies."""

    rallies: int

    @property
    def won(self) -> bool:
        return self.new > max(self.live, self.chance) + 1e-9


def contest(truths: Sequence[Floats], new: Sequence[Floats], live: Sequence[Floats]) -> Contest | None:
    """Each holds an array per video; `live` is NaN where it cannot be tested. None if no pair can be."""
    truths = [np.where(np.isfinite(own), truth, np.nan) for truth, own in zip(truths, live, strict=True)]
    rows = []
    for group in comparable(truths):
        truth, *rivals = (np.concatenate([each[at] for at in group]) for each in (truths, new, live))
        rows.append([np.isfinite(truth).sum(), *(pairwise_accuracy(scores, truth) for scores in rivals)])
    table = np.array(rows, float).reshape(-1, 3)
    counts, *accuracies = table[np.isfinite(table).all(axis=1)].T
    if not len(counts):
        return None
    shares = counts / counts.sum()
    variances = (2 * counts + 5) / (18 * counts * (counts - 1))  # a quarter of that of Kendall's tau
    chance = 0.5 + _CLEARLY * float(np.sqrt(shares**2 @ variances))
    return Contest(float(shares @ accuracies[0]), float(shares @ accuracies[1]), chance, int(counts.sum()))
