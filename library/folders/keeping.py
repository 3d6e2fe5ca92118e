"""The list of folders, and when each is scanned. Only `located` touches one."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone

from accounts import push
from library.folders import presence
from library.folders.walking import is_bare
from library.jobs import queue
from library.models import Collection, Job
from library.models.folders import Folder, Skipped
from library.reach import reach
from reelrank.errors import BadInput

SCAN, TOPIC = "scan", "folders"


def located(path: Path) -> Path:
    """The real path of a folder that can be read. Raises `BadInput`."""

    def find() -> Path:
        is_bare(real := path.resolve())
        return real

    if not path.is_absolute():
        raise BadInput("Give the folder's whole path, as the server knows it.")
    try:
        real = reach(path, find)
        str(real).encode()
    except (OSError, RuntimeError, ValueError) as error:  # the second is a loop of links
        cause = getattr(error, "strerror", None) or "Its path is not valid"
        raise BadInput(f"The folder cannot be read: {cause.lower()}.") from error
    if real.is_relative_to(settings.DATA_DIR):
        raise BadInput("It lies among the library's own files.")
    return real


@transaction.atomic
def register(path: Path, collection: Collection, mode: str, sport: str = "") -> Folder:
    """A folder that is watched stays so when it is imported again."""
    if collection.pk is None:
        collection.save()
    columns = {"collection": collection, "sport": sport, "mode": mode, "due": timezone.now() + Folder.REST}
    folder, _ = Folder.objects.select_for_update().get_or_create(columns, path=str(path))
    if mode == Folder.Mode.WATCH or folder.mode != Folder.Mode.WATCH:
        Folder.objects.filter(pk=folder.pk).update(**columns)
    if mode != Folder.Mode.KEEP:
        scan_now(folder)
    push.notify(TOPIC)
    return Folder.objects.get(pk=folder.pk)


@transaction.atomic
def set_mode(folder: Folder, mode: str) -> None:
    Folder.objects.filter(pk=folder.pk).update(mode=mode)
    scan_now(folder)


@transaction.atomic
def forget(folder: Folder) -> None:
    """Its videos stay."""
    queue.cancel(Job.objects.filter(kind=SCAN, subject=str(folder.pk)))
    folder.delete()
    push.notify(TOPIC)


@transaction.atomic
def reconsider(file: Skipped) -> None:
    """Have the next scan take a skipped file as new."""
    Skipped.objects.filter(why=Skipped.Why.DELETED, fingerprint=file.fingerprint).delete()
    Skipped.objects.filter(pk=file.pk).delete()
    for folder in Folder.objects.filter(mode=Folder.Mode.WATCH):
        if file.location.startswith(folder.prefix):
            scan_now(folder)


def scan_now(folder: Folder) -> None:
    queue.add(SCAN, subject=str(folder.pk))
    push.notify(TOPIC)


@receiver(queue.housekeeping)
def _queue_scans(starting: bool, **signal: Any) -> None:
    """This runs beside the renewal of leases, so it must never wait for a drive."""
    if starting and presence.imported().exists():
        Folder.objects.get_or_create({"due": timezone.now() + Folder.REST}, path="")
    for folder in list(Folder.objects.filter(due__lte=timezone.now())):
        Folder.objects.filter(pk=folder.pk).update(due=timezone.now() + Folder.REST)  # should this one fail
        if not Job.objects.filter(kind=SCAN, subject=str(folder.pk), state=Job.State.RUNNING).exists():
            scan_now(folder)
