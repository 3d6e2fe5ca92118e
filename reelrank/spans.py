"""Questions about spans of time: what lies in them, between them and across them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from reelrank.records import Floats, Span

AnySpan = TypeVar("AnySpan", bound=Span)


def within(times_s: Floats, spans: Sequence[Span]) -> NDArray[np.bool_]:
    """Which of these times lie in one of the spans, which are in order and do not overlap."""
    edges_s = [edge_s for span in spans for edge_s in (span.start_s, span.end_s)]
    return np.asarray(np.searchsorted(edges_s, times_s, "right") % 2 == 1)


def outside(spans: Iterable[AnySpan], others: Sequence[Span]) -> list[AnySpan]:
    return [span for span in spans if not any(map(span.overlaps, others))]


def overlapping(spans: Sequence[AnySpan], other: Span) -> Sequence[AnySpan]:
    """Those of the spans, which are in order and apart, that overlap the other."""
    first = bisect_right(spans, other.start_s, key=lambda span: span.end_s)
    return spans[first : bisect_left(spans, other.end_s, key=lambda span: span.start_s)]


def rows_during(starts_s: Floats, ends_s: Floats, span: Span) -> slice:
    """As `overlapping`, for columns of times. NumPy would copy a column of records to search it."""
    return slice(bisect_right(ends_s, span.start_s), bisect_left(starts_s, span.end_s))


def pauses_s(spans: Iterable[Span]) -> list[float]:
    """From the end of each to the start of the next."""
    return [after.start_s - before.end_s for before, after in pairwise(spans)]


def runs(spans: Sequence[AnySpan], goes_on: Callable[[AnySpan, AnySpan], bool]) -> list[list[AnySpan]]:
    """The spans in groups, parted wherever one does not go on from the one before."""
    groups = [[span] for span in spans[:1]]
    for before, after in pairwise(spans):
        if not goes_on(before, after):
            groups.append([])
        groups[-1].append(after)
    return groups


def whole(spans: Sequence[Span]) -> Span:
    """From the start of the first to the end of the last."""
    return Span(spans[0].start_s, spans[-1].end_s)


def overlaps_s(these_s: Floats, those_s: Floats) -> Floats:
    """How long each of these spans (n, 2) shares with each of those (k, 2), as (n, k)."""
    shared_s = np.minimum(these_s[:, 1:], those_s[:, 1]) - np.maximum(these_s[:, :1], those_s[:, 0])
    return np.maximum(shared_s, 0)


def covering_row(segments_s: Floats, start_s: float, end_s: float) -> int | None:
    """The row of `segments_s` (n, 2) that covers most of the span, if that is at least half of it.

    Marks and labels hold a span of time, and find their segment by this, so they outlive an analysis.
    """
    overlap_s = overlaps_s(segments_s, np.array([[start_s, end_s]]))
    if not len(overlap_s) or overlap_s.max() < (end_s - start_s) / 2:
        return None
    return int(overlap_s.argmax())
