"""From the raters' rows to a score per rally."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from library.models import Analysis
from ranking.models import Label
from reelrank.records import Floats
from reelrank.spans import covering_row


def scores_by_rater(analysis: Analysis, labels: Iterable[Label]) -> dict[int, Floats]:
    """Each rater's latest score for each rally that is kept, NaN where they gave none."""
    scores: dict[int, Floats] = defaultdict(lambda: np.full(len(analysis.rallies), np.nan))
    for label in labels:
        if (row := covering_row(analysis.spans_s, label.start_s, label.end_s)) is not None:
            scores[label.user_id][row] = np.nan if label.score is None else label.score
    return {user_id: given[analysis.kept] for user_id, given in scores.items()}


def ground_truth() -> dict[Analysis, Floats]:
    """For each video with scores, the mean over its raters."""
    labelled = Analysis.objects.filter(video__in=Label.objects.values("video")).order_by("video__created")
    truth = {}
    for analysis in labelled.select_related("video").prefetch_related("video__labels"):
        scores = np.array(list(scores_by_rater(analysis, analysis.video.labels.all()).values()))
        if np.isfinite(scores).any():
            truth[analysis] = np.ma.masked_invalid(scores).mean(axis=0).filled(np.nan)
    return truth


def all_scores(truth: dict[Analysis, Floats]) -> Floats:
    scores: Floats = np.concatenate([np.empty(0), *truth.values()])
    return scores[np.isfinite(scores)]
