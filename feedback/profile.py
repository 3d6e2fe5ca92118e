"""A viewer's taste, computed from their log. Nothing learned is stored, so nothing can go stale."""

import threading
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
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


def profile_of(user: User, model: LiveModel, *, with_path: bool = False) -> Profile:
    """`with_path` adds the weights after each round, which costs `bayes` one fit per round."""
    turning_points = Entry.objects.filter(user=user, kind__in=[Entry.Kind.SETTINGS, Entry.Kind.RESET])
    last_turn = turning_points.values_list("client_id", flat=True).last()
    return _replay(user.pk, model, last_turn, with_path).catch_up()


class _Replay:
    """A reading of the log under one model, which goes on from where it stopped."""

    _read_to: int
    _profile: Profile
    _analysis_ids: list[UUID]
    _videos: dict[UUID, tuple[Sheet, Assessment]]

    def __init__(self, user_id: int, model: LiveModel, with_path: bool) -> None:
        self._user_id, self._model, self._with_path = user_id, model, with_path
        self._lock = threading.Lock()
        self._rewind()

    def catch_up(self) -> Profile:
        with self._lock:
            # A video that was removed or analysed again changes what its entries meant.
            if Analysis.objects.filter(pk__in=self._analysis_ids).count() < len(self._analysis_ids):
                self._rewind()
            for entry in list(Entry.objects.filter(user=self._user_id, id__gt=self._read_to)):
                self._read(entry)
                self._read_to = entry.id
            return self._profile

    def _rewind(self) -> None:
        self._read_to = last_reset_id(self._user_id)
        self._analysis_ids, self._videos = [], {}
        # The method applies to the whole log; M, conf and thres only to the rounds that follow them.
        changes = list(Entry.objects.filter(user=self._user_id, kind=Entry.Kind.SETTINGS))
        method = [METHOD, *(change.value["method"] for change in changes if "method" in change.value)][-1]
        self._profile = Profile(Taste(self._model.ranker, method), ())
        for change in changes:
            if change.id < self._read_to:  # settings outlast a reset
                self._read(change)

    def _open(self, video_id: UUID) -> tuple[Sheet, Assessment] | None:
        if video_id not in self._videos and (analysis := Analysis.objects.filter(video=video_id).first()):
            self._videos[video_id] = Sheet(analysis.spans_s), self._model.assess(analysis)
            self._analysis_ids.append(analysis.id)
        return self._videos.get(video_id)

    def _read(self, entry: Entry) -> None:
        """Other threads may be using the last profile, so a change makes a new one."""
        if entry.kind == Entry.Kind.SETTINGS:
            taste = self._profile.taste.copy()
            for name in entry.value.keys() - {"method"}:
                setattr(taste, name, entry.value[name])
            self._profile = replace(self._profile, taste=taste)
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
        taste = self._profile.taste.copy()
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
        self._profile = Profile(taste, (*self._profile.rounds, ended))


@lru_cache(maxsize=256)
def _replay(user_id: int, model: LiveModel, last_turn: UUID | None, with_path: bool) -> _Replay:
    """New settings or a reset change `last_turn`, and the log is then read from its start."""
    return _Replay(user_id, model, with_path)
