"""Bringing up Django and the database for a subcommand."""

import os
from typing import Any

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, connection
from filelock import FileLock

from reelrank.errors import ReelrankError


def connect() -> None:
    database: Any = connection  # whose driver has no types in common with the other's
    os.environ["DJANGO_SETTINGS_MODULE"] = "hlsite.settings"
    try:
        django.setup()
        from accounts import outages

        if outages.is_full():  # even reading may need a little room
            outages.keep_reserve()
        if connection.vendor == "postgresql":  # the pool would wait, and then not say why
            database.Database.connect(**connection.get_connection_params()).close()
    except ImproperlyConfigured as error:
        raise ReelrankError(str(error)) from error
    except OSError as error:
        raise ReelrankError(f"Cannot use the data folder {error.filename}: {error.strerror}.") from error
    except database.Database.Error as error:
        raise ReelrankError(f"Cannot reach the database: {str(error).splitlines()[0]}") from error


def open_library() -> None:
    connect()
    from hlsite.keeping.moving import check_database
    from hlsite.keeping.upgrading import is_behind, upgrade

    with FileLock(settings.DATA_DIR / "migrate.lock"):
        try:
            check_database()
            if is_behind():
                from hlsite.commands.keeping import alone

                with alone("The database needs an upgrade"):
                    upgrade()
        except DatabaseError as error:
            raise ReelrankError(f"Cannot open the database: {str(error).splitlines()[0]}.") from error
