"""Fitting one SVR per subspace to the raters' scores."""

from dataclasses import replace

import numpy as np
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.svm import SVR

from reelrank.models.svr import Svr
from reelrank.records import COLUMNS, Floats

# Smoothest first: a tie goes to the earlier setting.
_GRID = {"C": [0.3, 1.0, 3.0], "gamma": [0.02, 0.1, 0.4]}
_EPSILON = 0.04  # under half a step of the raters' scale
_SEARCH_ROWS = 800  # an SVR's cost grows with the square of its rows
# Rows come video by video in the order of play, so unshuffled folds hold out whole stretches.
_FOLDS = KFold(4)


def fit_submodels(standard: Floats, truth: Floats, least_rows: int) -> dict[str, Svr]:
    """An SVR for each subspace that was measured on enough of the labelled rallies."""
    submodels = {}
    held_out = np.full((len(truth), len(COLUMNS)), np.nan)
    for index, (name, columns) in enumerate(COLUMNS.items()):
        rows = np.flatnonzero(standard[:, columns].any(axis=1))
        if len(rows) < least_rows:
            continue
        inputs, target = standard[rows][:, columns], truth[rows]
        some = slice(None, None, -(-len(rows) // _SEARCH_ROWS))
        search = GridSearchCV(SVR(epsilon=_EPSILON), _GRID, scoring="neg_mean_squared_error", cv=_FOLDS)
        svr = search.fit(inputs[some], target[some]).best_estimator_
        held_out[rows[some], index] = cross_val_predict(svr, inputs[some], target[some], cv=_FOLDS)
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
    return float(np.clip(covariance[0, 1] / max(covariance[0, 0], 1e-12), 1, len(COLUMNS)))
