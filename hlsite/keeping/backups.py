"""Backups: dated folders that each hold a whole library, and share the files that have not changed."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.utils import timezone
from filelock import FileLock, Timeout

from hlsite.databases import SQLITE_NAME
from hlsite.keeping import copying, moving
from library.models import Analysis
from reelrank.errors import ReelrankError

_LIST, _DRAFT, _FORMAT = "backup.json", "unfinished", 1
_TRIES = 5

Report = Callable[[int], object]
"""Is told of each file's bytes."""


def back_up(home: Path, report: Report) -> Path:
    """Add a backup to this folder, while the library is in use."""
    if (home := home.resolve()).is_relative_to(settings.DATA_DIR):
        raise ReelrankError("A backup must lie outside the data folder.")
    if not copying.holds_a_library(connection):
        raise ReelrankError(f"{settings.DATA_DIR} holds no library. Check REELRANK_DATA.")
    home.mkdir(0o700, exist_ok=True)
    try:
        with FileLock(home / ".reelrank.lock", timeout=0):
            draft = home / f"reelrank-{_DRAFT}"
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(0o700)
            try:
                _write(draft, _latest(home), report)
                return draft.rename(home / f"reelrank-{timezone.now():%Y-%m-%d-%H%M%S.%f}"[:-3])
            finally:
                shutil.rmtree(draft, ignore_errors=True)  # one that failed may have filled the disk
    except Timeout:
        raise ReelrankError(f"Another backup is being written to {home}.") from None


def restore(path: Path, report: Report) -> Path:
    """Fill an empty library from a backup, or from the latest in a folder. Returns the one that it used."""
    if not (backup := path if (path / _LIST).is_file() else _latest(path)):
        raise ReelrankError(f"{path} holds no finished backup.")
    if copying.holds_a_library(connection) or moving.sqlite_holds_a_library() or moving.is_anothers_folder():
        raise ReelrankError(
            "There is a library here already, and a restore replaces none. "
            "Set REELRANK_DATA to a new folder, and any REELRANK_DATABASE_URL to an empty database."
        )
    sizes = _checked(backup)
    for name in sizes.keys() - {SQLITE_NAME}:
        _copy(backup / name, settings.DATA_DIR / name)
        report(sizes[name])
    moving.mark_database()
    copying.load_database(backup / SQLITE_NAME)  # last, so that a restore that is cut short can be run again
    return backup


def _latest(home: Path) -> Path | None:
    return max((each.parent for each in home.glob(f"reelrank-2*/{_LIST}")), default=None)


def _write(draft: Path, earlier: Path | None, report: Report) -> None:
    """Files are taken before and after the database, so that it names none that came or went meanwhile."""
    _take_files(draft, earlier, report)
    for _ in range(_TRIES):
        copying.save_database(draft / SQLITE_NAME)
        _take_files(draft, earlier, report)
        if not _lacks_pictures(draft):
            break
    files = {each.relative_to(draft).as_posix(): each.stat().st_size for each in _files(draft)}
    listed = {"format": _FORMAT, "database": _digest(draft / SQLITE_NAME), "files": files}
    with (draft / _LIST).open("w") as file:
        json.dump(listed, file)
        file.flush()
        os.fsync(file.fileno())


def _lacks_pictures(draft: Path) -> bool:
    """Whether an analysis in the copy was replaced before its files could be taken."""
    with copying.opened_file(draft / SQLITE_NAME) as copy:
        saved: dict[UUID, UUID] = dict(Analysis._base_manager.using(copy.alias).values_list("id", "video"))
    replaced = saved.keys() - set(Analysis._base_manager.values_list("id", flat=True))
    folders = (Analysis(id=each, video_id=saved[each]).folder for each in replaced)
    return not all((draft / each.relative_to(settings.DATA_DIR)).is_dir() for each in folders)


def _take_files(draft: Path, earlier: Path | None, report: Report) -> None:
    for kept in settings.BACKED_UP:
        for file in _files(settings.DATA_DIR / kept):
            name = file.relative_to(settings.DATA_DIR)
            try:
                if not (
                    _same(file, draft / name) or (earlier and _linked(file, earlier / name, draft / name))
                ):
                    _copy(file, draft / name)
                    report((draft / name).stat().st_size)
            except FileNotFoundError:
                if file.exists():  # so it is the backup's disk that has gone
                    raise


def _files(path: Path) -> Iterator[Path]:
    """By default, a walk would pass over a folder that it cannot read, or that is a link to another disk."""

    def unless_removed(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            raise error

    if path.is_file():
        yield path
        return
    for folder, _, names in os.walk(path, onerror=unless_removed, followlinks=True):
        yield from (Path(folder, name) for name in names if not name.endswith((".lock", ".draft")))


def _same(file: Path, copy: Path) -> bool:
    if not copy.exists():
        return False
    now, then = file.stat(), copy.stat()
    return (now.st_size, now.st_mtime_ns) == (then.st_size, then.st_mtime_ns)


def _linked(file: Path, earlier: Path, new: Path) -> bool:
    if not _same(file, earlier):
        return False
    new.parent.mkdir(parents=True, exist_ok=True)
    try:
        new.hardlink_to(earlier)
    except OSError:  # this disk has no such links
        return False
    return True


def _copy(file: Path, to: Path) -> None:
    to.parent.mkdir(parents=True, exist_ok=True)
    draft, before = to.with_name(f"{to.name}.{_DRAFT}"), file.stat()
    shutil.copyfile(file, draft)
    draft.chmod(0o600)
    with draft.open("rb+") as written:
        os.fsync(written.fileno())
    os.utime(draft, ns=(before.st_atime_ns, before.st_mtime_ns))
    draft.replace(to)  # `to` may be a link, which an earlier backup shares


def _checked(backup: Path) -> dict[str, int]:
    """The size of each file, once all are seen to be there."""
    try:
        listed: Any = json.loads((backup / _LIST).read_text())
        version, sizes, digest = listed["format"], dict(listed["files"]), listed["database"]
    except (ValueError, KeyError, TypeError):
        raise ReelrankError(f"The backup is damaged: {_LIST} cannot be read.") from None
    if version != _FORMAT:
        raise ReelrankError("A later version of Reelrank wrote this backup. Install that version.")
    for name, size in ({SQLITE_NAME: 0} | sizes).items():
        file = backup / name
        within = not Path(name).anchor and ".." not in Path(name).parts
        if not (within and file.resolve().is_relative_to(backup.resolve()) and file.is_file()):
            raise ReelrankError(f"The backup is damaged: {name} is missing.")
        if file.stat().st_size != size or (name == SQLITE_NAME and _digest(file) != digest):
            raise ReelrankError(f"The backup is damaged: {name} has changed.")
    with copying.opened_file(backup / SQLITE_NAME) as database:
        copying.applied(database)
    return sizes


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
