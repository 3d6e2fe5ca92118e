"""Bringing the database up to the code, with a way back."""

import sqlite3

import click
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from hlsite.keeping import copying
from reelrank.errors import ReelrankError

FOLDER = "upgrades"


def upgrade() -> None:
    copying.applied(connection)
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    if copying.holds_a_library(connection):
        path = settings.DATA_DIR / FOLDER / f"before-{timezone.now():%Y-%m-%d-%H%M%S}.sqlite3"
        try:
            path.parent.mkdir(exist_ok=True)
            copying.save_database(path)
        except (OSError, OperationalError, sqlite3.OperationalError) as error:
            raise ReelrankError(f"The database was not upgraded, as its backup failed: {error}.") from error
        click.echo(f"Upgrading the database. It is kept as it was in {path}.", err=True)
    call_command("migrate", verbosity=0, skip_checks=True)
