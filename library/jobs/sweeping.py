"""Removing what killed or cancelled work has left on the disk.

A folder with a video in it goes only on the database's word that it was deleted, and never because the
database does not know it: that may be an older copy, a new one, or one that a restore has yet to fill.
"""

import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from library.jobs import queue
from library.models import Analysis, Job, SourceFile, Upload, Video
from library.models.analyses import Detection
from library.models.jobs import Leftover
from library.streaming import cache

STALE_AFTER_S = 600
"""No draft that is still being written has lain untouched for so long."""

_DRAFTS = (
    "videos/*/*.draft",
    "videos/*/words/*/*.draft",
    "videos/*/pictures/*/.*.npy",
    "videos/*/sample.mp4.part",
    "playback/*/*.draft",
    "playback/*/*/*.draft",
)


@receiver(post_delete, sender=Video)
@receiver(post_delete, sender=Upload)
def _note_its_folder(instance: Video | Upload, **signal: Any) -> None:
    Leftover.objects.create(folder=instance.pk)


@receiver(queue.housekeeping)
def _remove_deleted(**signal: Any) -> None:
    for leftover in list(Leftover.objects.all()):
        unused = not _is_in_use(leftover.folder)
        folders = [Video(id=leftover.folder).folder, cache.folder_of(leftover.folder)] if unused else []
        for folder in folders:
            shutil.rmtree(folder, ignore_errors=True)
        if not any(folder.exists() for folder in folders):  # Windows keeps a file that is being sent
            leftover.delete()


def sweep() -> None:
    for pattern in _DRAFTS:
        for draft in filter(is_stale, settings.DATA_DIR.glob(pattern)):
            draft.unlink(missing_ok=True)
    _sweep_pictures()
    for folder in unknown_folders():
        if not any(path.is_file() and path.stat().st_size for path in folder.rglob("*")):
            shutil.rmtree(folder, ignore_errors=True)
    for folder in unknown_folders(cache.root()):
        shutil.rmtree(folder, ignore_errors=True)


def unknown_folders(root: Path | None = None) -> list[Path]:
    """Of videos that no row names. A folder may come just before its row, so new ones are left out."""
    folders = list((root or settings.DATA_DIR / "videos").glob("*"))
    known = {*Upload.objects.values_list("id", flat=True), *Video.with_binned.values_list("id", flat=True)}
    strays = [(each, key) for each in folders if (key := _id(each.name)) and key not in known]
    return [each for each, key in strays if is_stale(each) and not _is_in_use(key)]


def is_stale(path: Path) -> bool:
    with suppress(FileNotFoundError):
        return time.time() - path.stat().st_mtime > STALE_AFTER_S
    return False


def _sweep_pictures() -> None:
    """Only a running job makes a folder an analysis's, and only a folder that it has made itself."""
    folders = list(filter(is_stale, settings.DATA_DIR.glob("videos/*/pictures/*")))
    with transaction.atomic():
        running = Job.objects.filter(state=Job.State.RUNNING).values_list("video", "subject")
        busy = {str(video_id or subject).partition("/")[0] for video_id, subject in running}
        used = {
            *Analysis.objects.values_list("id", flat=True),
            *Detection.objects.values_list("id", flat=True),
        }
        at_rest = set(map(str, Video.with_binned.values_list("id", flat=True))) - busy
    for folder in folders:
        if folder.parent.parent.name in at_rest and (key := _id(folder.name)) and key not in used:
            shutil.rmtree(folder, ignore_errors=True)


def _is_in_use(folder: UUID) -> bool:
    # In the order of an upload's life, so that one which moves on meanwhile is still found.
    return (
        Upload.objects.filter(pk=folder).exists()
        or Video.with_binned.filter(pk=folder).exists()
        or SourceFile.objects.filter(location__contains=f"{folder}/").exists()
    )


def _id(name: str) -> UUID | None:
    with suppress(ValueError):
        return UUID(name)
    return None
