"""The move from SQLite to PostgreSQL, and the checks that a process opens the right one."""

from pathlib import Path

from django.conf import settings
from django.db import connection, transaction

from hlsite.keeping import copying
from reelrank.errors import ReelrankError

_LEFT_BEHIND = "before-postgresql.sqlite3"
_MARKER = "uses-postgresql"


def check_database() -> None:
    """The wrong one would show an empty library, and its worker would sweep away the reels' files."""
    marker: Path = settings.DATA_DIR / _MARKER
    if connection.vendor == "sqlite":
        if is_anothers_folder():
            raise ReelrankError("This library's database is PostgreSQL. Set REELRANK_DATABASE_URL.")
    elif sqlite_holds_a_library():
        raise ReelrankError("This library is still in SQLite. `reelrank move-database` moves it.")
    elif not copying.holds_a_library(connection):
        if any(settings.DATA_DIR.glob("videos/*")):
            raise ReelrankError(
                "The data folder holds videos, but REELRANK_DATABASE_URL's database is empty."
            )
        marker.touch()
    elif not marker.exists():
        raise ReelrankError(f"{settings.DATA_DIR} is not this library's data folder. Check REELRANK_DATA.")


def is_anothers_folder() -> bool:
    """Whether the data folder goes with a PostgreSQL that this process was not told of."""
    return connection.vendor == "sqlite" and Path(settings.DATA_DIR, _MARKER).exists()


def mark_database() -> None:
    if connection.vendor == "postgresql":
        (settings.DATA_DIR / _MARKER).touch()


def move_to_postgresql() -> Path:
    """Returns where the SQLite file is kept."""
    if connection.vendor != "postgresql":
        raise ReelrankError("Set REELRANK_DATABASE_URL to the PostgreSQL database to move to.")
    if not sqlite_holds_a_library():
        raise ReelrankError(f"{settings.DATA_DIR} holds no library in SQLite.")
    if copying.holds_a_library(connection):
        raise ReelrankError("The PostgreSQL database holds a library already. Name an empty one.")
    with copying.opened_file(settings.SQLITE_PATH) as old, transaction.atomic(old.alias):
        old.cursor().execute("DELETE FROM accounts_event")  # a write keeps other writers out until the end
        copying.load_database(settings.SQLITE_PATH)
    mark_database()
    return settings.SQLITE_PATH.replace(settings.DATA_DIR / _LEFT_BEHIND)


def sqlite_holds_a_library() -> bool:
    if not settings.SQLITE_PATH.exists():
        return False
    with copying.opened_file(settings.SQLITE_PATH) as old:
        return copying.holds_a_library(old)
