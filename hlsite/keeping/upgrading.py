"""Bringing the database up to the code, with a way back."""

import filecmp
import sqlite3
from pathlib import Path

import click
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from hlsite.keeping import copying
from reelrank.errors import ReelrankError

FOLDER = "upgrades"


def is_behind() -> bool:
    copying.applied(connection)
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def upgrade() -> None:
    """The caller sees to it that nothing else is running."""
    if not is_behind():
        return
    if copying.holds_a_library(connection):
        try:
            path = _save()
        except (OSError, OperationalError, sqlite3.OperationalError) as error:
            raise ReelrankError(f"The database was not upgraded, as its backup failed: {error}.") from error
        click.echo(f"Upgrading the database. It is kept as it was in {path}.", err=True)
    call_command("migrate", verbosity=0, skip_checks=True)


def _save() -> Path:
    """A service whose upgrade fails is started again and again, and must not fill the disk with copies."""
    (folder := Path(settings.DATA_DIR, FOLDER)).mkdir(exist_ok=True)
    for draft in folder.glob("*.draft*"):
        draft.unlink()
    latest = max(folder.glob("before-*.sqlite3"), default=None)
    copying.save_database(new := folder / "new.draft")
    if latest and filecmp.cmp(latest, new, shallow=False):
        new.unlink()
        return latest
    return new.rename(folder / f"before-{timezone.now():%Y-%m-%d-%H%M%S}.sqlite3")
