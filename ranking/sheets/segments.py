"""A video's segments as a file sees them: where each label belongs, and the spans that an import brings."""

from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from statistics import median
from typing import Self, TypeAlias

import numpy as np

from library.models import Video
from library.models.analyses import Detection
from library.own_spans import spans_of
from library.rows import Redrawn, row_at
from ranking.labels import Rater, Said
from ranking.models import Label
from ranking.sheets.values import Word

Times: TypeAlias = tuple[float, float]
"""A start and an end in seconds."""


def to_the_millisecond(start_s: float, end_s: float) -> Times:
    return round(start_s, 3), round(end_s, 3)


class Segments:
    def __init__(
        self,
        spans_s: Iterable[Iterable[float]],
        kept: Iterable[int] | None = None,
        redrawn: Redrawn = (),
    ) -> None:
        self.spans = [to_the_millisecond(*span) for span in spans_s]
        self._kept, self._redrawn = list(range(len(self.spans)) if kept is None else kept), redrawn
        self.used = {self.spans[row] for row in self._kept}
        """All but those that are left out."""

        self._array = np.array(self.spans, float).reshape(-1, 2)
        self.place = cache(self._place)

    @classmethod
    def of(cls, video: Video) -> Self:
        """Spans that are still being measured count already."""
        analysis = getattr(video, "analysis", None)
        found = cls(analysis.spans_s.tolist(), analysis.kept, analysis.redrawn) if analysis else cls([])
        given = cls(spans_of(video) or [])
        if not given.spans or (analysis and given.spans == cls(Detection.of(analysis).spans_s).spans):
            return found
        return given

    def _place(self, start_s: float, end_s: float) -> Times:
        """The span of the segment that a label applies to, or else the label's own."""
        row = row_at(self._array, self._kept, self._redrawn, start_s, end_s)
        return to_the_millisecond(start_s, end_s) if row is None else self.spans[row]

    def words(self, said: Iterable[Said]) -> dict[tuple[Rater, Times], Word]:
        """Each rater's latest at each place. Unlike `Ratings`, it has those that wait unused too."""
        spoken = (each for each in said if each.kind != Label.Kind.SKIP)
        latest = {(each.rater, self.place(each.start_s, each.end_s)): each for each in spoken}
        return {key: word_of(each) for key, each in latest.items() if each.judges}


def word_of(said: Said) -> Word:
    return Word(said.kind, said.score and round(said.score, 6))


def merged(spans: Iterable[Times]) -> list[Times]:
    """One segment for each rally, though every rater timed it a little differently.

    Spans that share half of the shorter are one, from their median start to their median end.
    Neighbours that still overlap meet in the middle.
    """
    groups: list[tuple[Times, list[Times]]] = []
    for span in sorted(spans, key=sum):
        members = [span]
        while groups and _same_rally(groups[-1][0], span):
            members, later = groups.pop()[1], members
            members += later
            span = _typical(members)
        groups.append((span, members))
    edges = [list(span) for span, _ in groups]
    for before, after in pairwise(edges):
        if before[1] > after[0]:
            before[1] = after[0] = (before[1] + after[0]) / 2
    return [to_the_millisecond(*span) for span in edges]


def _typical(spans: list[Times]) -> Times:
    """Of a long list an even sample will do, or thousands of rows on one rally would take minutes."""
    starts_s, ends_s = zip(*spans[:: len(spans) // 100 + 1], strict=True)
    return median(starts_s), median(ends_s)


def _same_rally(one: Times, other: Times) -> bool:
    shared_s = min(one[1], other[1]) - max(one[0], other[0])
    return 2 * shared_s >= min(one[1] - one[0], other[1] - other[0])
