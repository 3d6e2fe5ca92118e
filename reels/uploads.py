"""A reel's own music and logo. They are stored under names of the server's making."""

import hashlib
from contextlib import suppress
from typing import NamedTuple

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import FileExtensionValidator
from django.http import Http404

from library.jobs import queue
from reels.editing import changing
from reels.models import Reel

MOST_BYTES = 2 * 10**9
"""For each user."""


class Slot(NamedTuple):
    label: str
    extensions: tuple[str, ...]
    limit_bytes: int

    @property
    def accept(self) -> str:
        return ",".join(f".{extension}" for extension in self.extensions)

    @property
    def too_large(self) -> str:
        return f"The {self.label.lower()} may be up to {self.limit_bytes // 10**6} MB."


SLOTS = {
    "music": Slot(
        "Music",
        ("mp3", "m4a", "aac", "wav", "flac", "ogg", "opus", "aif", "aiff"),
        settings.MUSIC_LIMIT_BYTES,
    ),
    "logo": Slot("Logo", ("png", "jpg", "jpeg", "webp"), 10 * 10**6),
}


def store(reel: Reel, name: str, file: UploadedFile[bytes] | None) -> None:
    """A worker then reads it, since this process has no decoder, and may note a `problem`."""
    slot = SLOTS[name]
    if not (file and file.size):
        raise ValidationError(f"Choose a file for the {name} that is not empty.")
    if file.size > slot.limit_bytes:
        raise ValidationError(slot.too_large)
    message = f"The {name} must end in one of {slot.accept.replace(',', ', ')}."
    FileExtensionValidator(slot.extensions, message)(file)
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    stored, storage = f"{name}-{digest.hexdigest()[:32]}", FileSystemStorage(reel.folder)
    if reel.uploads.get(name, {}).get("stored") != stored or not storage.exists(stored):
        _check_room(reel, file.size)
        stored = storage.save(stored, file)
    with changing(reel) as held:
        held.uploads[name] = {"name": file.name, "stored": stored}
        queue.add("try_upload", subject=f"{reel.id}/{name}")
    _tidy(held, name)


def find_fault(reel: Reel, name: str, stored: str, problem: str) -> None:
    """Unless the reel has gone, or has another file by now."""
    with suppress(Http404), changing(reel) as held:
        if held.uploads.get(name, {}).get("stored") == stored:
            held.uploads[name]["problem"] = problem


def _check_room(reel: Reel, size: int) -> None:
    for each in Reel.objects.filter(owner=reel.owner_id).only("id"):
        for path in each.folder.glob("*"):
            with suppress(FileNotFoundError):
                size += path.stat().st_size
    if size > MOST_BYTES:
        raise ValidationError(
            f"Your music and logos may take {MOST_BYTES // 10**9} GB together. Remove some first."
        )


def remove(reel: Reel, name: str) -> None:
    with changing(reel) as held:
        held.uploads.pop(name, None)
    _tidy(held, name)


def _tidy(reel: Reel, name: str) -> None:
    """Delete the earlier files of one slot, unless a rendering waits for them."""
    needed = {reel.uploads.get(name, {}).get("stored")}
    for recipe in reel.outputs.filter(size=None).values_list("recipe", flat=True):
        needed.add(recipe.get("uploads", {}).get(name))
    for path in reel.folder.glob(f"{name}-*"):
        if path.name not in needed:
            path.unlink(missing_ok=True)
