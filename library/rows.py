"""Which rally a mark, a score or a note is about."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from reelrank.records import Floats
from reelrank.spans import covering_row, overlaps_s

Redrawn: TypeAlias = Sequence[tuple[float, float, Sequence[Sequence[float]]]]
"""Every correction in turn: its start, its end, and the rallies that it drew, or none if it is undone."""


def row_at(spans_s: Floats, kept: ArrayLike, redrawn: Redrawn, start_s: float, end_s: float) -> int | None:
    """The row that covers most of the span, if that is at least half of it.

    Where rallies were `redrawn` by hand, an entry also follows what has become of its rally: a trim may
    leave less than half, the longer part of a split may be deleted, and either may then be merged.
    """
    row, rows = covering_row(spans_s, start_s, end_s), np.asarray(kept, int)
    if not redrawn or row in rows or not any(_holds(each[:2], (start_s, end_s)) for each in redrawn):
        return row
    if parts := _parts(spans_s[rows], (start_s, end_s)):
        return int(rows[parts[0]])
    heirs = (covering_row(spans_s, *heir) for heir in _heirs((start_s, end_s), redrawn))
    return next((heir for heir in heirs if heir in rows), row)


def _holds(stretch: Sequence[float], span: Sequence[float]) -> bool:
    """At least half of it."""
    return min(stretch[1], span[1]) - max(stretch[0], span[0]) >= (span[1] - span[0]) / 2


def _parts(spans_s: Floats, span: Sequence[float]) -> list[int]:
    """The rows that lie mostly within this span, from the one that shares most with it."""
    shared_s = overlaps_s(spans_s, np.array([span]))[:, 0]
    within = np.flatnonzero(shared_s >= np.diff(spans_s)[:, 0] / 2)
    return sorted(within.tolist(), key=lambda row: -shared_s[row])


def _heirs(span: Sequence[float], redrawn: Redrawn) -> list[Sequence[float]]:
    """What the corrections that stand have made of a rally, the nearest to it first."""
    heirs = [span]
    for *stretch, drawn in redrawn:
        after: list[Sequence[float]] = []
        for heir in heirs:
            if drawn and _holds(stretch, heir):
                shared_s = overlaps_s(spans_s := np.array(drawn), np.array([heir]))[:, 0]
                rows = [int(shared_s.argmax()), *_parts(spans_s, heir)] if shared_s.any() else []
                after += [tuple(drawn[row]) for row in rows]
            else:
                after.append(heir)
        heirs = list(dict.fromkeys(after))
    return heirs
