"""`reelrank backup`, `restore` and `move-database`."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click
from django.conf import settings
from django.db import DatabaseError
from django.template.defaultfilters import pluralize
from tqdm import tqdm

from hlsite.commands.serve import only_server
from hlsite.keeping import backups, moving
from hlsite.keeping.upgrading import upgrade
from library.jobs import workers
from library.models import SourceFile
from reelrank.errors import ReelrankError


def backup(folder: Path) -> None:
    with _copying("The backup") as report:
        moving.check_database()
        written = backups.back_up(folder, report)
    click.echo(f"Backed up to {written}.")
    locations = SourceFile.objects.values_list("location", flat=True)
    if count := sum(Path(each).is_absolute() for each in locations):
        click.echo(f"It leaves out {count} file{pluralize(count)} imported in place. Back those up yourself.")


def restore(path: Path) -> None:
    with alone("The library cannot be restored yet"), _copying("The restore") as report:
        used = backups.restore(path, report)
        upgrade()
    click.echo(f"Restored {used} to {settings.DATA_DIR}.")


def move_database() -> None:
    with alone("The database cannot be moved yet"), _copying("The move"):
        kept = moving.move_to_postgresql()
        upgrade()
    click.echo(f"The library is in PostgreSQL now. Its SQLite file is kept as {kept}.")


@contextmanager
def alone(need: str) -> Iterator[None]:
    """A server would write to the database meanwhile, and a worker would sweep away files that it lacks."""
    with ExitStack() as held:
        try:
            held.enter_context(only_server())
        except ReelrankError as error:
            raise ReelrankError(f"{need}. {error} Stop it first.") from None
        if workers.any_running():
            raise ReelrankError(f"{need}. A worker is running on {settings.DATA_DIR}. Stop it first.")
        yield


@contextmanager
def _copying(what: str) -> Iterator[backups.Report]:
    try:
        with tqdm(unit="B", unit_scale=True, leave=False, disable=None) as bar:
            yield bar.update
    except OSError as error:
        raise ReelrankError(f"{what} failed at {error.filename}: {error.strerror}.") from error
    except (DatabaseError, sqlite3.Error) as error:
        raise ReelrankError(f"{what} failed: {str(error).splitlines()[0]}.") from error
