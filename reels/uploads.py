"""A reel's own music and logo. They are stored under names of the server's making."""

import hashlib
from typing import NamedTuple

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import FileExtensionValidator

from reels.editing import changing
from reels.models import Reel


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
    """What the file holds shows when a worker reads it, before any rendering."""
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
        stored = storage.save(stored, file)
    with changing(reel) as held:
        held.uploads[name] = {"name": file.name, "stored": stored}
    _tidy(held, name)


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
