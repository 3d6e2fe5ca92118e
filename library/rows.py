"""Which rally a mark, a score or a note is about."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from reelrank.records import Floats
from reelrank.spans import covering_row, overlaps_s


def row_at(
    spans_s: Floats, kept: ArrayLike, redrawn: Sequence[Sequence[float]], start_s: float, end_s: float
) -> int | None:
    """The row that covers most of the span, if that is at least half of it.

    Where rallies were `redrawn` by hand, an entry also follows what is left of its rally: a trim may leave
    less than half, and the longer part of a split may be deleted.
    """
    row, rows = covering_row(spans_s, start_s, end_s), np.asarray(kept, int)
    if not redrawn or row in rows or covering_row(np.array(redrawn), start_s, end_s) is None:
        return row
    shared_s = overlaps_s(spans_s[rows], np.array([[start_s, end_s]]))[:, 0]
    shared_s[shared_s < np.diff(spans_s[rows])[:, 0] / 2] = 0
    return int(rows[shared_s.argmax()]) if shared_s.any() else row
