"""Which workers there are."""

import os
import socket
from collections.abc import Sequence
from datetime import timedelta
from uuid import uuid4

from django.db.models import QuerySet
from django.utils import timezone

from accounts import push
from library.models.jobs import Worker

MACHINE = socket.gethostname()
_REPORT_EVERY = timedelta(seconds=10)
_SILENT_AFTER = timedelta(seconds=45)
_FORGOTTEN_AFTER = timedelta(hours=1)


def alive() -> QuerySet[Worker]:
    return Worker.objects.filter(seen__gt=timezone.now() - _SILENT_AFTER)


class Presence:
    """This process's row. One that is killed leaves its row behind for a while, for the status page."""

    def __init__(self, queues: Sequence[str]) -> None:
        self._id, self._columns = uuid4(), {"machine": MACHINE, "pid": os.getpid(), "queues": list(queues)}
        self._due = timezone.now()

    def report(self) -> None:
        if (now := timezone.now()) >= self._due:
            Worker.objects.update_or_create(self._columns | {"seen": now}, id=self._id)
            push.notify(push.JOBS)
            if (gone := Worker.objects.filter(seen__lt=now - _FORGOTTEN_AFTER)).exists():
                gone.delete()
            self._due = now + _REPORT_EVERY

    def leave(self) -> None:
        Worker.objects.filter(id=self._id).delete()
        push.notify(push.JOBS)
