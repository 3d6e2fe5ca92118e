"""Which segment a mark or a label belongs to. They hold a span of time, so they outlive an analysis."""

import numpy as np

from reelrank.records import Floats


def covering_row(segments_s: Floats, start_s: float, end_s: float) -> int | None:
    """The row of `segments_s` (n, 2) that covers most of the span, if that is at least half of it."""
    overlap_s = np.minimum(segments_s[:, 1], end_s) - np.maximum(segments_s[:, 0], start_s)
    if not len(overlap_s) or overlap_s.max() < (end_s - start_s) / 2:
        return None
    return int(overlap_s.argmax())
