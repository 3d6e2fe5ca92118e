"""Joining a camera's chapter files into one video. For workers only, since it loads a decoder.

Each file comes in as a video of its own. Once inspected, it goes onto the end of the one before it, whose
clock so runs on: what was entered on that stays where it was.
"""

import os
import shutil
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from django.conf import settings
from django.db import transaction

from library import edits, footage, intake
from library.jobs import queue
from library.models import Analysis, Job, SourceFile, Video
from library.models.analyses import Detection
from library.models.words import Description
from library.shelf import bin
from reelrank.errors import UnusableVideo
from reelrank.media.chapters import chapter_of
from reelrank.media.continuity import continues
from reelrank.media.joining import joined
from reelrank.media.limits import MAX_HOURS

_DERIVED = (SourceFile, Job, Analysis, Detection, Description)
_SAME_DAY_NS = MAX_HOURS * 3600 * 10**9


def join(video: Video) -> bool:
    """Take in the video that follows this one, and go into the one before. True if it went."""
    while (later := _neighbour(video, +1)) and _absorb(video, later, analyse=False):
        pass
    earlier = _neighbour(video, -1)
    return bool(earlier and _absorb(earlier, video, analyse=True))


def _neighbour(video: Video, step: int) -> Video | None:
    """Cameras reuse names, so of several uploads it is the nearest in time."""
    own = video.files[-1 if step > 0 else 0]
    if not (own.series and (chapter := chapter_of(PurePath(own.original_name)))):
        return None
    inspected = SourceFile.objects.filter(series=own.series, chapter=own.chapter + step, clock__isnull=False)
    alike = inspected.filter(video__collection=video.collection_id, video__binned=None).order_by("-id")

    def apart_ns(other: SourceFile) -> int:
        dated = own.modified_ns and other.modified_ns and not own.in_place
        return abs((own.modified_ns or 0) - (other.modified_ns or 0)) if dated else 0

    for other in sorted(alike.exclude(video=video), key=apart_ns):
        at_its_end = other == other.video.files[0 if step > 0 else -1]
        pair = (own.path, other.path) if step > 0 else (other.path, own.path)
        if at_its_end and apart_ns(other) < _SAME_DAY_NS and (chapter.named or continues(*pair)):
            return other.video
    return None


def _absorb(earlier: Video, later: Video, *, analyse: bool) -> bool:
    kept, moved = earlier.files, later.files
    if not _may_join(earlier, later):
        return False
    homes = [_home(file, earlier) for file in moved]
    try:
        sources = [file.source for file in footage.probed(earlier).files]
        placed = zip(footage.probed(later).files, homes, strict=True)
        whole = joined([*sources, *(replace(file.source, path=home) for file, home in placed)])
    except UnusableVideo:
        return False  # each is then a video of its own
    if whole.duration_s > MAX_HOURS * 3600:
        return False
    for file, home in zip(moved, homes, strict=True):
        _link(file.path, home)
    with transaction.atomic():
        for video_id in sorted((earlier.id, later.id)):
            edits.hold(video_id)
        if (earlier.files, later.files) != (kept, moved) or not _may_join(earlier, later):
            return False
        for position, (file, home) in enumerate(zip(moved, homes, strict=True), len(kept)):
            location = file.location if file.in_place else home.relative_to(settings.DATA_DIR).as_posix()
            SourceFile.objects.filter(pk=file.pk).update(video=earlier, position=position, location=location)
        footage.remember(earlier, whole)
        bin.destroy([later])
        if analyse:
            earlier.jobs.all().delete()
            queue.add("analyse", earlier)
    return True


def _may_join(earlier: Video, later: Video) -> bool:
    """Not if anyone has worked on the later one, whose times would all shift, or if a study holds either."""
    videos = Video.objects.in_bulk([earlier.id, later.id])
    if len(videos) < 2 or bin.holders([earlier]):
        return False
    later = videos[later.id]
    described = later.players or later.tags or later.event or later.played_on
    if described or later.title != intake.title_of(later.source.original_name):
        return False
    fields: Any = Video._meta.get_fields(include_hidden=True)
    for relation in (each for each in fields if each.one_to_many and each.related_model not in _DERIVED):
        if relation.related_model._base_manager.filter(**{relation.field.name: later}).exists():
            return False
    return not any(answer for _, answer in intake.absorbing.send(None, video=later))


def _home(file: SourceFile, video: Video) -> Path:
    """An upload must lie in its video's folder, which is what is backed up and deleted."""
    if file.in_place:
        return file.path
    return video.folder / (file.path.name if file.position else f"chapter-{file.video_id}")


def _link(path: Path, home: Path) -> None:
    """A second name and no move, so that a crash at any moment leaves the file where its row says."""
    if path != home:
        home.unlink(missing_ok=True)
        try:
            os.link(path, home)
        except OSError:  # exFAT has no links
            shutil.copyfile(path, home)
