"""From the raters' rows to a score per rally."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeAlias
from uuid import UUID

import numpy as np
from django.db.models import Count, Max, QuerySet
from numpy.typing import NDArray

from accounts.models import User
from library.models import Analysis, Video
from ranking.models import Label
from reelrank.records import Floats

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

    @property
    def judges(self) -> bool:
        """A skip only puts the rally off, and an empty score takes a judgement back."""
        return self.score is not None or self.kind == Label.Kind.NO_RALLY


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


def placed(analysis: Analysis, said: Iterable[Said]) -> Iterator[tuple[int, Said]]:
    """Each that falls on a rally, with that rally's index among those that are kept."""
    row_at = cache(analysis.row_at)
    indices: dict[int | None, int] = {row: index for index, row in enumerate(analysis.kept)}
    for each in said:
        if (index := indices.get(row_at(each.start_s, each.end_s))) is not None:
            yield index, each


@dataclass(frozen=True, eq=False)
class Ratings:
    """What the raters say of one video. Rallies go by their index among those that are kept."""

    analysis: Analysis
    words: dict[Rater, dict[int, Said]]
    """Each rater's latest word on each rally. Shared between requests, so never changed."""

    @classmethod
    def of(cls, analysis: Analysis, said: Iterable[Said]) -> "Ratings":
        words: dict[Rater, dict[int, Said]] = defaultdict(dict)
        for index, each in placed(analysis, said):
            if each.judges:
                words[each.rater][index] = each
            elif each.kind == Label.Kind.SKIP:  # it may arrive late, from a device that was offline
                words[each.rater].setdefault(index, each)
            else:
                words[each.rater].pop(index, None)
        return cls(analysis, {rater: own for rater, own in words.items() if own})

    def judged(self, rater: Rater) -> int:
        """How many rallies they have scored, or said to be none."""
        return sum(word.judges for word in self.words.get(rater, {}).values())

    def scores(self, raters: Sequence[Rater]) -> Floats:
        """(raters, rallies), NaN where one gave no score, and for what is not a rally."""
        table = np.full((len(raters), self.analysis.count), np.nan)
        for at, rater in enumerate(raters):
            own = self.words.get(rater, {})
            table[at, list(own)] = np.array([word.score for word in own.values()], float)
        table[:, self.no_rally] = np.nan
        return table

    @cached_property
    def no_rally(self) -> NDArray[np.bool_]:
        """Where more raters said "not a rally" than gave a score."""
        votes = np.zeros(self.analysis.count, int)
        for own in self.words.values():
            votes[list(own)] += [int(word.judges) if word.score is None else -1 for word in own.values()]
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


_read: dict[UUID, tuple[tuple[Any, ...], dict[Rater, dict[int, Said]]]] = {}
"""By video: the state of its analysis and labels when they were last read, and the words that they gave."""


def ratings_of(videos: QuerySet[Video]) -> list[Ratings]:
    """For those of these videos that are analysed and have labels, oldest first.

    Open pages ask again at every label, so only the videos that have changed are read afresh.
    """
    labels = Label.objects.filter(video__in=videos)
    counted = labels.order_by().values_list("video").annotate(Count("id"), Max("created"))
    states = {video_id: state for video_id, *state in counted}
    analyses = Analysis.objects.filter(video__in=labels.values("video")).select_related("video__collection")
    stamps = {
        each: (each.revision, *states.get(each.video_id, ()))
        for each in analyses.order_by("video__created", "video")
    }
    read = _read.copy()  # another thread may be reading a later revision
    stale = [each for each, stamp in stamps.items() if read.get(each.video_id, (None,))[0] != stamp]
    said = standing(Label.objects.filter(video__in=[each.video_id for each in stale]))
    for each in stale:
        words = Ratings.of(each, said[each.video_id]).words
        _read[each.video_id] = read[each.video_id] = stamps[each], words
    found = (Ratings(each, read[each.video_id][1]) for each in stamps)
    return [each for each in found if each.words]


def raters_of(ratings: Iterable[Ratings]) -> list[Rater]:
    return list(dict.fromkeys(rater for each in ratings for rater in each.words))


def names_of(raters: Iterable[Rater]) -> dict[Rater, str]:
    """In the order of their names."""
    raters = list(raters)
    users = User.objects.filter(pk__in=[each for each in raters if isinstance(each, int)])
    names: dict[Rater, str] = dict(users.values_list("id", "username"))
    names |= {each: f"{each} (imported)" for each in raters if isinstance(each, str)}
    return dict(sorted(names.items(), key=lambda named: named[1].casefold()))
