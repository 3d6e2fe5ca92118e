"""Fitting one support vector regression, with its settings chosen by cross-validation.

It is a reduced SVR: the RBF kernel is centred on a few well-spread rallies only (Nyström's method), and
every label weighs in on their coefficients. So training is linear in the labels, and scoring costs the same
however many there were. The loss is the squared epsilon-insensitive one, which aims at the raters' mean.
"""

from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np
from sklearn.cluster import kmeans_plusplus
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import LinearSVR

from reelrank.models.folds import Indices, folds_of
from reelrank.models.svr import Svr
from reelrank.records import Floats

# A setting is a bend, which is gamma times the number of features, and a freedom, which is C times the bend.
# Put so, the same grid suits any number of features, and the freedom alone says how steep the fit may be.
_BENDS, _FREEDOMS = (0.03, 0.15, 0.6), (0.01, 0.05, 0.25, 1.0)
_USUAL = 0.03, 0.25  # nearly a plane
_EPSILON = 0.02  # a fifth of a step of the raters' scale
_SUPPORT_PER_FEATURE, _MOST_SUPPORT = 16, 256
_SEARCH_ROWS = 2000
_NEGLIGIBLE = 1e-6  # of the kernel's largest eigenvalue; lesser directions only inflate the coefficients


def fit_svr(inputs: Floats, target: Floats, videos: Indices) -> tuple[Svr, Floats]:
    """The uncalibrated model, and its setting's held-out predictions: NaN for rows outside the search."""
    varying = np.ptp(inputs, axis=0) > 0
    some = slice(None, None, -(-len(target) // _SEARCH_ROWS))
    count = min(_SUPPORT_PER_FEATURE * varying.sum(), _MOST_SUPPORT, len(target[some]))
    support, _ = kmeans_plusplus(inputs, count, random_state=0)
    kernels = {bend: _Kernel.on(support, bend / varying.sum()) for bend in _BENDS}
    mapped = {bend: kernel(inputs[some]) for bend, kernel in kernels.items()}
    folds = folds_of(videos[some])
    tried = {
        (bend, freedom): _held_out(mapped[bend], target[some], freedom / bend, folds)
        for bend, freedom in product(_BENDS, _FREEDOMS)
    }
    bend, freedom = min(tried, key=lambda setting: _cost(setting, tried[setting] - target[some]))
    kernel = kernels[bend]
    weights, intercept = _solve(kernel(inputs), target, freedom / bend)
    held_out = np.full(len(target), np.nan)
    held_out[some] = tried[bend, freedom]
    unchanged = np.array([1.0, 0.0])
    svr = Svr(support, kernel.basis @ weights, kernel.gamma * varying, np.array([intercept]), unchanged)
    return svr, held_out


@dataclass(frozen=True, eq=False)
class _Kernel:
    """Maps rallies to coordinates in which the RBF kernel is the dot product."""

    support: Floats
    gamma: float
    basis: Floats

    @classmethod
    def on(cls, support: Floats, gamma: float) -> Self:
        values, vectors = np.linalg.eigh(rbf_kernel(support, gamma=gamma))
        kept = values > _NEGLIGIBLE * values.max()
        return cls(support, gamma, vectors[:, kept] / np.sqrt(values[kept]))

    def __call__(self, inputs: Floats) -> Floats:
        return np.asarray(rbf_kernel(inputs, self.support, gamma=self.gamma) @ self.basis)


def _solve(mapped: Floats, target: Floats, penalty: float) -> tuple[Floats, float]:
    """Weights and intercept. Both sides are centred, since liblinear would pull an intercept towards 0."""
    centre, level = mapped.mean(axis=0), target.mean()
    solver = LinearSVR(
        C=penalty,
        epsilon=_EPSILON,
        loss="squared_epsilon_insensitive",
        dual=False,
        fit_intercept=False,
        random_state=0,
    )
    weights = solver.fit(mapped - centre, target - level).coef_
    return weights, float(level - centre @ weights)


def _held_out(mapped: Floats, target: Floats, penalty: float, folds: Indices) -> Floats:
    predicted = np.empty(len(target))
    for held in (folds == fold for fold in np.unique(folds)):
        weights, intercept = _solve(mapped[~held], target[~held], penalty)
        predicted[held] = mapped[held] @ weights + intercept
    return predicted


def _cost(setting: tuple[float, float], errors: Floats) -> float:
    """Minus the log posterior. On a few labels the least error is luck, so the usual setting then holds."""
    strangeness = np.sum(np.log(np.divide(setting, _USUAL)) ** 2)
    return float(len(errors) * np.log(np.mean(errors**2) + 1e-12) + strangeness) / 2
