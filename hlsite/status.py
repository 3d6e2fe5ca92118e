"""The operator's page: workers, queues, the disk, and what has failed."""

import shutil
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.models import Count
from django.http import HttpResponse, QueryDict
from django.views.decorators.http import require_POST
from redis import RedisError

from accounts import push
from accounts.answers import accepted
from accounts.live import LivePage
from accounts.models import User
from accounts.roles import SignedInRequest, require_admin
from library.jobs import queue, sweeping, workers
from library.models import Job
from library.models.jobs import CANCELLED, Worker

_SHOWN = 50
_LOW_BYTES = 2 * 10**9
_PURPOSES = {
    "short": "Checks, corrections, searches and training",
    "long": "Analyses",
    "play": "Playback conversion",
    "render": "Reels",
    queue.FOLDERS: "Imported and watched folders",
    queue.IDLE: "Scenes and search by words",
}


class StatusPage(LivePage):
    template = "status.html"
    regions = {"status": "parts/status.html"}

    @classmethod
    def topics(cls, **route: Any) -> list[str]:
        return [push.JOBS]

    @classmethod
    def state(cls, user: User, query: QueryDict, **route: Any) -> dict[str, Any]:
        require_admin(user)
        alive, disk = list(workers.alive()), shutil.disk_usage(settings.DATA_DIR)
        jobs = Job.objects.filter(video__binned=None).select_related("video")
        failed = jobs.filter(state=Job.State.FAILED)
        return {
            "workers": [(each, each in alive) for each in Worker.objects.order_by("machine", "started")],
            "queues": _queues(alive),
            "jobs": jobs.exclude(state=Job.State.FAILED).order_by("-state", "id")[:_SHOWN],
            "failures": failed.order_by("-id")[:_SHOWN],
            "failed": failed.count(),
            "by_faults": failed.exclude(error=CANCELLED).count(),
            "disk": disk,
            "disk_low": disk.free < _LOW_BYTES,
            "unknown": len(sweeping.unknown_folders()),
            "data_folder": settings.DATA_DIR,
            "database": connection.display_name,
            "journal_mode": connection.vendor == "sqlite" and settings.JOURNAL_MODE,
            "redis": _redis(),
        }


@require_POST
def act(request: SignedInRequest, action: str, job_id: int | None = None) -> HttpResponse:
    require_admin(request.user)
    jobs = Job.objects.all() if job_id is None else Job.objects.filter(pk=job_id)
    if job_id is None:  # what someone has cancelled starts again only by its own button
        jobs = jobs.exclude(error=CANCELLED)
    (queue.retry if action == "retry" else queue.halt)(jobs)
    return accepted()


def _queues(alive: list[Worker]) -> list[dict[str, Any]]:
    counts = list(Job.objects.values_list("kind", "state").annotate(Count("id")))

    def row(name: str) -> dict[str, Any]:
        kinds = queue.kinds_on([name])
        return {
            "name": name,
            "purpose": _PURPOSES[name],
            "workers": sum(name in each.queues for each in alive),
        } | {
            state: sum(count for kind, its, count in counts if its == state and kind in kinds)
            for state in Job.State.values
        }

    return list(map(row, queue.QUEUES))


def _redis() -> str:
    if not settings.REDIS_URL:
        return "Not used"
    try:
        queue.runner_task(queue.IDLE).huey.pending_count()
    except RedisError:
        return "Does not answer"
    return "Answers"
