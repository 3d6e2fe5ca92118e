"""Which rallies a model has most to learn from. No score enters, so the order gives none away."""

import numpy as np

from reelrank.records import FEATURES, Floats

_NOISE = 4.0  # the variance of a rater's score, in units of the prior variance of a feature's weight


def least_sure_first(standard: Floats, known: Floats) -> list[int]:
    """Indices into `standard`, given the rallies that are scored already. Both are in standard units.

    Each is the rally whose prediction has the most variance under Bayesian linear regression, once those
    before it are scored too. So ten rallies that are unusual in the same way do not all come first.
    """
    rows, known = _terms(standard), _terms(known)
    covariance = np.linalg.inv(np.eye(rows.shape[1]) + known.T @ known / _NOISE)
    variances = ((rows @ covariance) * rows).sum(axis=1)
    order = []
    for _ in rows:
        order.append(index := int(variances.argmax()))
        shift = covariance @ rows[index] / np.sqrt(_NOISE + variances[index])
        covariance -= np.outer(shift, shift)
        variances -= (rows @ shift) ** 2
        variances[index] = -np.inf
    return order


def _terms(standard: Floats) -> Floats:
    return np.column_stack([np.ones(len(standard)), standard[:, : len(FEATURES)]])
