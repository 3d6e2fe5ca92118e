"""A viewer's taste, computed from their log. Nothing learned is stored, so nothing can go stale."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache, reduce
from itertools import compress, count
from typing import Any, Self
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
        profile, video = replay.profile, replay.videos.get(analysis.video_id)
        if video and video.revision == analysis.revision:
            return profile, deepcopy(video.sheet), video.assessment
        # An edit may have come since the caller read the analysis. It moves no row, so the marks hold.
        marked = video and video.analysis_id == analysis.id and deepcopy(video.sheet)
    return profile, marked or Sheet(analysis.spans_s), model.assess(analysis)


def _replay_of(user: User, model: LiveModel, *, with_path: bool) -> "_Replay":
    turns = Entry.objects.filter(user=user, kind__in=[Entry.Kind.SETTINGS, Entry.Kind.RESET]).order_by()
    return _replay(user.pk, model, frozenset(turns.values_list("client_id", flat=True)), with_path)


@dataclass(frozen=True)
class _Video:
    analysis_id: UUID
    revision: UUID
    sheet: Sheet
    assessment: Assessment
    places: dict[int, int]
    """Where each row that is kept stands in the assessment."""


@dataclass(frozen=True)
class _Round:
    """What a viewer said in one round, of every rally whether it is left out or not."""

    video_id: UUID
    ended: datetime
    marks: dict[int, bool | None]
    played: set[int]
    shown: list[int]


class _Replay:
    """A reading of the log under one model, which goes on from where it stopped."""

    _read_to: int
    _start: Profile
    _steps: list[_Round | dict[str, Any]]
    """The rounds and the changes of settings so far. After an edit they are taken again, unread."""

    _resume: tuple[int, Profile]
    """A number of steps and the profile after them, kept just before the video that is likely edited next."""

    profile: Profile
    videos: dict[UUID, _Video]

    def __init__(self, user_id: int, model: LiveModel, with_path: bool) -> None:
        self._user_id, self._model, self._with_path = user_id, model, with_path
        self._lock = threading.Lock()
        self._rewind()

    @contextmanager
    def caught_up(self) -> Iterator[Self]:
        with self._lock:
            self._follow_changes()
            for entry in list(Entry.objects.filter(user=self._user_id, id__gt=self._read_to)):
                self._read(entry)
                self._read_to = entry.id
            yield self

    def _follow_changes(self) -> None:
        """A video that was edited, removed or analysed again changes what its entries meant."""
        known = {video.revision: video for video in self.videos.values()}
        unchanged = Analysis.objects.filter(revision__in=known)
        if unchanged.count() == len(known):
            return
        changed = known.keys() - set(unchanged.values_list("revision", flat=True))
        edited = list(Analysis.objects.filter(pk__in=[known[each].analysis_id for each in changed]))
        if not edited or len(edited) < len(changed):
            self._rewind()
            return
        self.videos |= {
            each.video_id: self._assessed(each, self.videos[each.video_id].sheet) for each in edited
        }
        self._take_again(min(self._first_round(each.video_id) for each in edited))

    def _first_round(self, video_id: UUID) -> int:
        """Its place among the steps, or their number if the video has had none."""
        on_it = (isinstance(step, _Round) and step.video_id == video_id for step in self._steps)
        return next(compress(count(), on_it), len(self._steps))

    def _take_again(self, first: int) -> None:
        if first < len(self._steps):
            taken, profile = self._resume if self._resume[0] <= first else (0, self._start)
            self._resume = first, reduce(self._after, self._steps[taken:first], profile)
            self.profile = reduce(self._after, self._steps[first:], self._resume[1])

    def _rewind(self) -> None:
        self._read_to = last_reset_id(self._user_id)
        self.videos, self._steps = {}, []
        # The method applies to the whole log; M, conf and thres only to the rounds that follow them.
        changes = list(Entry.objects.filter(user=self._user_id, kind=Entry.Kind.SETTINGS))
        method = [METHOD, *(change.value["method"] for change in changes if "method" in change.value)][-1]
        self.profile = self._start = Profile(Taste(self._model.ranker, method), ())
        self._resume = 0, self._start
        for change in changes:
            if change.id < self._read_to:  # settings outlast a reset
                self._read(change)

    def _open(self, video_id: UUID) -> _Video | None:
        if video_id not in self.videos and (analysis := Analysis.objects.filter(video=video_id).first()):
            self.videos[video_id] = self._assessed(analysis, Sheet(analysis.spans_s))
        return self.videos.get(video_id)

    def _assessed(self, analysis: Analysis, sheet: Sheet) -> _Video:
        places = {row: place for place, row in enumerate(analysis.kept)}
        return _Video(analysis.id, analysis.revision, sheet, self._model.assess(analysis), places)

    def _read(self, entry: Entry) -> None:
        if entry.kind == Entry.Kind.SETTINGS:
            self._take(entry.value)
        elif entry.video_id and (video := self._open(entry.video_id)):
            if entry.kind == Entry.Kind.ROUND:
                if not video.sheet.rounds:
                    self._resume = len(self._steps), self.profile
                self._take(_round(entry, entry.video_id, video.sheet))
            video.sheet.read(entry)

    def _take(self, step: _Round | dict[str, Any]) -> None:
        self.profile = self._after(self.profile, step)
        self._steps.append(step)

    def _after(self, profile: Profile, step: _Round | dict[str, Any]) -> Profile:
        """Other threads may be using the last profile, so a step makes a new one."""
        taste = profile.taste.copy()
        if not isinstance(step, _Round):
            for name in step.keys() - {"method"}:
                setattr(taste, name, step[name])
            return replace(profile, taste=taste)
        video = self.videos[step.video_id]
        marks = {video.places[row]: mark for row, mark in step.marks.items() if row in video.places}
        played, shown = (
            [video.places[row] for row in rows if row in video.places] for rows in (step.played, step.shown)
        )
        result = taste.update(video.assessment, marks, played=played, shown=shown)
        ended = PastRound(
            video_id=step.video_id,
            ended=step.ended,
            shown=len(shown),
            satisfied=sum(bool(marks.get(row)) for row in shown),
            ra=result.ra,
            converged=result.converged,
            weights=taste.weights if self._with_path else None,
        )
        return Profile(taste, (*profile.rounds, ended))


def _round(entry: Entry, video_id: UUID, sheet: Sheet) -> _Round:
    shown = sheet.rows(entry.value["passing"])
    # A mark from an earlier round still counts while its rally is on the list.
    listed = {*shown, *sheet.rows(entry.value["next_best"])}
    marks = {
        row: mark
        for row, mark in sheet.marks.items()
        if row in sheet.marked or (row in listed and mark is not None)
    }
    return _Round(video_id, entry.created, marks, set(sheet.played), shown)


@lru_cache(maxsize=256)
def _replay(user_id: int, model: LiveModel, turns: frozenset[UUID], with_path: bool) -> _Replay:
    """New settings or a reset add to `turns`, and the log is then read from its start."""
    return _Replay(user_id, model, with_path)
