"""Running jobs in a child process, so that a file which crashes or hangs a decoder fails alone."""

import contextlib
import logging
import multiprocessing
import os
import shutil
import threading
import time
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from functools import cache

import psutil
from django.conf import settings
from django.utils.module_loading import import_string

from accounts import push
from library.jobs import logs, queue
from library.jobs.processes import become_child, become_idle_child
from library.models import Job, Video
from reelrank.errors import ReelrankError

logger = logging.getLogger(__name__)

_REPORT_EVERY_S = 0.4
_STALL_S = 600
_IDLE_S = 300  # the child is kept this long between jobs, since its libraries take seconds to load


class Runner:
    """Runs one queue's jobs, one at a time."""

    def __init__(self, queue_name: str) -> None:
        self._initializer = become_idle_child if queue_name == queue.IDLE else become_child
        self._busy = threading.Lock()
        self._stopping = threading.Event()
        self._child: tuple[ProcessPoolExecutor, psutil.Process] | None = None
        self._last_used = 0.0
        self._job: Job | None = None

    def run(self, job_id: int) -> None:
        with self._busy:
            if self._stopping.is_set() or not (job := queue.claim(job_id)):
                return
            self._job = job
            try:
                self._watch(job, self._pool().submit(execute, job))
            except BrokenExecutor:
                logger.warning("%s: its process has died", job)
                self._end_child()
                queue.put_back(job, counted=not self._stopping.is_set())
            except Exception:
                self._end_child()  # nobody renews its lease now, so the job will be given out again
                raise
            finally:
                self._job, self._last_used = None, time.monotonic()
            if job.video_id and not Video.with_binned.filter(pk=job.video_id).exists():
                # It was removed meanwhile, and the job may have written more since.
                shutil.rmtree(Video(id=job.video_id).folder, ignore_errors=True)

    def tend(self) -> None:
        """Renew the running job's lease, or give an idle child's memory back."""
        if job := self._job:
            queue.renew(job)
        elif self._busy.acquire(blocking=False):
            if time.monotonic() - self._last_used > _IDLE_S:
                self._end_child()
            self._busy.release()

    def stop(self) -> None:
        self._stopping.set()
        with self._busy:
            self._end_child()

    def _watch(self, job: Job, work: Future[None]) -> None:
        last_seen, moved_at = None, time.monotonic()
        while not wait([work], 0.25).done:
            seen, now = queue.held(job).values_list("stage", "share").first(), time.monotonic()
            if seen != last_seen or queue.must_give_way(job):
                last_seen, moved_at = seen, now
            if seen is None:
                # Either it has just finished and is tidying up, or it was withdrawn.
                if not wait([work], 1).done:
                    self._end_child()
                return
            if self._stopping.is_set():
                self._end_child()
                queue.put_back(job, counted=False)
                return
            if now - moved_at > _STALL_S:
                self._end_child()
                queue.fail(job, f"The work made no progress for {_STALL_S // 60} minutes and was stopped.")
                return
        work.result()

    def _pool(self) -> ProcessPoolExecutor:
        if self._child is None:
            pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), self._initializer)
            self._child = pool, psutil.Process(pool.submit(os.getpid).result())
        return self._child[0]

    def _end_child(self) -> None:
        if self._child:
            (pool, process), self._child = self._child, None
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
            pool.shutdown()


@cache
def runner(queue_name: str) -> Runner:
    return Runner(queue_name)


def _give_way(job: Job, share: float) -> None:
    while queue.must_give_way(job):
        queue.report(job, "Paused for other work", share)
        time.sleep(1)


def execute(job: Job) -> None:
    """Do a claimed job, here and now."""
    with logs.naming(job):
        push.reconnecting(_execute, job)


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
    except ReelrankError as error:
        logger.info("failed: %s", error)
        queue.fail(job, str(error))
    except Exception as error:
        logger.exception("failed")
        cause = getattr(error, "strerror", None) or type(error).__name__
        queue.fail(job, f"Something went wrong on the server ({cause}). Its log has the details.")
    else:
        logger.log(level, "took %.1f s", time.monotonic() - began)
