"""Which segment a mark or a label belongs to. They hold a span of time, so they outlive an analysis."""

import numpy as np

from reelrank.records import Floats


def overlaps_s(these_s: Floats, those_s: Floats) -> Floats:
    """How long each of these spans (n, 2) shares with each of those (k, 2), as (n, k)."""
    shared_s = np.minimum(these_s[:, 1:], those_s[:, 1]) - np.maximum(these_s[:, :1], those_s[:, 0])
    return np.maximum(shared_s, 0)


def covering_row(segments_s: Floats, start_s: float, end_s: float) -> int | None:
    """The row of `segments_s` (n, 2) that covers most of the span, if that is at least half of it."""
    overlap_s = overlaps_s(segments_s, np.array([[start_s, end_s]]))
    if not len(overlap_s) or overlap_s.max() < (end_s - start_s) / 2:
        return None
    return int(overlap_s.argmax())
