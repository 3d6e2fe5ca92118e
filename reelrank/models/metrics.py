"""How near scores come to the truth. A rally whose truth is NaN takes no part; no answer is NaN."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from reelrank.records import Floats

_LEAST_OF_A_VIDEO = 4


def pairwise_accuracy(scores: Floats, truth: Floats) -> float:
    """Of the pairs whose truth differs, the share in the right order. A tie is not a win."""
    scores, truth = _known(scores, truth)
    right = pairs = 0
    for level in np.unique(truth.round(9))[1:]:
        at, below = np.isclose(truth, level, rtol=0, atol=1e-9), np.sort(scores[truth < level - 1e-9])
        right += int(below.searchsorted(scores[at]).sum())
        pairs += int(at.sum()) * len(below)
    return right / pairs if pairs else math.nan


def rank_correlation(scores: Floats, truth: Floats) -> float:
    """Spearman's. Scores that are all the same get 0."""
    scores, truth = map(_ranks, _known(scores, truth))
    if not truth.any():
        return math.nan
    return float(scores @ truth / np.sqrt((scores @ scores) * (truth @ truth))) if scores.any() else 0.0


def dif(scores: Floats, truth: Floats) -> float:
    """The root mean square difference (equation 2 of the paper)."""
    scores, truth = _known(scores, truth)
    return float(np.sqrt(np.mean((scores - truth) ** 2))) if len(truth) else math.nan


def mean_of(figures: Iterable[float]) -> float:
    """Of those that are not NaN."""
    known = [figure for figure in figures if not math.isnan(figure)]
    return sum(known) / len(known) if known else math.nan


def comparable(truths: Sequence[Floats]) -> list[list[int]]:
    """The videos in groups to measure within: each alone, but those with few labels together.

    A library of single-rally clips has no pair within a video.
    """
    counts = [int(np.isfinite(truth).sum()) for truth in truths]
    few = [video for video, count in enumerate(counts) if 0 < count < _LEAST_OF_A_VIDEO]
    return [[video] for video, count in enumerate(counts) if count >= _LEAST_OF_A_VIDEO] + [few] * bool(few)


def _known(scores: Floats, truth: Floats) -> tuple[Floats, Floats]:
    known = np.isfinite(scores) & np.isfinite(truth)
    return scores[known], truth[known]


def _ranks(values: Floats) -> Floats:
    """Centred on 0. Values that tie share their mean rank."""
    _, level, counts = np.unique(values.round(9), return_inverse=True, return_counts=True)
    return (counts.cumsum() - counts / 2)[level] - len(values) / 2
