"""Asking a worker for pieces, and waiting for them. Each part that a viewer waits for is one job."""

import asyncio
import time
from datetime import timedelta
from uuid import UUID

from asgiref.sync import sync_to_async
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from library.jobs import queue
from library.models import Analysis, Job
from library.playback import whole_file
from library.streaming import streams
from library.streaming.streams import Stream

AWAITED, BEST_FIRST = "play", "convert"
"""The kinds of job. The second gives way to the first."""

NO_WORKER = "This video has to be converted, and no worker is running. An admin can start one."
WORKER_WITHIN_S = 10.0

_LOOK_EVERY_S, _ASK_EVERY_S = 0.02, 0.5
_NO_WORKER_HOLDS = timedelta(seconds=5)


def prepare(analysis: Analysis) -> None:
    """Have the best rallies of a new analysis converted before anyone asks, if they need it."""
    transaction.on_commit(lambda: streams.forget_other_footage(analysis))
    if not whole_file(analysis):
        queue.add(BEST_FIRST, subject=str(analysis.video_id))


def problem(video_id: UUID) -> str:
    """Why a piece of this video has just failed, if one has."""
    failed = _just_failed().filter(subject__startswith=f"{video_id}/")
    return failed.order_by("id").values_list("error", flat=True).last() or ""


def ask(stream: Stream, part: int | str) -> str:
    """Have the part made. If that has just failed, it is not tried again yet, and the cause is returned."""
    subject = stream.subject(part)
    if failed := _just_failed().filter(subject=subject).first():
        return failed.error
    if not _jobs().filter(subject=subject).exclude(state=Job.State.FAILED).exists():
        _jobs().filter(state=Job.State.FAILED).exclude(lease_until__gt=timezone.now()).delete()
        queue.add(AWAITED, subject=subject)
    return ""


async def arrives(stream: Stream, part: int | str) -> bool:
    """Wait for a part that was asked for. If it does not come, `problem` says why."""
    path = stream.path(part)
    asked_at = attended_at = time.monotonic()
    try:
        while not path.exists():
            await asyncio.sleep(_LOOK_EVERY_S)
            if time.monotonic() - asked_at < _ASK_EVERY_S or path.exists():
                continue
            asked_at = time.monotonic()
            # Asked again, since another viewer who waited for the same part may have withdrawn it.
            if await sync_to_async(ask)(stream, part):
                return False
            if await sync_to_async(_attended)():
                attended_at = asked_at
            elif asked_at - attended_at > WORKER_WITHIN_S:
                await sync_to_async(_give_up)(stream.subject(part))
                return False
    except asyncio.CancelledError:
        await sync_to_async(_withdraw)(stream, part)
        raise
    return True


def waiting() -> QuerySet[Job]:
    return _jobs().filter(state=Job.State.QUEUED)


def _jobs() -> QuerySet[Job]:
    return Job.objects.filter(kind=AWAITED)


def _just_failed() -> QuerySet[Job]:
    return _jobs().filter(state=Job.State.FAILED, lease_until__gt=timezone.now())


def _attended() -> bool:
    running = Job.objects.filter(state=Job.State.RUNNING, lease_until__gt=timezone.now())
    return running.filter(kind__in=[AWAITED, BEST_FIRST]).exists()


def _give_up(subject: str) -> None:
    until = timezone.now() + _NO_WORKER_HOLDS
    _jobs().filter(subject=subject).update(state=Job.State.FAILED, error=NO_WORKER, lease_until=until)


def _withdraw(stream: Stream, part: int | str) -> None:
    """The viewer has gone elsewhere. A job under way goes on, but now gives way to any other."""
    jobs = _jobs().filter(subject=stream.subject(part))
    jobs.filter(state=Job.State.QUEUED).delete()
    jobs.filter(state=Job.State.RUNNING).update(subject=stream.subject(streams.PLAN))
