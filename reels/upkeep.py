"""Keeps the reels' files within their room on disk, and removes those that nothing may show."""

import shutil
from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from accounts import push
from library.intake import absorbing
from library.jobs import queue
from library.models import Job, Video
from library.shelf.bin import binning
from reels.models import Output, Reel, outputs_root, uploads_root
from reels.outputs import unlinked
from reels.shares import links

_UNUSED_FOR = timedelta(days=30)


@receiver(post_delete, sender=Reel)
@receiver(post_delete, sender=Output)
def _remove_files(instance: Reel | Output, origin: object, **_: Any) -> None:
    transaction.on_commit(partial(shutil.rmtree, instance.folder, ignore_errors=True))
    if isinstance(instance, Output):
        queue.cancel(Job.objects.filter(subject=instance.subject))
        if not isinstance(origin, Reel):  # or the page that deleted it would reload before it has left
            push.notify(Reel(id=instance.reel_id).topic)


@receiver(binning)
def _stop_showing(videos: Sequence[Video], **_: Any) -> None:
    """At once, so that a restored video never finds a link still standing."""
    links.end_those_due()
    binned = {str(video.id) for video in videos}
    waiting = Output.objects.filter(size=None).values_list("id", "videos")
    Output.objects.filter(pk__in=[key for key, shown in waiting if binned.intersection(shown)]).delete()


@receiver(absorbing)
def _is_in_a_reel(video: Video, **_: Any) -> bool:
    return any(clip.video == str(video.id) for reel in Reel.objects.only("rows") for clip in reel.clips)


@receiver(queue.housekeeping)
def tidy(**_: Any) -> None:
    links.end_those_due()
    held = list(Output.objects.values_list("id", "videos"))
    videos = {str(each) for each in Video.with_binned.values_list("id", flat=True)} if held else set()
    _delete(Output.objects.filter(pk__in=[key for key, shown in held if not videos.issuperset(shown)]))
    long_ago = timezone.now() - _UNUSED_FOR
    _delete(unlinked(Output.objects.filter(used__lt=long_ago)))
    _delete(Reel.objects.filter(listed=False, changed__lt=long_ago, outputs=None).exclude(shares__ended=""))
    make_room()
    _sweep(outputs_root(), Output.objects.all())
    _sweep(uploads_root(), Reel.objects.all())
    _sweep_drafts()


def make_room() -> None:
    """Whatever goes can be made again. The latest file stays, so that its maker can fetch it."""
    made = Output.objects.exclude(size=None)
    over = (made.aggregate(total=Sum("size"))["total"] or 0) - settings.REELS_LIMIT_BYTES
    if over <= 0:
        return
    for output in list(unlinked(made).order_by("used").defer("recipe"))[:-1]:
        if over > 0:
            over -= output.size or 0
            unlinked(Output.objects.filter(pk=output.pk)).delete()


def _delete(rows: QuerySet[Any]) -> None:
    if rows.exists():  # an idle server takes no write lock
        rows.delete()


def _sweep_drafts() -> None:
    """What a rendering left when it was killed for good. One that is tried again clears its own."""
    for output in list(Output.objects.filter(size=None).only("id", "reel")):
        if drafts := list(output.folder.glob("*/")):
            under_way = Job.objects.filter(subject=output.subject, state=Job.State.RUNNING)
            for draft in () if under_way.exists() else drafts:
                shutil.rmtree(draft, ignore_errors=True)


def _sweep(root: Path, rows: QuerySet[Any]) -> None:
    """A cancelled job may write for a moment after its folder has gone. A row comes before its folder."""
    if folders := list(root.glob("*")):
        known = {str(each) for each in rows.values_list("id", flat=True)}
        for folder in folders:
            if folder.name not in known:
                shutil.rmtree(folder, ignore_errors=True)
