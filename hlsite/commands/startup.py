"""Bringing up Django and the database for a subcommand."""

import os

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from filelock import FileLock

from reelrank.errors import ReelrankError


def open_library() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "hlsite.settings"
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise ReelrankError(str(error)) from error
    except OSError as error:
        raise ReelrankError(f"Cannot use the data folder {error.filename}: {error.strerror}.") from error
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        call_command("migrate", verbosity=0, skip_checks=True)
