"""Listing a folder and all below it. Links to folders are not followed, so none can make a loop."""

import os
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple, Self

from django.conf import settings

from library.reach import reach
from reelrank.media.sidecars import is_skipped_folder

_STATS_AT_ONCE = 200


class Found(NamedTuple):
    location: str
    size: int
    modified_ns: int
    changed_s: float
    """A copy may keep the date of its original, but not this."""

    regular: bool

    @classmethod
    def at(cls, location: str) -> Self:
        status = os.lstat(location)
        changed_s = max(status.st_mtime, status.st_ctime)
        return cls(location, status.st_size, status.st_mtime_ns, changed_s, S_ISREG(status.st_mode))

    @property
    def path(self) -> Path:
        return Path(self.location)

    @property
    def stamp(self) -> tuple[int, int]:
        return self.size, self.modified_ns


def walk(
    root: Path, unreadable: Callable[[str, OSError], None], besides: Container[str] = ()
) -> Iterator[tuple[Path, list[str]]]:
    """Each folder with its files' locations, in order. Raises `TimeoutError` if the drive hangs."""
    due = [root]
    while due:
        folder = due.pop()
        try:
            entries = reach(folder, partial(_entries, folder))
        except TimeoutError:
            raise
        except OSError as error:
            unreadable(str(folder), error)
            continue
        yield folder, [location for location, is_folder in entries if not is_folder]
        inner = (Path(each) for each, is_folder in reversed(entries) if is_folder and each not in besides)
        due += [each for each in inner if not is_skipped_folder(each.name) and each != settings.DATA_DIR]


def looked_at(folder: Path, locations: Sequence[str]) -> Iterator[Found | OSError]:
    """For each of these files of one folder. Raises `TimeoutError` if the drive hangs."""
    for start in range(0, len(locations), _STATS_AT_ONCE):
        yield from reach(folder, partial(_looks, locations[start : start + _STATS_AT_ONCE]))


def is_bare(folder: Path) -> bool:
    """As a mount point is without its drive."""
    with os.scandir(folder) as entries:
        return all(entry.name.startswith(".") for entry in entries)


def _entries(folder: Path) -> list[tuple[str, bool]]:
    with os.scandir(folder) as entries:
        return sorted((entry.path, entry.is_dir(follow_symlinks=False)) for entry in entries)


def _looks(locations: Sequence[str]) -> list[Found | OSError]:
    found: list[Found | OSError] = []
    for location in locations:
        try:
            found.append(Found.at(location))
        except OSError as error:
            found.append(error)
    return found
