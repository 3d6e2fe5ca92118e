"""Keeps each profile's history up to date. Nothing learned is stored, so nothing can go stale."""

import threading
from datetime import datetime
from functools import lru_cache
from itertools import pairwise
from typing import Any
from uuid import UUID

from feedback import log
from feedback.history import OF_A_PROFILE, History
from feedback.lines import named_in, videos_of
from feedback.log import Line
from feedback.models import Entry, Profile
from feedback.sessions import Settings
from ranking.live_model import LiveModel
from ranking.scored import Scored
from ranking.snapshot import Snapshot, snapshot

_STRIDE = 16  # lines from one checkpoint to the next, near the end of the log


def history_of(profile: Profile, model: LiveModel) -> History:
    """With the weights after each round, which costs `bayes` one fit per round."""
    return _replay(profile.pk, profile.created, with_weights=True).caught_up(snapshot(model))


def history_in(profile: Profile, library: Snapshot) -> History:
    """Without those weights. Its rows are those of this snapshot."""
    return _replay(profile.pk, profile.created, with_weights=False).caught_up(library)


class _Replay:
    """A reading of one log. An undo or an edit takes it back to just before the first line that changed."""

    def __init__(self, profile_id: UUID, with_weights: bool) -> None:
        self._profile_id, self._with_weights = profile_id, with_weights
        self._lock = threading.Lock()
        self._lines: list[Line] = []
        self._standing: list[Line] = []
        self._start: tuple[LiveModel, Settings] | None = None
        self._checkpoints: dict[int, History] = {}
        """The history after so many of the standing lines."""

        self._videos: dict[UUID, tuple[int, Scored | None]] = {}
        """The first line on each video, and the video as it was read."""

    def caught_up(self, library: Snapshot) -> History:
        with self._lock:
            # At once, since the lines are taken even if a later step fails.
            self._go_back_to(self._take_new_lines())
            library.load(self._videos)
            for video_id, (first, video) in self._videos.items():
                if library.video(video_id) is not video:
                    self._go_back_to(first)
            if self._start != (start := (library.model, self._whole_log_settings())):
                self._start = start
                self._checkpoints = {0: History(library.model, start[1], self._with_weights)}
            return self._read_on(library)

    def _go_back_to(self, valid: int) -> None:
        self._checkpoints = {read: each for read, each in self._checkpoints.items() if read <= valid}

    def _take_new_lines(self) -> int:
        """Returns how many of the standing lines are as they were."""
        before = self._standing
        new = log.lines_after(self._profile_id, self._lines[-1].id if self._lines else 0)
        self._lines += new
        if not any(line.kind == Entry.Kind.UNDO for line in new):
            self._standing = before + new
            return len(before)
        self._standing = log.standing(self._lines)
        differing = (
            at for at, (old, now) in enumerate(zip(before, self._standing, strict=False)) if old is not now
        )
        return next(differing, min(len(before), len(self._standing)))

    def _whole_log_settings(self) -> Settings:
        """The latest method and time of re-ranking. Every round's weights are given by that method."""
        chosen: dict[str, Any] = {}
        kind = Entry.Kind.SETTINGS.value
        for line in self._standing:
            if line.kind == kind:
                chosen |= named_in(line, OF_A_PROFILE)
        return Settings(**chosen)

    def _read_on(self, library: Snapshot) -> History:
        done, total = max(self._checkpoints), len(self._standing)
        self._videos = {video_id: used for video_id, used in self._videos.items() if used[0] < done}
        if done == total:
            return self._checkpoints[done]
        firsts: dict[UUID, int] = {}
        for at in range(done, total):
            for video_id in videos_of(self._standing[at]):
                firsts.setdefault(video_id, at)
        library.load(firsts)
        self._videos = {each: (at, library.video(each)) for each, at in firsts.items()} | self._videos

        history = self._checkpoints[done].copy()
        stops = [read for read in range(done + 1, total) if _worth_keeping(read, total)]
        for start, stop in pairwise([done, *stops, total]):
            history.read(self._standing[start:stop], library)
            if stop < total:
                self._checkpoints[stop] = history.copy()
        kept = {read: each for read, each in self._checkpoints.items() if _worth_keeping(read, total)}
        self._checkpoints = kept | {total: history}
        return history


def _worth_keeping(read: int, total: int) -> bool:
    """Checkpoints thin out with age, so going back costs in proportion to how far, and memory stays small."""
    return read == 0 or (read % _STRIDE == 0 and total - read <= 2 * (read & -read))


@lru_cache(maxsize=256)
def _replay(profile_id: UUID, created: datetime, *, with_weights: bool) -> _Replay:
    """Clients make the ids, so a deleted profile's may come again."""
    return _Replay(profile_id, with_weights)
