"""The whole library under one model, as it stands. Every viewer shares it; it knows nothing of access."""

import threading
from bisect import bisect_right
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias
from uuid import UUID

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from library.models import Analysis, Video
from library.prepared import prepared
from ranking.live_model import LiveModel
from ranking.scored import Scored, load_scored
from reelrank.models.catalogue import Catalogue
from reelrank.models.ranker import Assessment
from reelrank.records import Floats

Rally: TypeAlias = tuple[UUID, int]
"""A video and a row of its analysis."""


_SIGHTS_KEPT = 64


class Sight(NamedTuple):
    """What some of a stack's videos come to. Shared, so never changed."""

    rallies: NDArray[np.bool_]
    analysis_ids: str
    modes: set[str]


@dataclass(frozen=True, eq=False)
class Stack:
    """The rallies that are kept, of one video or of many, end to end."""

    videos: list[Scored]
    assessment: Assessment

    @cached_property
    def lengths_s(self) -> Floats:
        """How long each plays."""
        return np.diff(np.vstack([np.empty((0, 2)), *(each.playback_s for each in self.videos)]))[:, 0]

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(each.kept) for each in self.videos), initial=0))

    @cached_property
    def _by_id(self) -> dict[UUID, tuple[int, Scored]]:
        return {each.analysis.video_id: (self._starts[at], each) for at, each in enumerate(self.videos)}

    def within(self, video_ids: Collection[UUID]) -> NDArray[np.bool_]:
        return np.repeat(np.array([each in video_ids for each in self._by_id], bool), np.diff(self._starts))

    @cached_property
    def _sights(self) -> dict[frozenset[UUID], Sight]:
        return {}

    def sight(self, video_ids: frozenset[UUID]) -> Sight:
        """Most viewers see the same videos as many others, and at every mark."""
        if not (found := self._sights.get(video_ids)):
            if len(self._sights) >= _SIGHTS_KEPT:
                self._sights.clear()
            analyses = [each.analysis for each in self.videos if each.analysis.video_id in video_ids]
            ids, modes = " ".join(str(each.id) for each in analyses), {each.mode for each in analyses}
            found = self._sights[video_ids] = Sight(self.within(video_ids), ids, modes)
        return found

    def indices(self, rallies: Iterable[Rally]) -> list[int]:
        """Of those that are here."""
        found = []
        for video_id, row in rallies:
            if (held := self._by_id.get(video_id)) and (index := held[1].indices[row]) is not None:
                found.append(held[0] + index)
        return found

    def locate(self, index: int) -> tuple[Scored, int]:
        """The video, and the index within it."""
        at = bisect_right(self._starts, index) - 1
        return self.videos[at], index - self._starts[at]


class Snapshot:
    """Videos are loaded when first asked for, so that one match's page costs the same in any library."""

    def __init__(self, model: LiveModel, state: tuple[Any, ...], earlier: "Snapshot | None") -> None:
        self.model, self.state = model, state
        self.revisions = dict(_analyses().order_by("video__created").values_list("video", "revision"))
        known = dict(earlier._videos) if earlier and earlier.model is model else {}
        self._videos: dict[UUID, Scored | None] = {
            video_id: video
            for video_id, video in known.items()
            if video and video.analysis.revision == self.revisions.get(video_id)
        }
        self._lock = threading.Lock()

    def load(self, video_ids: Iterable[UUID]) -> None:
        """Ask for many at once, which is far quicker than one by one."""
        if lacking := [each for each in video_ids if each not in self._videos and each in self.revisions]:
            with self._lock:
                lacking = [each for each in lacking if each not in self._videos]
                self._videos.update(dict.fromkeys(lacking) | load_scored(self.model, lacking))

    def video(self, video_id: UUID) -> Scored | None:
        """None if it is not analysed, or is gone."""
        if video_id not in self._videos:
            self.load([video_id])
        return self._videos.get(video_id)

    @cached_property
    def stack(self) -> Stack:
        self.load(self.revisions)
        videos = [video for each in self.revisions if (video := self._videos[each])]
        return Stack(videos, Catalogue.of(video.assessment for video in videos))


_latest: Snapshot | None = None


def _analyses() -> QuerySet[Analysis]:
    """With no join, an index answers for the revisions, and no row with all its segments is read."""
    return Analysis.objects.exclude(video__in=Video.with_binned.filter(binned__isnull=False))


@prepared
def _revisions() -> QuerySet[Analysis, Any]:
    return _analyses().order_by("revision").values_list("revision")


def snapshot(model: LiveModel) -> Snapshot:
    """The same object for as long as no analysis is added, edited, replaced, binned or restored."""
    global _latest
    state, latest = _revisions(), _latest
    if latest is None or latest.model is not model or latest.state != state:
        latest = _latest = Snapshot(model, state, latest)
    return latest
