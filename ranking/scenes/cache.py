"""The grids on disk. Any can be deleted: it is made again when a training or a new model needs it."""

import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from filelock import FileLock, Timeout

from ranking.models import Scene
from reelrank.errors import BadInput
from reelrank.records import Progress
from reelrank.scene.grids import Grids

_EARLIER = ".earlier"


def folder() -> Path:
    return Path(settings.DATA_DIR, "grids")


def path_of(analysis_id: UUID, backbone: str) -> Path:
    return folder() / f"{analysis_id}-{backbone}.grids"


def cached(analysis_id: UUID, backbone: str) -> Grids | None:
    with suppress(BadInput):
        grids = Grids.open(path_of(analysis_id, backbone))
        grids.path.touch()
        return grids
    return None


def hand_on(old_id: UUID, new_id: UUID) -> None:
    """To the analysis that a correction has made, whose own grids take most of their rows from these."""
    for path in sorted(folder().glob(f"{old_id}-*")):  # the later of two ends up in place
        with suppress(OSError):
            path.replace(folder() / f"{new_id}{path.stem.removeprefix(str(old_id))}{_EARLIER}")


@contextmanager
def handed_on(analysis_id: UUID, backbone: str) -> Iterator[Grids | None]:
    """They go once they have been used."""
    path, grids = path_of(analysis_id, backbone).with_suffix(_EARLIER), None
    with suppress(BadInput):
        grids = Grids.open(path)
    yield grids
    path.unlink(missing_ok=True)


def is_busy() -> bool:
    with suppress(Timeout), _lock().acquire(blocking=False):
        return False
    return True


@contextmanager
def in_use(progress: Progress) -> Iterator[None]:
    """One process at a time does scene work, and evicts only when it is done, so no grids go in use."""
    with ExitStack() as held:
        while True:
            with suppress(Timeout):
                held.enter_context(_lock().acquire(timeout=1))
                break
            # The share moves, or a worker would take this for a hang.
            progress("Waiting for other scene work", time.monotonic() % 100 / 10**4)
        folder().mkdir(exist_ok=True)
        held.callback(_evict)
        yield


def _lock() -> FileLock:
    return FileLock(settings.DATA_DIR / "grids.lock")


def _evict() -> None:
    """The least recently used go first. A folder is what a killed process left of its work."""
    files = {}
    for path in folder().glob("*"):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        with suppress(FileNotFoundError):
            files[path] = path.stat()
    room = settings.GRIDS_LIMIT_BYTES
    for path in sorted(files, key=lambda path: -files[path].st_mtime_ns):
        if (room := room - files[path].st_size) < 0:
            path.unlink(missing_ok=True)


def drop(analysis_id: UUID) -> None:
    for path in folder().glob(f"{analysis_id}-*"):
        path.unlink(missing_ok=True)


@receiver(post_delete, sender=Scene)
def _drop_with_its_analysis(instance: Scene, **signal: Any) -> None:
    transaction.on_commit(partial(drop, instance.analysis_id), robust=True)
