"""Scanning a folder, in a worker's child process."""

import time
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts import push
from library.folders import presence
from library.folders.keeping import TOPIC
from library.folders.scanning import Scan
from library.jobs import queue
from library.models import Job
from library.models.folders import Folder
from reelrank.records import Progress

_WATCH_EVERY = timedelta(seconds=15)
_RESTS_PER_SCAN = 20  # a large or slow folder is looked at less often
_LONGEST_REST = timedelta(minutes=5)


def scan(job: Job, progress: Progress) -> None:
    if not (folder := Folder.objects.filter(pk=job.subject).first()):
        queue.finish(job)
        return
    began, look = time.monotonic(), Scan(folder, progress)
    problem = look.run()
    presence.resume_work()
    least = Folder.REST if folder.mode == Folder.Mode.KEEP else _WATCH_EVERY
    rest = min(max(least, timedelta(seconds=_RESTS_PER_SCAN * (time.monotonic() - began))), _LONGEST_REST)
    if problem or look.counts["copying"]:
        rest = _WATCH_EVERY
    now, row = timezone.now(), Folder.objects.filter(pk=folder.pk)
    with transaction.atomic():
        queue.finish(job)
        counts = {} if problem else {"counts": dict(+look.counts)}
        row.update(scanned=now, due=now + rest, problem=problem, **counts)
        if folder.mode == Folder.Mode.IMPORT and not problem and not look.counts["copying"]:
            row.filter(mode=folder.mode).update(mode=Folder.Mode.KEEP)
        push.notify(TOPIC)
