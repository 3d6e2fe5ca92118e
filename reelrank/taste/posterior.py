"""What the marks say of a viewer: P(satisfying) = sigmoid(terms . parameters + generosity)."""

from dataclasses import dataclass

import numpy as np

from reelrank.records import Floats
from reelrank.taste.terms import TERMS, TRUSTS


@dataclass(frozen=True, eq=False)
class Belief:
    """A parameter per term, and then generosity."""

    mean: Floats
    covariance: Floats


_MEAN = np.r_[np.full(3, 2.0), np.zeros(TERMS - 3), -1.5]
_COVARIANCE = np.diag(np.r_[np.full(3, 0.2), np.full(7, 1.0), np.full(3, 0.8), 0.2, 1.5] ** 2)
_COVARIANCE[TRUSTS, TRUSTS] += 0.6
PRIOR = Belief(_MEAN, _COVARIANCE)


def fit(terms: Floats, satisfied: Floats, weight: Floats, start: Floats | None) -> Belief:
    design = np.column_stack([terms, np.ones(len(terms))])
    centre, precision = PRIOR.mean if start is None else start, np.linalg.inv(PRIOR.covariance)
    fitted = centre.copy()
    for _ in range(50):
        chance = (1 + np.tanh(design @ fitted / 2)) / 2
        gradient = design.T @ (weight * (satisfied - chance)) - precision @ (fitted - centre)
        covariance = np.linalg.inv(design.T * (weight * chance * (1 - chance)) @ design + precision)
        step = covariance @ gradient
        fitted += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-3:
            break
    return Belief(fitted, covariance)
