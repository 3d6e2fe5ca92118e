"""A job's life in the database: added, claimed under a lease, reported on, and finished or failed."""

import logging
from datetime import datetime, timedelta
from functools import cache, partial
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Coalesce
from django.dispatch import Signal
from django.utils import timezone
from huey import PriorityRedisHuey, SqliteHuey
from redis import ConnectionPool

from accounts import outages, push
from accounts.models import Role, User
from library.jobs import workers
from library.jobs.workers import MACHINE
from library.models import Job, Video
from library.models.jobs import CANCELLED

logger = logging.getLogger(__name__)

IDLE = "idle"
"""Its jobs pause, and lose nothing, while a job of another queue runs on the same machine."""

FOLDERS = "folders"
"""Apart, so that a network disk that hangs holds up nothing else. Its jobs recur, and are hardly work."""

QUEUES = ("short", "long", "play", "render", FOLDERS, IDLE)
LEASE = timedelta(seconds=30)  # longer than a write may wait for SQLite's lock
CRASHES = 3
ATTEMPTS = 20
"""For kills from outside, which say nothing of the file. One that causes them unseen still ends."""

_ON_HOLD_FOR = timedelta(days=1)
_ROOM_TRIED_AFTER = timedelta(minutes=15)  # a quota, or the database's own disk, shows in no free space
_MORE_ROOM_BYTES = 16 * 2**20

housekeeping = Signal()
"""Sent by a worker every few seconds, with `starting` the first time, for work that nobody asks for."""


class JobWithdrawn(Exception):
    """The job was deleted, or another worker has taken it over."""


@cache
def runner_task(queue_name: str) -> Any:
    """The huey task that runs one job of this queue; `.huey` is the queue itself."""

    def run(job_id: int) -> None:
        from library.jobs.runner import runner  # which builds on this module

        push.reconnecting(runner(queue_name).run, job_id)

    return _huey(queue_name).task()(run)


def _huey(queue_name: str) -> Any:
    """It only wakes workers. What it loses, `recover` sends again from the database."""
    options = {"immediate": False, "results": False}
    if not settings.REDIS_URL:
        file = {"filename": str(settings.DATA_DIR / "queue.sqlite3"), "journal_mode": settings.JOURNAL_MODE}
        return SqliteHuey(queue_name, timeout=20, **file, **options)
    pool = ConnectionPool.from_url(settings.REDIS_URL, socket_timeout=5, socket_connect_timeout=2)
    return PriorityRedisHuey(push.redis_name(queue_name), connection_pool=pool, **options)


def topic(kind: str, subject: str) -> str:
    """Pushed whenever a job with a subject moves on. One that names a part after a slash has the whole's."""
    return f"{kind}.{subject.partition('/')[0]}"


def add(kind: str, video: Video | None = None, *, subject: str = "") -> None:
    """Queue a job, unless the same is waiting already."""
    with transaction.atomic():
        _add(kind, video, subject)
        if video:  # which is listed from now on
            push.notify(push.LIBRARY)


def _add(kind: str, video: Video | None, subject: str) -> None:
    same = Job.objects.filter(kind=kind, video=video, subject=subject)
    same.filter(state=Job.State.FAILED).delete()
    # A job that was put back may wait beside one that was added while it ran.
    waiting = same.filter(state=Job.State.QUEUED)
    job = waiting.first() or Job.objects.create(kind=kind, video=video, subject=subject)
    transaction.on_commit(partial(send, job), robust=True)
    _announce(job)


def send(job: Job) -> None:
    """Tell a worker of the job. Telling twice is harmless, since only one claim succeeds."""
    _, queue_name, priority = settings.JOBS[job.kind]
    runner_task(queue_name)(job.id, priority=priority)


def claim(job_id: int) -> Job | None:
    with transaction.atomic():
        started = {"started": timezone.now(), "lease_until": _lease_end(), "attempts": F("attempts") + 1}
        started["first_started"] = Coalesce("first_started", Value(started["started"]))
        afresh = {"stage": "Starting", "share": 0, "hungry": False, "room_bytes": None}
        waiting = _ready().filter(pk=job_id)
        if not waiting.update(
            state=Job.State.RUNNING, machine=MACHINE, worker=workers.ID, **started, **afresh
        ):
            return None
        job = Job.objects.get(pk=job_id)
        _announce(job)
        return job


@transaction.atomic
def cancel(jobs: QuerySet[Job]) -> None:
    """A worker that runs one of them stops it."""
    for job in list(jobs):
        _announce(job)
        job.delete()


@transaction.atomic
def halt(jobs: QuerySet[Job]) -> None:
    """As `cancel`, but each stays, as one that has failed, to be tried again."""
    for job in list(jobs.exclude(state=Job.State.FAILED)):
        Job.objects.filter(pk=job.pk).update(
            state=Job.State.FAILED, error=CANCELLED, lease_until=_lease_end()
        )
        _announce(job)


