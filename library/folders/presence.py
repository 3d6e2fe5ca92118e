"""Whether imported files are still where they were, and what waits for those that are not."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from accounts import push
from library.folders.walking import Found, is_bare, looked_at
from library.jobs import queue
from library.models import Job, SourceFile, Video
from library.models.jobs import CANCELLED
from library.playback import fingerprint
from library.reach import reach
from reelrank.errors import UnusableVideo
from reelrank.records import Progress

Away = SourceFile.Away

WAITS = "Its file is offline or has moved. The work goes on by itself once the file is back."
_ROWS_AT_ONCE = 500


class Known(NamedTuple):
    """Of a `SourceFile`. Building fifty thousand of those would cost more than the scan."""

    id: int
    location: str
    size: int | None
    modified_ns: int | None
    fingerprint: str
    away: str


def imported() -> QuerySet[SourceFile]:
    uploads = f"{settings.DATA_DIR / 'videos'}{os.sep}"
    return SourceFile.objects.exclude(location__startswith="videos/").exclude(location__startswith=uploads)


def known(files: QuerySet[SourceFile]) -> list[Known]:
    return [Known(*row) for row in files.values_list(*Known._fields)]


def fingerprint_at(path: Path) -> str:
    """Empty if it cannot be read, or not in time."""
    try:
        return reach(path.parent, partial(fingerprint, path))
    except TimeoutError:
        return ""


def check(files: Sequence[Known], progress: Progress) -> tuple[list[Known], list[Found]]:
    """Note which are away and which are back. Gives those that are away, and what lies in their places."""
    by_folder: dict[str, list[Known]] = defaultdict(list)
    for file in files:
        by_folder[file.location[: file.location.rfind(os.sep) + 1]].append(file)
    states: dict[Known, str] = {}
    strangers = []
    for name, its in by_folder.items():
        progress("Checking the files", len(states) / len(files))
        try:
            for file, found in zip(its, looked_at(Path(name), [each.location for each in its]), strict=True):
                states[file] = _state(file, found)
                if states[file] == Away.CHANGED and isinstance(found, Found):
                    strangers.append(found)
        except TimeoutError:
            states |= dict.fromkeys(its, Away.OFFLINE)
    for state in set(states.values()):
        mark((file for file in files if states[file] == state), state)
    return [file for file in files if states[file]], strangers


def mark(files: Iterable[Known], away: str) -> None:
    ids = [file.id for file in files if file.away != away]
    for start in range(0, len(ids), _ROWS_AT_ONCE):
        rows = SourceFile.objects.filter(pk__in=ids[start : start + _ROWS_AT_ONCE])
        with transaction.atomic():
            rows.update(away=away)
            if not away:
                welcome_back(rows)
            push.notify(push.ACCESS)  # which every page follows


def welcome_back(files: QuerySet[SourceFile]) -> None:
    """Corrections and conversions name their video as their subject."""
    subjects = [str(each) for each in files.values_list("video", flat=True)]
    queue.retry(Job.objects.filter(subject__in=subjects).exclude(error=CANCELLED))


def resume_work() -> None:
    waiting = Job.objects.filter(state=Job.State.FAILED, error=WAITS, video__binned=None)
    if (due := waiting.exclude(video__in=SourceFile.objects.exclude(away="").values("video"))).exists():
        queue.retry(due)


@contextmanager
def waiting_if_away(video: Video) -> Iterator[None]:
    """Work that fails because an imported file went away is taken up again when it is back."""
    files = imported().filter(video=video).order_by("position")
    before = known(files)
    try:
        yield
    except (UnusableVideo, OSError) as error:
        now = known(files.all())
        gone = [file for file in now if not fingerprint_at(Path(file.location))]
        for file in gone:
            mark([file], file.away or _absence(Path(file.location)))
        if gone or [file.location for file in now] != [file.location for file in before]:
            raise UnusableVideo(WAITS) from error
        raise


def _state(file: Known, found: Found | OSError) -> str:
    if isinstance(found, OSError):
        return _absence(Path(file.location))
    if found.stamp == (file.size, file.modified_ns) and not file.away:
        return ""
    if not (now := fingerprint_at(found.path)):
        return Away.OFFLINE
    if file.fingerprint not in ("", now):
        return Away.CHANGED
    if found.stamp != (file.size, file.modified_ns):
        SourceFile.objects.filter(pk=file.id).update(size=found.size, modified_ns=found.modified_ns)
    return ""


def _absence(path: Path) -> str:
    """Missing, if the nearest folder that is left can be read and has other things in it."""

    def is_missing() -> bool:
        with suppress(FileNotFoundError, NotADirectoryError):
            path.lstat()
            return False
        return not is_bare(next(each for each in path.parents if each.is_dir()))

    try:
        return Away.MISSING if reach(path.parent, is_missing) else Away.OFFLINE
    except (OSError, StopIteration):
        return Away.OFFLINE
