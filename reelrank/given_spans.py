"""Checks the spans that someone gives as a video's segments. It loads no decoder."""

import math
from collections.abc import Iterable
from itertools import islice, pairwise
from typing import TypeAlias

from reelrank.errors import BadInput
from reelrank.records import Span
from reelrank.timecode import timecode

GivenSpans: TypeAlias = Iterable[Span | Iterable[float]]
"""Each is a start and an end in seconds, as a pair or a `Span`."""

MOST_SPANS = 10_000
SHORTEST_S = 0.4
"""Two steps of the analysis. Less shows no motion."""

OVERRUN_S = 1.0
"""A span may end this long after the video, since people round times to the second."""


class BadSpan(BadInput):
    """`row` is the span's place among those given, so that a caller can name its line in a file."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


def checked_spans(spans: GivenSpans, duration_s: float) -> list[Span]:
    """The spans in the order of play, to the millisecond, and cut off at the end of the video."""
    if not isinstance(spans, Iterable):
        raise BadInput("Spans are a list of (start, end) pairs, in seconds.")
    given = list(islice(spans, MOST_SPANS + 1))
    if not given:
        raise BadInput("There are no spans. A video needs at least one.")
    if len(given) > MOST_SPANS:
        raise BadInput(f"There are too many spans. A video takes at most {MOST_SPANS:,}.")
    found = [_span(each, row, duration_s) for row, each in enumerate(given)]
    rows = sorted(range(len(found)), key=lambda row: found[row].start_s)
    for before, after in pairwise(rows):
        if found[before].overlaps(found[after]):
            raise BadSpan(f"The span {_named(found[after])} overlaps that {_named(found[before])}.", after)
    return [found[row] for row in rows]


def _span(given: Span | Iterable[float], row: int, duration_s: float) -> Span:
    try:
        pair = (given.start_s, given.end_s) if isinstance(given, Span) else given
        span = Span(*(round(float(time_s + 0), 3) for time_s in pair))
    except (TypeError, OverflowError):
        raise BadSpan(f"Span {row + 1} is not a start and an end in seconds.", row) from None
    if not math.isfinite(span.length_s):
        raise BadSpan(f"Span {row + 1} has a time that is not a number.", row)
    inside = Span(span.start_s, min(span.end_s, duration_s))
    if span.end_s < span.start_s:
        fault = "ends before it starts"
    elif span.start_s < 0:
        fault = "starts before the video does"
    elif span.start_s >= duration_s or span.end_s > duration_s + OVERRUN_S:
        fault = f"runs past the end of the video, at {timecode(duration_s)} ({duration_s:.1f} s)"
    elif round(inside.length_s, 3) < SHORTEST_S:
        fault = f"is too short to measure. The least is {SHORTEST_S} s"
    else:
        return inside
    raise BadSpan(f"The span {_named(span)} {fault}.", row)


def _named(span: Span) -> str:
    return f"from {span.start_s:.10g} to {span.end_s:.10g} s"
