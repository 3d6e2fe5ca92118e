"""Making pieces, in a worker's child process."""

import json
import time
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing
from dataclasses import asdict
from uuid import UUID

from accounts import outages
from library import footage
from library.jobs import queue
from library.models import Analysis, Job
from library.streaming import cache, wishes
from library.streaming.streams import LIGHT, PLAN, Stream
from reelrank.media.pieces import pieces, plan_for
from reelrank.records import Progress

AHEAD = 4
"""How many pieces are made beyond the one that a viewer has asked for."""

NO_ROOM = "This video has to be converted, and the server's disk is full."

_CHECK_EVERY_S = 0.1


class _Overtaken(Exception):
    """A viewer waits for another piece, and nobody waits for this one."""


def convert(job: Job, progress: Progress) -> None:
    video_id, version, part = job.subject.split("/")
    if analysis := Analysis.objects.filter(video=UUID(video_id)).defer("segments").first():
        try:
            maker = Maker(job, progress, analysis, version)
            if part != PLAN:
                maker.make(range(int(part), int(part) + 1 + AHEAD))
        except OSError as error:
            # Other jobs wait for room. This one has a viewer to tell, who asks again.
            if outages.of(error) is not outages.FULL:
                raise
            queue.fail(job, NO_ROOM)
            return
    queue.finish(job)


class Maker:
    """Makes one stream's pieces for one job. The stream's plan is there once it is built."""

    def __init__(self, job: Job, progress: Progress, analysis: Analysis, version: str) -> None:
        self._job, self._progress, self._stream = job, progress, Stream.of(analysis, version)
        self._source = footage.analysed(analysis)
        self._number, self._checked_at = 0, 0.0
        if (plan := self._stream.plan()) is None:
            plan = plan_for(self._source, light=version == LIGHT)
            cache.store(self._stream.path(PLAN), json.dumps(asdict(plan)).encode())
        self.plan = plan

    def make(self, numbers: Iterable[int]) -> bool:
        """Those of these pieces that are missing. False if it gave way to a viewer before the end."""
        try:
            with ExitStack() as opened:
                self._make(deque(numbers), opened)
        except _Overtaken:
            return False
        return True

    def _make(self, due: deque[int], opened: ExitStack) -> None:
        run: Generator[bytes, None, None] | None = None
        while due:
            number = due.popleft()
            if number >= len(self.plan) or self._stream.path(number).exists():
                continue
            follows, self._number = number == self._number + 1, number
            self._check()
            if run is None or not follows:
                opened.close()
                run = opened.enter_context(closing(pieces(self._source, self.plan, number, self._each_frame)))
            cache.store(self._stream.path(number), next(run))
            self._progress("Preparing playback", (number + 1) / len(self.plan))
            # A viewer has caught up with this job, which so stays ahead of them with its decoder open.
            if wishes.waiting().filter(subject=self._stream.subject(number)).delete()[0]:
                due.extendleft(range(number + AHEAD, number, -1))

    def _each_frame(self) -> None:
        if time.monotonic() - self._checked_at > _CHECK_EVERY_S:
            self._check()

    def _check(self) -> None:
        self._checked_at = time.monotonic()
        if (own := queue.held(self._job).values_list("subject", flat=True).first()) is None:
            raise queue.JobWithdrawn
        awaited = list(wishes.waiting().values_list("subject", flat=True))
        if awaited and self._stream.subject(self._number) not in (own, *awaited):
            raise _Overtaken
