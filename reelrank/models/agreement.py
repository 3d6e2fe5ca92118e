"""How well raters agree. A table is (raters, rallies), with NaN where one gave no score."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reelrank.models.metrics import comparable, dif, mean_of, pairwise_accuracy, rank_correlation
from reelrank.records import Floats


@dataclass(frozen=True)
class AgainstTheRest:
    """One rater's scores, against the mean of the other raters'."""

    shared: int
    """The rallies that another rater scored too."""

    rank_correlation: float
    pairwise_accuracy: float
    """Of the pairs that they tell apart, the share that the rest put in the same order."""

    dif: float
    bias: float
    """How much higher they score on average."""


def alpha(table: Floats) -> float:
    """Krippendorff's, for interval data: 1 is full agreement and 0 is chance.

    NaN unless some rally has two scores, and the scores of such rallies vary.
    """
    table = table[:, scores_per_rally(table) > 1]
    counts, values = scores_per_rally(table), table[np.isfinite(table)]
    if not len(values) or np.ptp(values) < 1e-9:
        return math.nan
    # Over the pairs of a set, the mean squared difference is twice its variance, so none need be formed.
    within = np.average(np.nanvar(table, axis=0, ddof=1), weights=counts)
    return float(1 - within / values.var(ddof=1))


def scores_per_rally(table: Floats) -> Floats:
    return np.asarray(np.isfinite(table).sum(axis=0), float)


def against_the_rest(tables: Sequence[Floats], rater: int) -> AgainstTheRest:
    """From a table per video. Orders are compared within each video, and then averaged."""
    own = [table[rater] for table in tables]
    rest = [_mean_of_the_rest(table, rater) for table in tables]
    groups = [
        (np.concatenate([rest[video] for video in group]), np.concatenate([own[video] for video in group]))
        for group in comparable(rest)
    ]
    scores, truth = np.concatenate(own), np.concatenate(rest)
    return AgainstTheRest(
        shared=int(np.isfinite(truth).sum()),
        rank_correlation=mean_of(rank_correlation(*group) for group in groups),
        pairwise_accuracy=mean_of(pairwise_accuracy(*group) for group in groups),
        dif=dif(scores, truth),
        bias=mean_of((scores - truth).tolist()),
    )


def spread(table: Floats) -> Floats:
    """From each rally's lowest score to its highest. NaN for one with none."""
    return np.asarray(np.fmax.reduce(table) - np.fmin.reduce(table)).round(9)


def _mean_of_the_rest(table: Floats, rater: int) -> Floats:
    others = np.delete(table, rater, axis=0)
    counts = scores_per_rally(others)
    shared = np.isfinite(table[rater]) & (counts > 0)
    return np.where(shared, np.nansum(others, axis=0) / np.maximum(counts, 1), np.nan)
