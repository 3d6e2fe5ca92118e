"""Feedback sessions and their rounds, as the log gives them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple, Self
from uuid import UUID

from django.urls import reverse

from feedback.models import Entry
from ranking.snapshot import Rally
from reelrank.taste.rounds import has_converged
from reelrank.taste.taste import CONF, METHOD, THRES, M

RERANKS = ("mark", "round")


class Place(NamedTuple):
    """What a session runs on. Each place has one session that is open."""

    scope: str
    video_id: UUID | None = None

    @property
    def url(self) -> str:
        if self.video_id:
            return reverse("match", args=[self.video_id])
        return reverse("home" if self.scope == Entry.Scope.LIBRARY else "taste_test")

    @property
    def entries_url(self) -> str:
        """Followed by `marks/`, `rounds/` and so on."""
        route = [self.video_id] if self.video_id else []
        return reverse(f"{self.scope}_marks", args=route).removesuffix("marks/")


LIBRARY, TEST = Place(Entry.Scope.LIBRARY.value), Place(Entry.Scope.TEST.value)


def on_match(video_id: UUID) -> Place:
    return Place(Entry.Scope.MATCH.value, video_id)


@lru_cache(maxsize=4096)
def rally_url(video_id: UUID, start_s: float) -> str:
    """Its match's page, at that moment. Rounded up, so that it never falls in the segment before."""
    return f"{on_match(video_id).url}#t={math.ceil(round(start_s * 100, 6)) / 100:.10g}"


class Settings(NamedTuple):
    """The first two hold for a whole profile, and the rest for a session."""

    method: str = METHOD
    rerank: str = RERANKS[0]
    m: int = M
    conf: float = CONF
    thres: float = THRES

    @property
    def at_once(self) -> bool:
        """Whether a mark moves the list before its round ends."""
        return self.method == "bayes" and self.rerank == "mark"


class Mark(NamedTuple):
    satisfying: bool | None
    id: UUID


@dataclass(frozen=True)
class PastRound:
    id: UUID
    place: Place
    session: int
    number: int
    ended: datetime
    settings: Settings
    listed: tuple[Rally, ...]
    """Best first: those that RA is measured on, and then the rest."""

    marks: Mapping[Rally, Mark]
    """Those made in the round, and earlier ones on its list."""

    entries: tuple[UUID, ...]
    """Its own marks and plays, which go when it is undone."""

    shown: int
    """With the rallies of videos that were removed since, which `listed` lacks."""

    satisfied: int
    ra: float | None
    converged: bool
    weights: dict[str, float] | None


@dataclass
class Session:
    """Changed only by the history that is reading its lines."""

    place: Place
    settings: Settings
    number: int = 1
    rounds: tuple[PastRound, ...] = ()
    used: datetime | None = None

    # Of the round that is open:
    entries: list[UUID] = field(default_factory=list)
    seen: dict[Rally, bool] = field(default_factory=dict)
    """The rallies played or marked, the latest last, and whether each was played."""

    marked: set[Rally] = field(default_factory=set)
    last_mark: UUID | None = None

    def copy(self) -> Self:
        return replace(self, entries=self.entries.copy(), seen=self.seen.copy(), marked=self.marked.copy())

    def settles_at(self, ra: float | None) -> bool:
        """Whether a round with this RA would have moved it by `thres` or less."""
        return has_converged(self.rounds[-1].ra if self.rounds else None, ra, self.settings.thres)

    @property
    def converged(self) -> bool:
        """An RA that stays at nothing is no reason to stop."""
        return bool(self.rounds and self.rounds[-1].converged and self.rounds[-1].satisfied)
