"""Failures that pass by themselves: a full disk, and a database that is locked or away."""

import errno
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.db import InterfaceError, OperationalError

LOW_BYTES = 32 * 2**20
"""Below this the disk counts as full. What is left is for the database."""

_RESERVE_BYTES = 8 * 2**20
_SQLITE_CODES = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
_DISK_FULL_IN_POSTGRESQL = "53100"


class Outage(NamedTuple):
    status: int
    cause: str


FULL = Outage(507, "The server's disk is full.")
BUSY = Outage(503, "The server's database is not answering.")


def of(error: BaseException) -> Outage | None:
    """What lies behind an error, if trying again later may succeed."""
    causes = list(_causes(error))
    if any(map(_says_full, causes)):
        return FULL
    if any(map(_says_busy, causes)):
        return FULL if is_full() else BUSY
    # NumPy reports a short write with no error number.
    return FULL if type(error) is OSError and error.errno is None and is_full() else None


def free_bytes() -> int:
    return shutil.disk_usage(settings.DATA_DIR).free


def is_full() -> bool:
    return free_bytes() < LOW_BYTES


def keep_reserve() -> None:
    """Hold a little of the disk, and let it go once that is full.

    Signing in and deleting a video are writes too, so nobody could otherwise make room.
    """
    reserve, free = Path(settings.DATA_DIR, "reserve"), free_bytes()
    with suppress(OSError):
        if free < _RESERVE_BYTES:
            reserve.unlink(missing_ok=True)
        elif free > LOW_BYTES + _RESERVE_BYTES and not (reserve.exists() and reserve.stat().st_size):
            reserve.write_bytes(os.urandom(_RESERVE_BYTES))  # zeros would take no room where disks compress


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _says_full(error: BaseException) -> bool:
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error, "sqlstate", None) == _DISK_FULL_IN_POSTGRESQL
    )


def _says_busy(error: BaseException) -> bool:
    """SQLite calls a faulty query an operational error too, and waiting would not mend that."""
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorcode", 0) & 0xFF in _SQLITE_CODES
    from_sqlite = isinstance(error.__cause__, sqlite3.Error)
    return isinstance(error, OperationalError | InterfaceError) and not from_sqlite
