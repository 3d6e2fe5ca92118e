"""A viewer's taste, computed from their log. Nothing learned is stored, so nothing can go stale."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import Self
from uuid import UUID

from accounts.models import User
from feedback.log import Sheet, last_reset_id
from feedback.models import Entry
from library.models import Analysis
from ranking.live_model import LiveModel
from reelrank.models.ranker import Assessment
from reelrank.taste.taste import METHOD, Taste


@dataclass(frozen=True)
class PastRound:
    video_id: UUID
    ended: datetime
    shown: int
    satisfied: int
    ra: float | None
    converged: bool
    weights: dict[str, float] | None


@dataclass(frozen=True)
class Profile:
    taste: Taste
    rounds: tuple[PastRound, ...]


def profile_of(user: User, model: LiveModel) -> Profile:
    """With the weights after each round, which costs `bayes` one fit per round."""
    with _replay_of(user, model, with_path=True).caught_up() as replay:
        return replay.profile


def profile_on(user: User, model: LiveModel, analysis: Analysis) -> tuple[Profile, Sheet, Assessment]:
    """The profile without its path, and how the log and the model bear on one video."""
    with _replay_of(user, model, with_path=False).caught_up() as replay:
        if analysis.id in replay.analysis_ids:
            sheet, assessment = replay.videos[analysis.video_id]
            return replay.profile, deepcopy(sheet), assessment
        profile = replay.profile
    return profile, Sheet(analysis.spans_s), model.assess(analysis)


def _replay_of(user: User, model: LiveModel, *, with_path: bool) -> "_Replay":
    turns = Entry.objects.filter(user=user, kind__in=[Entry.Kind.SETTINGS, Entry.Kind.RESET]).order_by()
    return _replay(user.pk, model, frozenset(turns.values_list("client_id", flat=True)), with_path)


class _Replay:
    """A reading of the log under one model, which goes on from where it stopped."""

    _read_to: int
    profile: Profile
    analysis_ids: list[UUID]
    videos: dict[UUID, tuple[Sheet, Assessment]]

    def __init__(self, user_id: int, model: LiveModel, with_path: bool) -> None:
        self._user_id, self._model, self._with_path = user_id, model, with_path
        self._lock = threading.Lock()
        self._rewind()

    @contextmanager
    def caught_up(self) -> Iterator[Self]:
        with self._lock:
            # A video that was removed or analysed again changes what its entries meant.
            if Analysis.objects.filter(pk__in=self.analysis_ids).count() < len(self.analysis_ids):
                self._rewind()
            for entry in list(Entry.objects.filter(user=self._user_id, id__gt=self._read_to)):
                self._read(entry)
                self._read_to = entry.id
            yield self

    def _rewind(self) -> None:
        self._read_to = last_reset_id(self._user_id)
        self.analysis_ids, self.videos = [], {}
        # The method applies to the whole log; M, conf and thres only to the rounds that follow them.
        changes = list(Entry.objects.filter(user=self._user_id, kind=Entry.Kind.SETTINGS))
        method = [METHOD, *(change.value["method"] for change in changes if "method" in change.value)][-1]
        self.profile = Profile(Taste(self._model.ranker, method), ())
        for change in changes:
            if change.id < self._read_to:  # settings outlast a reset
                self._read(change)

    def _open(self, video_id: UUID) -> tuple[Sheet, Assessment] | None:
        if video_id not in self.videos and (analysis := Analysis.objects.filter(video=video_id).first()):
            self.videos[video_id] = Sheet(analysis.spans_s), self._model.assess(analysis)
            self.analysis_ids.append(analysis.id)
        return self.videos.get(video_id)

    def _read(self, entry: Entry) -> None:
        """Other threads may be using the last profile, so a change makes a new one."""
        if entry.kind == Entry.Kind.SETTINGS:
            taste = self.profile.taste.copy()
            for name in entry.value.keys() - {"method"}:
                setattr(taste, name, entry.value[name])
            self.profile = replace(self.profile, taste=taste)
        elif entry.video_id and (opened := self._open(entry.video_id)):
            sheet, assessment = opened
            if entry.kind == Entry.Kind.ROUND:
                self._end_round(entry, entry.video_id, sheet, assessment)
            sheet.read(entry)

    def _end_round(self, entry: Entry, video_id: UUID, sheet: Sheet, assessment: Assessment) -> None:
        shown = sheet.rows(entry.value["passing"])
        # A mark from an earlier round still counts while its rally is on the list.
        listed = {*shown, *sheet.rows(entry.value["next_best"])}
        marks = {
            row: mark
            for row, mark in sheet.marks.items()
            if row in sheet.marked or (row in listed and mark is not None)
        }
        taste = self.profile.taste.copy()
        result = taste.update(assessment, marks, played=sheet.played, shown=shown)
        ended = PastRound(
            video_id=video_id,
            ended=entry.created,
            shown=len(shown),
            satisfied=sum(bool(marks.get(row)) for row in shown),
            ra=result.ra,
            converged=result.converged,
            weights=taste.weights if self._with_path else None,
        )
        self.profile = Profile(taste, (*self.profile.rounds, ended))


@lru_cache(maxsize=256)
def _replay(user_id: int, model: LiveModel, turns: frozenset[UUID], with_path: bool) -> _Replay:
    """New settings or a reset add to `turns`, and the log is then read from its start."""
    return _Replay(user_id, model, with_path)
