"""What the marks say of a viewer, by expectation propagation (Minka, 2001).

P(satisfying) = sigmoid(terms . parameters + generosity), but for slips. Each verdict stands in as a
Gaussian, chosen so that the posterior's mean and variance are what the verdict itself would give.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reelrank.models.scale import sigmoid
from reelrank.records import Floats
from reelrank.taste.prior import Belief, Prior

SLIPS = 0.05
_DAMPING, _MOST_SWEEPS, _SETTLED = 0.7, 20, 0.08
_LOGISTIC_VARIANCE = 2.9  # of the normal distribution that is nearest the logistic


@dataclass(frozen=True, eq=False)
class Evidence:
    """Verdicts, oldest first."""

    design: Floats
    """Each rally's terms and then a 1 for generosity, all negated where it did not satisfy."""

    mistaken: Floats
    """The chance of each verdict from a viewer who felt the opposite."""

    @classmethod
    def of(cls, terms: Floats, satisfied: NDArray[np.bool_], mistaken: Floats) -> Self:
        return cls(with_generosity(terms) * np.where(satisfied, 1, -1)[:, None], mistaken)

    def __len__(self) -> int:
        return len(self.design)

    def __getitem__(self, part: slice) -> "Evidence":
        return Evidence(self.design[part], self.mistaken[part])

    @property
    def signs(self) -> Floats:
        return self.design[:, -1]

    def foreseen_by(self, belief: Belief) -> Floats:
        """The log odds that the viewer feels as each verdict says."""
        return log_odds(*moments(belief, self.design))

    def log_chances(self, foreseen: Floats) -> Floats:
        return np.log(self.mistaken + (1 - SLIPS - self.mistaken) * sigmoid(foreseen))


@dataclass(frozen=True, eq=False)
class Fit:
    belief: Belief
    foreseen: Floats
    """The log odds that the other verdicts give to each one."""


def fit(prior: Prior, evidence: Evidence) -> Fit:
    design, mistaken, span = evidence.design, evidence.mistaken, 1 - SLIPS - evidence.mistaken
    belief, precisions, pulls = prior.belief, np.zeros(len(design)), np.zeros(len(design))
    for _ in range(_MOST_SWEEPS):
        mean, variance = moments(belief, design)
        # Take each verdict's stand-in out, and see what the verdict itself does to the rest.
        variance /= np.maximum(1 - variance * precisions, 0.1)
        mean += variance * (precisions * mean - pulls)
        flat = _flattening(variance)
        felt = sigmoid(mean * flat)
        slope = span * felt * (1 - felt) * flat / (mistaken + span * felt)
        # A likely slip would widen the belief, which can leave it without a covariance.
        bend = np.clip(slope * (slope - flat * (1 - 2 * felt)), 0, 0.9 / variance)
        precisions += _DAMPING * (bend / (1 - bend * variance) - precisions)
        pulls += _DAMPING * ((slope + bend * mean) / (1 - bend * variance) - pulls)
        before, belief = belief, prior.given(design.T * precisions @ design, design.T @ pulls)
        if (
            np.abs(belief.mean - before.mean) < _SETTLED * np.sqrt(belief.covariance.diagonal()) + 0.01
        ).all():
            break
    return Fit(belief, mean * flat)


def with_generosity(terms: Floats) -> Floats:
    return np.column_stack([terms, np.ones(len(terms))])


def moments(belief: Belief, design: Floats) -> tuple[Floats, Floats]:
    """The mean and the variance of each row's log odds."""
    return design @ belief.mean, np.vecdot(design @ belief.covariance, design)


def log_odds(mean: Floats, variance: Floats) -> Floats:
    """What uncertain log odds come to: the less sure, the nearer to even."""
    return mean * _flattening(variance)


def _flattening(variance: Floats) -> Floats:
    return 1 / np.sqrt(1 + variance / _LOGISTIC_VARIANCE)
