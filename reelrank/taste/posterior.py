"""What the marks say of a viewer, by expectation propagation (Minka, 2001).

P(satisfying) = sigmoid(terms . parameters + generosity), but for slips and for likes that go unmarked. Each
verdict stands in as a Gaussian, chosen so that the posterior's mean and variance are what the verdict itself
would give.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reelrank.models.scale import sigmoid
from reelrank.records import Floats
from reelrank.taste.prior import Belief, Prior

_SLIPS = 0.05
# The share of their likes that a viewer troubles to mark, and the chance of each. A low share would explain
# away any rally left unmarked, so it takes many verdicts to be believed.
_DILIGENCES, _DILIGENCE_CHANCES = np.array([0.97, 0.7, 0.4, 0.2]), np.array([0.949, 0.017, 0.017, 0.017])
_DAMPING, _MOST_SWEEPS, _SETTLED = 0.7, 20, 0.16
_LOGISTIC_VARIANCE = 2.9  # of the normal distribution that is nearest the logistic


@dataclass(frozen=True, eq=False)
class Evidence:
    """Verdicts, oldest first."""

    design: Floats
    """Each rally's terms and then a 1 for generosity, all negated where it did not satisfy."""

    unsaid: NDArray[np.bool_]
    """It was played and left unmarked."""

    repeats: Floats
    """1 where the verdict is that of the rally before it in its video, -1 where not, 0 if that has none."""

    def __len__(self) -> int:
        return len(self.design)

    def __getitem__(self, part: slice) -> "Evidence":
        return Evidence(self.design[part], self.unsaid[part], self.repeats[part])

    @property
    def signs(self) -> Floats:
        return self.design[:, -1]


@dataclass(frozen=True, eq=False)
class Fit:
    belief: Belief
    log_chance: float
    """Of all the verdicts together, under the prior."""

    foreseen: Floats
    """The log odds, going by the other verdicts, that the viewer feels as each one says."""

    mistaken: Floats
    """The chance of each verdict from a viewer who felt the opposite."""

    span: Floats
    """How much higher it is from one who felt so."""

    def chances(self, part: slice = np.s_[:], shift: Floats | float = 0.0) -> Floats:
        """Of each verdict, going by the others, with `shift` added to the log odds."""
        return self.mistaken[part] + self.span[part] * sigmoid(self.foreseen[part] + shift)


def fit(prior: Prior, evidence: Evidence) -> Fit:
    design, (log_priors, mistakens, spans) = evidence.design, _by_diligence(evidence)
    belief, precisions, pulls = prior.belief, np.zeros(len(design)), np.zeros(len(design))
    for _ in range(_MOST_SWEEPS):
        mean, variance = moments(belief, design)
        # Take each verdict's stand-in out, and see what the verdict itself does to the rest.
        variance /= np.maximum(1 - variance * precisions, 0.1)
        mean += variance * (precisions * mean - pulls)
        flat = _flattening(variance)
        felt = sigmoid(mean * flat)
        by_diligence = log_priors + np.log(mistakens + spans * felt).sum(axis=1)
        of_verdicts = np.logaddexp.reduce(by_diligence)
        shares = np.exp(by_diligence - of_verdicts)
        mistaken, span = shares @ mistakens, shares @ spans
        slope = span * felt * (1 - felt) * flat / (mistaken + span * felt)
        # A likely slip would widen the belief, which can leave it without a covariance.
        bend = np.clip(slope * (slope - flat * (1 - 2 * felt)), 0, 0.9 / variance)
        precisions += _DAMPING * (bend / (1 - bend * variance) - precisions)
        pulls += _DAMPING * ((slope + bend * mean) / (1 - bend * variance) - pulls)
        before = belief
        belief, log_mean = prior.given(design.T * precisions @ design, design.T @ pulls)
        if (
            np.abs(belief.mean - before.mean) < _SETTLED * np.sqrt(belief.covariance.diagonal()) + 0.01
        ).all():
            break
    # The prior's chance of the stand-ins, with each one's own part exchanged for its verdict's.
    narrowing = 1 + precisions * variance
    stood_in = (pulls * (2 * mean + pulls * variance) - precisions * mean**2) / narrowing - np.log(narrowing)
    return Fit(belief, log_mean + float(of_verdicts - stood_in.sum() / 2), mean * flat, mistaken, span)


def _by_diligence(evidence: Evidence) -> tuple[Floats, Floats, Floats]:
    """Each diligence's log chance, and its row of a fit's `mistaken` and of its `span`."""
    diligences, chances = (_DILIGENCES, _DILIGENCE_CHANCES) if evidence.unsaid.any() else np.ones((2, 1))
    said = np.where(evidence.unsaid | (evidence.signs > 0), diligences[:, None], 1)
    return np.log(chances), evidence.unsaid * (1 - said) + said * _SLIPS, said * (1 - 2 * _SLIPS)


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
