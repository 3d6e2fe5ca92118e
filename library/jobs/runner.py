"""Running jobs in a child process, so that a file which crashes or hangs a decoder fails alone."""

import errno
import logging
import os
import threading
import time
from functools import cache

from django.conf import settings
from django.utils.module_loading import import_string

from accounts import outages, push
from library.jobs import logs, queue
from library.jobs.processes import Child, Died, Niceness
from library.jobs.stalling import Pulse
from library.models import Job, Video
from library.models.jobs import Leftover
from reelrank.errors import ReelrankError

logger = logging.getLogger(__name__)

_REPORT_EVERY_S = 0.4
_IDLE_S = 300  # a child is kept this long between jobs, since its libraries take seconds to load
_HEAVY_QUEUES, _TRAININGS = ("long", "render"), ("train", "study")


class Runner:
    """Runs one queue's jobs, one at a time."""

    def __init__(self) -> None:
        self._busy = threading.Lock()
        self._stopping = threading.Event()
        self._children: dict[Niceness, tuple[Child, float]] = {}
        """Those at rest, each with when it was last used. A process cannot raise its priority again."""
        self._job: Job | None = None

    def run(self, job_id: int) -> None:
        with self._busy:
            if self._stopping.is_set() or not (job := queue.claim(job_id)):
                return
            self._job = job
            try:
                self._run(job)
            except Died as death:
                logger.warning("%s: its process %s", job, death)
                if self._stopping.is_set():
                    queue.put_back(job)
                else:
                    queue.cut_short(job, crashed=death.crashed)
            finally:
                self._job = None  # if it is still held, its lease now runs out and it is given out again
            if job.video_id and not Video.with_binned.filter(pk=job.video_id).exists():
                # It was removed meanwhile, and the job may have written more since.
                Leftover.objects.create(folder=job.video_id)

    def tend(self) -> None:
        """Renew the running job's lease, or give an idle child's memory back."""
        if job := self._job:
            queue.renew(job)
        elif self._busy.acquire(blocking=False):
            self._end_children(unused_for_s=_IDLE_S)
            self._busy.release()

    def stop(self) -> None:
        self._stopping.set()
        with self._busy:
            self._end_children(unused_for_s=0)

    def _run(self, job: Job) -> None:
        niceness, answered = _niceness(job.kind), False
        child, _ = self._children.pop(niceness, (None, 0))
        if not (child and child.alive):
            child = Child(f"{__name__}.execute", niceness)
        try:
            child.give(job)
            answered = self._watch(job, child)
        finally:
            if answered:
                self._children[niceness] = child, time.monotonic()
            else:
                child.end()

    def _watch(self, job: Job, child: Child) -> bool:
        """Whether the child has come to the job's end."""
        pulse, hungry = Pulse(job.kind), False
        while not child.done(0.25):
            if (seen := queue.held(job).values_list("stage", "share").first()) is None:
                return child.done(1)  # either it has just finished and is tidying up, or it was withdrawn
            if self._stopping.is_set():
                queue.put_back(job)
                return False
            if not hungry and (hungry := child.is_hungry()):
                queue.held(job).update(hungry=True)  # now, since the worker may go down with it
            if cause := pulse.stall(seen, child.bytes_read(), paused=queue.must_give_way(job)):
                queue.fail(job, cause)
                return False
        return True

    def _end_children(self, unused_for_s: float) -> None:
        for niceness, (child, used) in list(self._children.items()):
            if time.monotonic() - used >= unused_for_s:
                child.end()
                del self._children[niceness]


@cache
def runner(queue_name: str) -> Runner:
    return Runner()


def _niceness(kind: str) -> Niceness:
    """Pages, playback and the short jobs come first, since someone is looking at them."""
    queue_name = settings.JOBS[kind][1]
    if queue_name == queue.IDLE:
        return Niceness.IDLE
    lower = queue_name in (*_HEAVY_QUEUES, queue.FOLDERS) or kind in _TRAININGS
    return Niceness.BELOW_NORMAL if lower else Niceness.NORMAL


def _give_way(job: Job, share: float) -> None:
    """To other jobs, and on a full disk to what people enter."""
    if settings.JOBS[job.kind][1] in _HEAVY_QUEUES and outages.is_full():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    while queue.must_give_way(job):
        queue.report(job, "Paused for other work", share)
        time.sleep(1)


def execute(job: Job) -> None:
    """Do a claimed job, here and now."""
    with logs.naming(job):
        try:
            push.reconnecting(_execute, job)
        except Exception as error:
            if not (outage := outages.of(error)):
                raise
            logger.warning("%s It is given out again once its lease has run out.", outage.cause)


def _execute(job: Job) -> None:
    reported = ("", 0.0)

    def progress(stage: str, share: float) -> None:
        nonlocal reported
        if stage != reported[0] or time.monotonic() - reported[1] > _REPORT_EVERY_S:
            _give_way(job, share)
            queue.report(job, stage, share)
            reported = stage, time.monotonic()

    began = time.monotonic()
    level = logging.DEBUG if settings.JOBS[job.kind][1] == queue.FOLDERS else logging.INFO
    logger.log(level, "attempt %d, on %s", job.attempts, job.video_id or job.subject or "the library")
    try:
        _give_way(job, 0)
        import_string(settings.JOBS[job.kind][0])(job, progress)
    except (queue.JobWithdrawn, Video.DoesNotExist):
        logger.info("withdrawn")
    except Exception as error:  # noqa: BLE001  it is logged there
        _settle(job, error)
    else:
        logger.log(level, "took %.1f s", time.monotonic() - began)


def _settle(job: Job, error: Exception) -> None:
    if (outage := outages.of(error)) is outages.FULL:
        logger.warning("waits for room on the disk")
        outages.keep_reserve()
        queue.put_back(job, for_room=True)
    elif outage:
        logger.warning("interrupted: %s", error)
        queue.cut_short(job)
    elif isinstance(error, ReelrankError):
        logger.info("failed: %s", error)
        queue.fail(job, str(error))
    else:
        logger.error("failed", exc_info=error)
        cause = getattr(error, "strerror", None) or type(error).__name__
        queue.fail(job, f"Something went wrong on the server ({cause}). Its log has the details.")
