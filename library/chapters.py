"""Joining a camera's chapter files into one video. For workers only, since it loads a decoder.

Each file comes in as a video of its own. Once inspected, it goes onto the end of the one before it, whose
clock so runs on: what was entered on that stays where it was.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any
from uuid import uuid4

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
        if own.in_place:
            return 0
        if own.modified_ns and other.modified_ns:
            return abs(own.modified_ns - other.modified_ns)
        return int(abs(video.created - other.video.created).total_seconds() * 10**9)  # curl sends no date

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
    with _drafts(moved, earlier) as drafts, transaction.atomic():
        for video_id in sorted((earlier.id, later.id)):
            edits.hold(video_id)
        if (earlier.files, later.files) != (kept, moved) or not _may_join(earlier, later):
            return False
        for position, (file, home) in enumerate(zip(moved, homes, strict=True), len(kept)):
            if not file.in_place:
                drafts[file].replace(home)
                file.location = home.relative_to(settings.DATA_DIR).as_posix()
            file.video, file.position = earlier, position
            file.save(update_fields=["video", "position", "location"])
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
    earlier, later = videos[earlier.id], videos[later.id]
    if earlier.collection_id != later.collection_id:  # one was moved while it was being checked
        return False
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


@contextmanager
def _drafts(files: list[SourceFile], video: Video) -> Iterator[dict[SourceFile, Path]]:
    """A second name for each upload and no move, so that a crash leaves the file where its row says.

    The names are this attempt's own: another worker may be joining the same two, or have just done so.
    """
    drafts = {file: video.folder / f"{uuid4().hex}.draft" for file in files if not file.in_place}
    try:
        for file, draft in drafts.items():
            with suppress(FileNotFoundError):  # its video has gone meanwhile, which the transaction finds
                _link(file.path, draft)
                os.utime(draft)  # or the sweeper would take it for a stale one
        yield drafts
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def _link(path: Path, draft: Path) -> None:
    try:
        os.link(path, draft)
    except OSError:  # exFAT has no links
        shutil.copyfile(path, draft)
        with draft.open("rb+") as written:  # the original is about to be deleted
            os.fsync(written.fileno())
