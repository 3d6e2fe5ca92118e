"""Which workers there are."""

import os
import socket
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from uuid import UUID, uuid4

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from filelock import FileLock, Timeout

from accounts import push
from library.models.jobs import Worker

MACHINE = socket.gethostname()
ID = uuid4()
"""This process's, if it is a worker."""

_REPORT_EVERY = timedelta(seconds=10)
_SILENT_AFTER = timedelta(seconds=45)
_FORGOTTEN_AFTER = timedelta(hours=1)


def alive() -> QuerySet[Worker]:
    return Worker.objects.filter(seen__gt=timezone.now() - _SILENT_AFTER)


def dead() -> list[UUID]:
    """Those of this machine that were killed. Unlike a process id, a lock tells so across containers too."""
    return [each for each in _marked() if not is_held(_lock(each))]


def any_running() -> bool:
    """On any machine that shares the data folder."""
    marked = _folder().parent.glob("*/*.started")
    return any(is_held(FileLock(path.with_suffix(".lock"))) for path in marked)


def forget(ids: Sequence[UUID]) -> None:
    for each in ids:
        Worker.objects.filter(id=each).delete()
        push.notify(push.JOBS)
        for path in _folder().glob(f"{each}.*"):
            with suppress(OSError):
                path.unlink()


def _folder() -> Path:
    return Path(settings.DATA_DIR, "workers", MACHINE)


def _marked() -> list[UUID]:
    return [UUID(path.stem) for path in _folder().glob("*-*-*-*-*.started")]


def _lock(worker_id: UUID) -> FileLock:
    return FileLock(_folder() / f"{worker_id}.lock")


def is_held(lock: FileLock) -> bool:
    with suppress(Timeout), lock.acquire(blocking=False):
        return False
    return True


class Presence:
    """This process's row and lock. One whose machine has gone leaves its row for a while, to be seen."""

    def __init__(self, queues: Sequence[str]) -> None:
        self._columns = {"machine": MACHINE, "pid": os.getpid(), "queues": list(queues)}
        self._due, self._lock = timezone.now(), _lock(ID)
        with suppress(OSError):  # on a full disk, its leases alone tell of its death
            self._lock.acquire()
            (_folder() / f"{ID}.started").touch()  # only now, or it could be taken for dead

    def report(self) -> None:
        if (now := timezone.now()) >= self._due:
            Worker.objects.update_or_create(self._columns | {"seen": now}, id=ID)
            push.notify(push.JOBS)
            if (gone := Worker.objects.filter(seen__lt=now - _FORGOTTEN_AFTER)).exists():
                gone.delete()
            self._due = now + _REPORT_EVERY

    def leave(self) -> None:
        self._lock.release()
        forget([ID])
