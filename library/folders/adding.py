"""What becomes of one file that was found: it is a video that has moved, a new one, or is skipped."""

from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from accounts import push
from library import intake
from library.folders import presence
from library.folders.walking import Found
from library.models import Collection, SourceFile, Video
from library.models.folders import Folder, Skipped
from library.samples import samples
from reelrank.errors import UnusableVideo

COPYING = "It is still being copied."
DELETED = "Its video was deleted from the library."

BLANK_QUIET_S = 1800
"""How long a file with stretches of zeros must stay the same. Its copy may have claimed the room first."""


def check_name(found: Found) -> None:
    if found.location != storable(found.location):
        raise UnusableVideo("Its path is not valid Unicode. Rename the file or its folder.")


def blanks(found: Found) -> list[bool]:
    """For each of its samples, whether that is all zeros."""
    return [not sample.strip(b"\0") for sample in samples(found.path, found.size)]


def find_again(found: Found, fingerprint: str) -> Video | None:
    """If this is the file of a video that has lost its own, that video now reads it here."""
    for file in presence.imported().filter(fingerprint=fingerprint).exclude(location=found.location):
        if presence.fingerprint_at(file.path) == fingerprint:
            continue
        columns = intake.identity(found.path) | intake.place_in_series(found.path)
        with transaction.atomic():
            row = SourceFile.objects.filter(pk=file.pk)
            if row.filter(location=file.location).update(location=found.location, **columns):
                Skipped.objects.filter(location=found.location).delete()
                presence.welcome_back(row)
                push.notify(push.ACCESS)
                return file.video
    return None


def was_deleted(fingerprint: str) -> bool:
    return Skipped.objects.filter(why=Skipped.Why.DELETED, fingerprint=fingerprint).exists()


def add(found: Found, collection: Collection, sport: str) -> Video | None:
    """None if another process has just done so."""
    columns = intake.identity(found.path)
    with transaction.atomic():
        Folder.objects.select_for_update().get_or_create({"due": timezone.now() + Folder.REST}, path="")
        if SourceFile.objects.filter(location=found.location).exists():
            return None
        if collection.pk is None:
            collection.save()
        video = Video(collection=collection, title=intake.title_of(found.path.name), sport=sport)
        intake.enter(video, found.path, found.path, **columns)
        Skipped.objects.filter(location=found.location).delete()
    return video


def skip(found: Found, why: str, note: str, **columns: Any) -> None:
    plain = {"fingerprint": "", "blanks": 0, "since": timezone.now()}
    stamp = {"size": found.size, "modified_ns": found.modified_ns}
    row = plain | stamp | {"why": why, "note": note} | columns
    Skipped.objects.update_or_create(row, location=storable(found.location))


def storable(location: str) -> str:
    return location.encode(errors="replace").decode()


@receiver(post_delete, sender=SourceFile)
def _remember_deletion(instance: SourceFile, **signal: Any) -> None:
    """Or else the next scan would bring it back, from its own file or from a copy."""
    deleted = {"why": Skipped.Why.DELETED, "note": DELETED, "fingerprint": instance.fingerprint}
    Skipped.objects.filter(why=Skipped.Why.DUPLICATE, fingerprint=instance.fingerprint).update(**deleted)
    if instance.in_place:
        stamp = {"size": instance.size, "modified_ns": instance.modified_ns}
        Skipped.objects.update_or_create(deleted | stamp, location=storable(instance.location))
