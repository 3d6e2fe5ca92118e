"""Fitting one SVR per subspace to the raters' scores."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.svm import SVR

from reelrank.models.folds import Indices, folds_of
from reelrank.models.normalise import Reference
from reelrank.models.svr import Svr
from reelrank.records import COLUMNS, FEATURES, Floats

# Smoothest first: a tie goes to the earlier setting.
_GRID = {"C": [0.3, 1.0, 3.0], "gamma": [0.02, 0.1, 0.4]}
_EPSILON = 0.04  # under half a step of the raters' scale
_SEARCH_ROWS = 800  # an SVR's cost grows with the square of its rows

Pairs = Sequence[tuple[Floats, Floats]]


def fit_subspaces(reference: Reference, pairs: Pairs, least_rows: int) -> dict[str, Svr]:
    return fit_submodels(*_stacked(reference, pairs), COLUMNS, least_rows)


def fit_single(reference: Reference, pairs: Pairs, least_rows: int) -> Svr | None:
    every = {"single": list(range(len(FEATURES)))}
    return fit_submodels(*_stacked(reference, pairs), every, least_rows).get("single")


def _stacked(reference: Reference, pairs: Pairs) -> tuple[Floats, Floats, Indices]:
    standard = np.vstack([reference.standardise(table) for table, _ in pairs])
    truth = np.concatenate([scores for _, scores in pairs])
    videos, scored = np.repeat(np.arange(len(pairs)), [len(each) for each, _ in pairs]), np.isfinite(truth)
    return standard[scored], truth[scored], videos[scored]


def fit_submodels(
    standard: Floats, truth: Floats, videos: Indices, subspaces: Mapping[str, list[int]], least_rows: int
) -> dict[str, Svr]:
    """An SVR for each subspace that was measured on enough of the labelled rallies."""
    submodels = {}
    held_out = np.full((len(truth), len(subspaces)), np.nan)
    for index, (name, columns) in enumerate(subspaces.items()):
        rows = np.flatnonzero(standard[:, columns].any(axis=1))
        if len(rows) < least_rows:
            continue
        inputs, target = standard[rows][:, columns], truth[rows]
        some = slice(None, None, -(-len(rows) // _SEARCH_ROWS))
        folds = PredefinedSplit(folds_of(videos[rows][some]))
        search = GridSearchCV(SVR(epsilon=_EPSILON), _GRID, scoring="neg_mean_squared_error", cv=folds)
        svr = search.fit(inputs[some], target[some]).best_estimator_
        held_out[rows[some], index] = cross_val_predict(svr, inputs[some], target[some], cv=folds)
        svr.fit(inputs, target)
        submodels[name] = Svr(
            support=svr.support_vectors_,
            coefficients=svr.dual_coef_[0],
            gamma=svr.gamma * inputs.any(axis=0),
            intercept=svr.intercept_,
            calibration=np.array([1.0, 0.0]),
        )
    if not submodels:
        return {}
    slope = _slope(held_out, truth)
    calibration = np.array([slope, (1 - slope) * truth.mean()])
    return {name: replace(svr, calibration=calibration) for name, svr in submodels.items()}


def _slope(held_out: Floats, truth: Floats) -> float:
    """How far to stretch the submodels so that their mean spans the raters' range.

    Each sees a part of what makes a rally good, so their plain mean huddles round the average and
    would seldom reach `conf`. One slope for all keeps a weak submodel weak.
    """
    rows = np.isfinite(held_out).any(axis=1)
    combined = np.nanmean(held_out[rows], axis=1)
    covariance = np.cov(combined, truth[rows])
    return float(np.clip(covariance[0, 1] / max(covariance[0, 0], 1e-12), 1, held_out.shape[1]))
