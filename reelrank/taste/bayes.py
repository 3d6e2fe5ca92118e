"""A Bayesian logistic model of one viewer. The combined model is its prior, and marks move it.

    liking = trust * (log odds of the combined score) + leanings . (features and extras)
    P(satisfying) = sigmoid(SHARPNESS * liking + generosity)

Generosity absorbs how freely the viewer marks, and takes no part in the score.
"""

from collections.abc import Collection, Mapping

import numpy as np

from reelrank.models.ranker import EQUAL_WEIGHTS, Assessment
from reelrank.models.scale import from_log_odds, to_log_odds
from reelrank.records import COLUMNS, EXTRAS, FEATURES, Floats

_SHARPNESS = 2.0
_UNMARKED_WEIGHT = 0.5  # played and left unmarked: a weak "not for me"
_MOST_STRETCH = 3.0
_MARKED = 0.7  # in log odds: a marked rally scores above 0.7 or below 0.4

# A rally's evidence is its inputs, then these two.
_SATISFIED, _WEIGHT = -2, -1

# The parameters, in order: trust, a leaning per feature and per extra, generosity.
_TRUST, _LEANINGS, _LIKING = 0, slice(1, -1), slice(0, -1)
_PRIOR_MEAN = np.array([1.0, *np.zeros(len(FEATURES) + len(EXTRAS)), -1.5])
# An extra starts with less room to lean, so that it costs a viewer who does not care next to nothing.
_PRIOR_VARIANCE = np.array([0.4, *np.full(len(FEATURES), 0.35), *np.full(len(EXTRAS), 0.15), 1.5]) ** 2
_TAIL = 2.0  # leanings have a Student t prior with this many degrees of freedom: few, but strong

_SUBSPACE_SLOPE = 0.5  # roughly what one standard unit of a subspace adds to the combined log odds


class BayesLearner:
    def __init__(self) -> None:
        self._evidence: dict[tuple[int, int], Floats] = {}
        self._fitted: Floats | None = _PRIOR_MEAN

    def learn(
        self, video: Assessment, marks: Mapping[int, bool | None], played: Collection[int], conf: float
    ) -> None:
        """Keep one verdict per rally: a later mark replaces an earlier one, and None takes it back."""
        inputs, key = _inputs(video), video.key
        self._evidence = self._evidence.copy()  # a copied learner shares the old one
        for row, mark in marks.items():
            if mark is None:
                self._evidence.pop((key, row), None)
            else:
                self._evidence[key, row] = np.append(inputs[row], (mark, 1.0))
        for row in played:
            self._evidence.setdefault((key, row), np.append(inputs[row], (False, _UNMARKED_WEIGHT)))
        self._fitted = None

    def score(self, video: Assessment) -> Floats:
        inputs = _inputs(video)
        liking = inputs @ self._parameters()[_LIKING]
        # Surprising marks lower the trust, which would huddle every score round the middle, under `conf`.
        if len(liking) > 1 and liking.std() > 0:
            stretch = np.clip(inputs[:, _TRUST].std() / liking.std(), 1, _MOST_STRETCH)
            liking = liking.mean() + stretch * (liking - liking.mean())
        # On a rally that the viewer has marked, their word outranks the model's guess.
        key = video.key
        for row in range(len(liking)):
            verdict = self._evidence.get((key, row))
            if verdict is not None and verdict[_WEIGHT] == 1:
                sign = 1 if verdict[_SATISFIED] else -1
                liking[row] = sign * (_MARKED + np.logaddexp(sign * liking[row], 0))
        return from_log_odds(liking)

    @property
    def weights(self) -> Floats:
        """Each subspace's share of what draws this viewer to a rally. A dislike draws nothing."""
        fitted = self._parameters()
        pull = np.zeros(len(COLUMNS))
        for index, columns in enumerate(COLUMNS.values()):
            slopes = fitted[_TRUST] * _SUBSPACE_SLOPE / np.sqrt(len(columns)) + fitted[_LEANINGS][columns]
            pull[index] = np.linalg.norm(np.maximum(slopes, 0))
        return pull / pull.sum() if pull.any() else EQUAL_WEIGHTS

    def _parameters(self) -> Floats:
        if self._fitted is None:
            self._fitted = _fit(np.array(list(self._evidence.values()))) if self._evidence else _PRIOR_MEAN
        return self._fitted


def _inputs(video: Assessment) -> Floats:
    return np.column_stack([to_log_odds(video.combined()), video.standard])


def _fit(evidence: Floats) -> Floats:
    """The posterior's mode, by Newton steps that re-estimate each leaning's prior variance as they go."""
    design = np.column_stack([_SHARPNESS * evidence[:, :_SATISFIED], np.ones(len(evidence))])
    satisfied, weight = evidence[:, _SATISFIED], evidence[:, _WEIGHT]
    fitted, variance = _PRIOR_MEAN.copy(), _PRIOR_VARIANCE.copy()
    for _ in range(100):
        chance = (1 + np.tanh(design @ fitted / 2)) / 2
        gradient = design.T @ (weight * (satisfied - chance)) - (fitted - _PRIOR_MEAN) / variance
        covariance = np.linalg.inv(
            design.T * (weight * chance * (1 - chance)) @ design + np.diag(1 / variance)
        )
        step = covariance @ gradient
        # A full step can overshoot where the marks contradict the prior.
        fitted += step / max(1.0, 2 * np.abs(step).max())
        second_moment = (fitted**2 + covariance.diagonal())[_LEANINGS]
        variance[_LEANINGS] = (_TAIL * _PRIOR_VARIANCE[_LEANINGS] + second_moment) / (_TAIL + 1)
        if np.abs(step).max() < 1e-4:
            break
    return fitted
