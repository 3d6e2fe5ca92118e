"""The settings of the two databases that a library can live in."""

import sqlite3
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

SQLITE_NAME = "reelrank.sqlite3"
WAIT_S = 20
"""How long a write waits for its turn."""


def journal_mode() -> str:
    """WAL, unless this SQLite has the WAL-reset bug, which can corrupt a database."""
    version = sqlite3.sqlite_version_info
    fixed = version >= (3, 51, 3) or (3, 50, 7) <= version < (3, 51) or (3, 44, 6) <= version < (3, 45)
    return "wal" if fixed else "truncate"


def sqlite(path: Path) -> dict[str, Any]:
    options = {"transaction_mode": "IMMEDIATE", "timeout": WAIT_S}
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "OPTIONS": options | {"init_command": f"PRAGMA journal_mode={journal_mode()}"},
    }


def postgres(url: str) -> dict[str, Any]:
    # The address holds a password, so no message repeats it.
    example = "REELRANK_DATABASE_URL must look like postgresql://user:password@host/reelrank."
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured(example)
    try:
        found = environ.Env.db_url_config(url, engine="hlsite.postgres")
    except ValueError:
        raise ImproperlyConfigured(example) from None
    if not found.get("NAME"):
        raise ImproperlyConfigured(example)
    options = {
        "connect_timeout": 5,
        # A machine that vanishes in mid-transaction would otherwise keep its turn for hours.
        "options": f"-c lock_timeout={WAIT_S}s -c idle_in_transaction_session_timeout=120s",
        "pool": {"min_size": 1, "max_size": 24, "max_idle": 60, "timeout": WAIT_S},
    }
    return found | {"CONN_HEALTH_CHECKS": True, "OPTIONS": options | found.get("OPTIONS", {})}
