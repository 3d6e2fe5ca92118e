"""Fitting one SVR per subspace to the raters' scores."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge
from threadpoolctl import threadpool_limits

from reelrank.models.folds import Indices
from reelrank.models.metrics import comparable
from reelrank.models.normalise import Reference
from reelrank.models.svr import Svr
from reelrank.models.svr_fit import fit_svr
from reelrank.records import COLUMNS, FEATURES, Floats

_HALF_TRUSTED = 1.0  # labels: with this many, half of a video's offset is put down to its raters

Pairs = Sequence[tuple[Floats, Floats]]
"""Per video, a row for each rally, and the truth of each: NaN where there is none."""


def fit_subspaces(reference: Reference, pairs: Pairs, least_rows: int) -> dict[str, Svr]:
    return fit_submodels(_standardised(reference, pairs), COLUMNS, least_rows)


def fit_single(reference: Reference, pairs: Pairs, least_rows: int) -> Svr | None:
    """One SVR on all seven features, the paper's baseline."""
    every = {"single": list(range(len(FEATURES)))}
    return fit_submodels(_standardised(reference, pairs), every, least_rows).get("single")


def _standardised(reference: Reference, pairs: Pairs) -> Pairs:
    return [(reference.standardise(table)[:, : len(FEATURES)], truth) for table, truth in pairs]


def fit_submodels(pairs: Pairs, subspaces: Mapping[str, list[int]], least_rows: int) -> dict[str, Svr]:
    """An SVR for each subspace that varies over enough labelled rallies. The rows are in standard units."""
    truths = [truth for _, truth in pairs]
    scored = np.isfinite(np.concatenate(truths))
    if scored.sum() < least_rows:
        return {}
    standard = np.vstack([rows for rows, _ in pairs])[scored]
    videos = np.repeat(np.arange(len(pairs)), [len(truth) for truth in truths])[scored]
    submodels, held_out = {}, np.full((len(videos), len(subspaces)), np.nan)
    # The matrices are small, so threads only wait; and their number would show in the model's last digits.
    with threadpool_limits(1):
        target = _levelled(np.concatenate(truths)[scored], standard, _groups(truths)[videos])
        for index, (name, columns) in enumerate(subspaces.items()):
            measured = standard[:, columns].any(axis=1)
            inputs = standard[measured][:, columns]
            if len(inputs) >= least_rows and np.ptp(inputs, axis=0).any():
                submodels[name], held_out[measured, index] = fit_svr(
                    inputs, target[measured], videos[measured]
                )
        if not submodels:
            return {}
        slope = np.clip(_stretch(held_out, target), 1, len(submodels))
    calibration = np.array([slope, (1 - slope) * target.mean()])
    return {name: replace(svr, calibration=calibration) for name, svr in submodels.items()}


def _groups(truths: Sequence[Floats]) -> Indices:
    """Numbers each video's group of `comparable` videos."""
    groups = np.zeros(len(truths), int)
    for number, videos in enumerate(comparable(truths)):
        groups[videos] = number
    return groups


def _levelled(truth: Floats, standard: Floats, groups: Indices) -> Floats:
    """Less each video's own offset: who rated it and in what mood, which its features cannot tell.

    The offsets are fitted beside a plane over the features. Taking off a video's plain mean would also
    take off the merit of one in which only the best rallies were scored.
    """
    members = sparse.csr_array((np.ones(len(truth)), (np.arange(len(truth)), groups)))
    offsets = Ridge(_HALF_TRUSTED).fit(sparse.hstack([members, standard]), truth).coef_[groups]
    return np.asarray(truth - offsets + offsets.mean())


def _stretch(held_out: Floats, target: Floats) -> float:
    """How far to stretch the submodels so that their mean spans the raters' range.

    Each sees a part of what makes a rally good, so their plain mean huddles round the average and
    would seldom reach `conf`. One slope for all keeps a weak submodel weak.
    """
    rows = np.isfinite(held_out).any(axis=1)
    covariance = np.cov(np.nanmean(held_out[rows], axis=1), target[rows])
    return float(covariance[0, 1] / max(covariance[0, 0], 1e-12))
