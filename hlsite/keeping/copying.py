"""Copying a whole database, as it stood at one moment, at whatever version it is."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.management.color import no_style
from django.db import DataError, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from hlsite import databases
from reelrank.errors import ReelrankError

_BATCH = 50  # a row may hold a whole analysis or a model


def save_database(path: Path) -> None:
    """Write the library's database to an SQLite file, which appears only once it is whole."""
    draft = path.with_name(f"{path.name}.draft")
    draft.unlink(missing_ok=True)
    draft.touch(0o600)
    try:
        if connection.vendor == "sqlite":
            _copy_sqlite(Path(connection.settings_dict["NAME"]), draft, synced=False)
        else:
            with _opened(_only_reading()) as source, _opened(databases.sqlite(draft)) as target:
                _copy(source, target)
        with closing(sqlite3.connect(draft)) as file:
            file.execute("PRAGMA journal_mode=delete")  # one file, which a read-only disk can open
            if (found := file.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise ReelrankError(
                    f"The database is damaged, so it was not saved: {' '.join(found.split())}."
                )
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def load_database(path: Path) -> None:
    """Put what an SQLite file holds in place of the library's database, all of it or none."""
    with opened_file(path) as source:
        applied(source)
        if connection.vendor == "sqlite":
            connection.close()
            _copy_sqlite(path, Path(connection.settings_dict["NAME"]))
        else:
            _copy(source, connections["default"])


def opened_file(path: Path) -> Any:
    return _opened({"ENGINE": "django.db.backends.sqlite3", "NAME": path})


def applied(database: BaseDatabaseWrapper) -> list[tuple[str, str]]:
    """Its migrations. Refuses a database that a later version has written."""
    loader = MigrationLoader(database)
    if not loader.applied_migrations.keys() <= loader.disk_migrations.keys():
        raise ReelrankError("A later version of Reelrank wrote this library. Install that version again.")
    return [key for key in loader.applied_migrations if key in loader.graph.nodes]


def holds_a_library(database: BaseDatabaseWrapper) -> bool:
    """Whether it has a user or a video."""
    tables = {"accounts_user", "library_video"}.intersection(database.introspection.table_names())
    with database.cursor() as cursor:
        for table in tables:
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def _copy_sqlite(source: Path, target: Path, *, synced: bool = True) -> None:
    """Without a write-ahead log, the source's writers wait for as long as this takes."""
    with (
        closing(sqlite3.connect(source, timeout=databases.WAIT_S)) as reading,
        closing(sqlite3.connect(target, timeout=databases.WAIT_S)) as writing,
    ):
        if not synced:
            writing.execute("PRAGMA synchronous=OFF")
        reading.backup(writing)


def _only_reading() -> dict[str, Any]:
    """The library's PostgreSQL, where a transaction sees one moment and keeps nobody waiting."""
    from psycopg import IsolationLevel

    own: Any = settings.DATABASES["default"]
    options = {name: value for name, value in own["OPTIONS"].items() if name != "pool"}
    options["isolation_level"] = IsolationLevel.REPEATABLE_READ
    return own | {"ENGINE": "django.db.backends.postgresql", "OPTIONS": options}


@contextmanager
def _opened(database: dict[str, Any]) -> Iterator[BaseDatabaseWrapper]:
    alias = uuid4().hex
    connections.settings[alias] = connections.configure_settings({"default": database})["default"]
    try:
        yield connections[alias]
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]


def _models(database: BaseDatabaseWrapper) -> list[Any]:
    """As its migrations have left them, which may be earlier than the code's."""
    apps = MigrationLoader(None).project_state(applied(database)).apps
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


def _copy(source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Tables are made from the models, since a data migration would act on the library's own database."""
    recorder = MigrationRecorder(target)
    recorder.ensure_schema()
    with transaction.atomic(source.alias), target.schema_editor() as editor:
        for model in _models(target):
            if not model._meta.auto_created:
                editor.delete_model(model)
        models = _models(source)
        for model in models:
            if not model._meta.auto_created:
                editor.create_model(model)
        for model in models:
            _copy_rows(model, source.alias, target.alias)
        recorder.flush()
        for app, name in MigrationRecorder(source).applied_migrations():
            recorder.record_applied(app, name)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            editor.execute(statement)


def _copy_rows(model: Any, source: str, target: str) -> None:
    for field in model._meta.fields:
        field.auto_now = field.auto_now_add = False  # on this copy of the model alone
    rows = model._base_manager.using(source).order_by("pk").iterator(_BATCH)
    try:
        while batch := list(islice(rows, _BATCH)):
            model._base_manager.using(target).bulk_create(batch)
    except DataError as error:
        cause = str(error).splitlines()[0]
        raise ReelrankError(f"A row of {model._meta.db_table} cannot be copied: {cause}.") from error
