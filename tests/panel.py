"""Made-up raters, each with a taste of their own."""

import uuid

import numpy as np

from ranking.models import Label
from tests.simulated import match

# Over the seven features: motion, the crowd, length, and a little of everything.
TASTES = np.array([[3, 3, 1, 1, 1, 1, 1], [1, 1, 4, 3, 1, 1, 0], [0, 1, 1, 0, 5, 2, 1], [1] * 7], float)


def scores_of(seed, rallies, tastes=TASTES):
    """(raters, rallies), for the match that `tests.simulated` makes from this seed."""
    liking = tastes / np.abs(tastes).sum(axis=1, keepdims=True) @ match(seed, rallies)[1].T
    noise = np.random.default_rng([seed, 2]).normal(size=liking.shape)
    return np.clip(0.55 + 0.3 * liking + 0.06 * noise, 0.1, 1).round(1)


def rate(importer, video, scores):
    """As an import of guests' scores would. NaN is no score."""
    Label.objects.bulk_create(
        Label(
            user=importer,
            client_id=uuid.uuid4(),
            guest=f"rater {rater}",
            video=video,
            start_s=video.analysis.spans_s[row, 0],
            end_s=video.analysis.spans_s[row, 1],
            score=score,
        )
        for (rater, row), score in np.ndenumerate(scores)
        if np.isfinite(score)
    )


def rated(visitor, seed, rallies=40, raters=4, **options):
    video = visitor.stock(
        **{"title": f"Match {seed}", "audience": "members", **options}, seed=seed, rallies=rallies
    )
    rate(visitor.user, video, scores_of(seed, rallies, TASTES[:raters]))
    return video
