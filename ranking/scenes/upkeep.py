"""Starting scene work unattended. The worker asks between its jobs."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.dispatch import receiver
from django.utils import timezone

from library.jobs import queue
from library.jobs.queue import housekeeping
from library.models import Job
from ranking.consent import teaching_videos
from ranking.models import Scene, SceneTraining
from ranking.scenes import cache
from ranking.scenes.backlog import Backlog, enrol
from ranking.scenes.material import has_grown, material

CATCH_UP, TRAIN, LEARN = "scenes", "train_scenes", "learn_scenes"
_AFTER_A_FAILURE = timedelta(minutes=5)


@receiver(housekeeping)
def _keep_up(starting: bool, **signal: Any) -> None:
    if starting:  # the weights, the network or the file may be back
        Scene.objects.exclude(retry_at=None).update(retry_at=None)
    queue_what_is_due()


def queue_what_is_due() -> None:
    jobs = Job.objects.filter(kind__in=[CATCH_UP, TRAIN, LEARN])
    if not settings.SCENES or jobs.exclude(state=Job.State.FAILED).exists() or cache.is_busy():
        return
    enrol()
    if Backlog():
        just_failed = jobs.filter(kind=CATCH_UP, started__gt=timezone.now() - _AFTER_A_FAILURE)
        if not (just_failed.exists() or queue.on_hold(CATCH_UP)):
            queue.add(CATCH_UP)
    # An import of many videos is learned from once, at its end.
    elif not Job.objects.exclude(video=None).exclude(state=Job.State.FAILED).exists():
        last = SceneTraining.objects.order_by("id").last()
        if not queue.on_hold(TRAIN, LEARN) and has_grown(seen_material(), last.material if last else {}):
            queue.add(LEARN)


def seen_material() -> dict[str, dict[str, int]]:
    return material(teaching_videos().filter(analysis__scene__backbone__gt=""))
