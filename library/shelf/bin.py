"""The way that a video leaves the library: into the bin, from where it comes back or is deleted for good."""

import logging
import shutil
from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import DEFAULT_DB_ALIAS, transaction
from django.db.models import ProtectedError, Q
from django.db.models.deletion import Collector
from django.dispatch import Signal, receiver
from django.utils import timezone

from accounts import push
from accounts.models import User
from library.access import binned_videos
from library.jobs import queue
from library.models import Job, Video
from reelrank.errors import BadInput

logger = logging.getLogger(__name__)

KEPT_FOR = timedelta(days=30)
_UNDO_OFFERED_FOR = timedelta(minutes=1)

binning = Signal()
"""Sent with `videos`, in the transaction that bins them, so that work on them can be stopped."""


@transaction.atomic
def put(user: User, videos: Sequence[Video]) -> None:
    """All of them, or with `BadInput` none. Their files, and all that was entered on them, stay."""
    _check_unprotected(videos)
    now = timezone.now()
    for video in videos:
        own = Q(video=video) | Q(subject__startswith=str(video.id))  # as corrections and playback name it
        jobs = Job.objects.filter(own).exclude(state=Job.State.FAILED)
        stopped = list(jobs.order_by("id").values_list("kind", "subject"))
        if Video.objects.filter(pk=video.pk).update(binned=now, binned_by=user, interrupted=stopped):
            queue.cancel(jobs)
    binning.send(None, videos=videos)
    push.notify(push.ACCESS)


@transaction.atomic
def restore(videos: Sequence[Video]) -> None:
    for video in videos:
        row = Video.with_binned.filter(pk=video.pk).exclude(binned=None)
        if row.update(binned=None, binned_by=None, interrupted=[]):
            for kind, subject in video.interrupted:
                queue.add(kind, None if subject else video, subject=subject)
    push.notify(push.ACCESS)


@transaction.atomic
def destroy(videos: Sequence[Video]) -> None:
    """Delete them with their marks and scores, and with their files within the data folder alone."""
    _check_unprotected(videos)
    for video in videos:
        transaction.on_commit(partial(shutil.rmtree, video.folder, ignore_errors=True))
        video.delete()
    push.notify(push.ACCESS)


def remove(user: User, video: Video) -> None:
    """The sample skips the bin: it can be made again, and what was learned from it should go at once."""
    if video.is_sample:
        destroy([video])
    else:
        put(user, [video])


def just_binned(user: User) -> list[Video]:
    """What this user's last removal took, for as long as pages offer to undo it."""
    recent = binned_videos(user).filter(binned_by=user, binned__gt=timezone.now() - _UNDO_OFFERED_FOR)
    return list(recent.filter(binned=recent.order_by("-binned").values("binned")[:1]).only("title"))


@receiver(queue.housekeeping)
def _empty(**signal: Any) -> None:
    due = Video.with_binned.filter(binned__lt=timezone.now() - KEPT_FOR)
    # One by one, so that the write lock is held briefly, and one that was restored meanwhile is spared.
    for video_id in list(due.values_list("id", flat=True)):
        try:
            with transaction.atomic():
                destroy(list(due.select_for_update().filter(pk=video_id)))
        except BadInput as error:
            logger.warning("Left in the bin: %s", error)


def _check_unprotected(videos: Sequence[Video]) -> None:
    if holders(videos):
        video, held_by = next((each, found) for each in videos if (found := holders([each])))
        raise BadInput(f"“{video}” is part of {held_by}. It can be removed once an admin has deleted that.")


def holders(videos: Sequence[Video]) -> str:
    """What would forbid deleting them."""
    try:
        Collector(DEFAULT_DB_ALIAS).collect(videos, fail_on_restricted=False)
    except ProtectedError as error:
        return " and ".join(sorted(map(str, error.protected_objects)))
    return ""