def on_hold(*kinds: str) -> bool:
    """Whether someone has just cancelled such work, so that it must not start by itself."""
    cancelled = Job.objects.filter(kind__in=kinds, state=Job.State.FAILED, error=CANCELLED)
    return cancelled.filter(lease_until__gt=timezone.now() - _ON_HOLD_FOR).exists()


@transaction.atomic
def retry(jobs: QuerySet[Job]) -> int:
    """Queue those that have failed. Each keeps its row, since some are known to their work by that alone."""
    failed = list(jobs.filter(state=Job.State.FAILED, video__binned=None))
    afresh = {"attempts": 0, "crashes": 0, "room_bytes": None, "stage": "", "share": 0, "error": ""}
    for job in failed:
        Job.objects.filter(pk=job.pk).update(state=Job.State.QUEUED, first_started=None, **afresh)
        transaction.on_commit(partial(send, job), robust=True)
        _announce(job)
    return len(failed)


def held(job: Job) -> QuerySet[Job]:
    """The job's row, for as long as this attempt holds it."""
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, started=job.started)


def must_give_way(job: Job) -> bool:
    if settings.JOBS[job.kind][1] != IDLE:
        return False
    running = Job.objects.filter(state=Job.State.RUNNING, machine=MACHINE, lease_until__gt=timezone.now())
    return running.exclude(kind__in=kinds_on([IDLE, FOLDERS])).exists()


def renew(job: Job) -> None:
    held(job).update(lease_until=_lease_end())


@transaction.atomic
def report(job: Job, stage: str, share: float) -> None:
    if held(job).exclude(stage=stage, share=share).update(stage=stage, share=share):
        _announce(job)


@transaction.atomic
def finish(job: Job, then: str | None = None) -> None:
    """End the job and queue the next. Call it in the transaction that stores the result."""
    deleted, _ = held(job).delete()
    if not deleted:
        raise JobWithdrawn
    if then:
        _add(then, job.video, job.subject)
    else:
        _announce(job)


@transaction.atomic
def fail(job: Job, cause: str) -> None:
    if held(job).update(state=Job.State.FAILED, error=cause):
        _announce(job)


@transaction.atomic
def put_back(job: Job, *, for_room: bool = False) -> None:
    """Queue a job again as if this attempt had not been: its worker is stopping, or the disk is full."""
    room = max(outages.free_bytes(), outages.LOW_BYTES) + _MORE_ROOM_BYTES if for_room else None
    waits = {"room_bytes": room, "lease_until": timezone.now() + _ROOM_TRIED_AFTER} if for_room else {}
    if held(job).update(state=Job.State.QUEUED, attempts=job.attempts - 1, **waits):
        _announce(job)


@transaction.atomic
def cut_short(job: Job, *, crashed: bool = False) -> None:
    """Queue an interrupted job again, or give it up. A kill is its own doing if it took much memory."""
    if not (row := held(job).first()):
        return
    crashes = row.crashes + (crashed or row.hungry)
    if crashes >= CRASHES and row.hungry:
        fail(job, f"The work ran out of memory {CRASHES} times. The file may be damaged, or too large.")
    elif crashes >= CRASHES:
        fail(job, f"The work crashed {CRASHES} times. The file may be damaged.")
    elif row.attempts >= ATTEMPTS:
        fail(job, f"The work was cut short {ATTEMPTS} times. The server may be short of memory.")
    else:
        held(job).update(state=Job.State.QUEUED, crashes=crashes)
        transaction.on_commit(partial(send, job), robust=True)
        _announce(job)


def recover() -> None:
    """Take back the jobs of dead workers, and send again any that a queue has dropped."""
    dead = workers.dead()
    lost = Q(worker__in=dead) | Q(lease_until__lt=timezone.now())
    for job in list(Job.objects.filter(lost, state=Job.State.RUNNING)):
        logger.warning("%s: its worker on %s has gone", job, job.machine)
        cut_short(job)
    workers.forget(dead)
    empty = [name for name in QUEUES if not runner_task(name).huey.pending_count()]
    for job in list(_ready().filter(kind__in=kinds_on(empty)).order_by("id")):
        send(job)


def kinds_on(queue_names: list[str]) -> list[str]:
    return [kind for kind, (_, queue_name, _) in settings.JOBS.items() if queue_name in queue_names]


def _ready() -> QuerySet[Job]:
    has_room = Q(room_bytes=None) | Q(room_bytes__lte=outages.free_bytes())
    return Job.objects.filter(has_room | Q(lease_until__lt=timezone.now()), state=Job.State.QUEUED)


def _lease_end() -> datetime:
    return timezone.now() + LEASE


def _announce(job: Job) -> None:
    if job.video_id:
        owner = Video.with_binned.filter(pk=job.video_id).values("collection__owner")
        managers = User.objects.filter(Q(role=Role.ADMIN) | Q(pk__in=owner)).values_list("id", flat=True)
        push.notify(push.JOBS, push.video_topic(job.video_id), *map(push.work_topic, managers))
    else:
        push.notify(push.JOBS, topic(job.kind, job.subject) if job.subject else push.TRAINING)
