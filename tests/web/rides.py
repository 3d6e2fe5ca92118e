"""A general video with moments in it, stocked without decoding."""

from dataclasses import replace

import numpy as np

from reelrank.moments import SIGNATURE_BYTES
from reelrank.records import Analysis, Segment, Span
from tests.simulated import TYPICAL
from tests.stocked import store

JUMP, AGAIN, TRICK = range(10, 13), 30, 45


def stock_ride(owner):
    """A jump of three pieces, the same view once more, and a lesser trick."""
    rng = np.random.default_rng(0)
    looks = rng.integers(1, 255, (60, SIGNATURE_BYTES), np.uint8)
    looks[AGAIN] = looks[JUMP[1]]
    pieces = [Segment(4 * row, 4 * row + 4, Span(4 * row, 4 * row + 4)) for row in range(60)]
    features = np.full((60, 7), np.nan)
    features[:, :2] = TYPICAL[:2] * rng.uniform(0.4, 0.6, (60, 2))
    features[[*JUMP, AGAIN, TRICK], :2] = TYPICAL[:2] * np.array([[4], [6], [4], [5], [3]])
    video = owner.stock()
    segments = tuple(replace(each, signature=own.tobytes()) for each, own in zip(pieces, looks, strict=True))
    store(video, Analysis(240, "general", segments, features))
    video.refresh_from_db()
    return video
