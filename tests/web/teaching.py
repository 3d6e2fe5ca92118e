"""Raters and an admin at work."""

import numpy as np


def score_short_rallies_high(rater, video, count=20, reverse=False):
    lengths = video.analysis.measures.features[:count, 4]
    scores = np.interp(lengths, (lengths.min(), lengths.max()), (0.1, 1) if reverse else (1, 0.1)).round(1)
    for row, score in enumerate(scores):
        rater.enter(video, "labels", row, score=score)
    return scores


def train(admin, work):
    response = admin.send("/training/start/")
    assert response.status_code == 204, response.text
    work()
