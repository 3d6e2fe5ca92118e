"""From the raters' rows to a score per rally."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import NamedTuple, TypeAlias
from uuid import UUID

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from library.models import Analysis, Video
from ranking.models import Label
from reelrank.records import Floats
from reelrank.spans import covering_row

Rater: TypeAlias = int | str
"""A user's id, or the name of a guest."""


class Said(NamedTuple):
    """The columns of a `Label`, which is slow to build by the thousand."""

    video_id: UUID
    user_id: int
    guest: str
    client_id: UUID
    kind: str
    start_s: float
    end_s: float
    score: float | None
    batch: UUID | None
    undoes: UUID | None

    @property
    def rater(self) -> Rater:
        return self.guest or self.user_id


def standing(labels: QuerySet[Label]) -> dict[UUID, list[Said]]:
    """Those that are not undone, oldest first, by video."""
    rows = [Said(*row) for row in labels.order_by("id").values_list(*Said._fields)]
    undos = Label.objects.filter(kind=Label.Kind.UNDO, video__in=labels.values("video"))
    undone = set(undos.values_list("video", "user", "undoes"))
    batches = {(video_id, undoes) for video_id, _, undoes in undone}
    by_video = defaultdict(list)
    for row in rows:
        gone = (row.video_id, row.user_id, row.client_id) in undone or (row.video_id, row.batch) in batches
        if row.kind != Label.Kind.UNDO and not gone:
            by_video[row.video_id].append(row)
    return by_video


@dataclass(frozen=True, eq=False)
class Ratings:
    """What the raters say of one video. Rallies go by their index among those that are kept."""

    analysis: Analysis
    words: dict[Rater, dict[int, Said]]
    """Each rater's latest word on each rally."""

    @classmethod
    def of(cls, analysis: Analysis, said: Iterable[Said]) -> "Ratings":
        row_at = cache(partial(covering_row, analysis.spans_s))
        indices: dict[int | None, int] = {row: index for index, row in enumerate(analysis.kept)}
        words: dict[Rater, dict[int, Said]] = defaultdict(dict)
        for each in said:
            if (index := indices.get(row_at(each.start_s, each.end_s))) is None:
                continue
            if each.kind == Label.Kind.SCORE and each.score is None:
                words[each.rater].pop(index, None)
            else:
                words[each.rater][index] = each
        return cls(analysis, {rater: own for rater, own in words.items() if own})

    def scores(self, raters: Sequence[Rater]) -> Floats:
        """(raters, rallies), NaN where one gave no score, and for what is not a rally."""
        table = np.full((len(raters), len(self.analysis.kept)), np.nan)
        for at, rater in enumerate(raters):
            for index, word in self.words.get(rater, {}).items():
                table[at, index] = np.nan if word.score is None else word.score
        table[:, self.no_rally] = np.nan
        return table

    @cached_property
    def no_rally(self) -> NDArray[np.bool_]:
        """Where more raters said "not a rally" than gave a score."""
        votes = np.zeros(len(self.analysis.kept), int)
        for own in self.words.values():
            for index, word in own.items():
                votes[index] += (word.kind == Label.Kind.NO_RALLY) - (word.score is not None)
        return votes > 0

    @cached_property
    def truth(self) -> Floats:
        """The mean over the raters."""
        scores = self.scores(list(self.words))
        counts = np.isfinite(scores).sum(axis=0)
        return np.where(counts, np.nansum(scores, axis=0) / np.maximum(counts, 1), np.nan)

    @property
    def scored(self) -> int:
        return int(np.isfinite(self.truth).sum())


def ratings_of(videos: QuerySet[Video]) -> list[Ratings]:
    """For those of these videos that are analysed and have labels, oldest first."""
    labels = Label.objects.filter(video__in=videos)
    said = standing(labels)
    analyses = Analysis.objects.filter(video__in=labels.values("video")).select_related("video__collection")
    found = (Ratings.of(each, said[each.video_id]) for each in analyses.order_by("video__created", "video"))
    return [each for each in found if each.words]


def raters_of(ratings: Iterable[Ratings]) -> list[Rater]:
    return list(dict.fromkeys(rater for each in ratings for rater in each.words))
