"""The ways that a video enters the library."""

from pathlib import Path, PurePath, PurePosixPath
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import Signal

from accounts.models import Role, User
from library.jobs import queue
from library.models import Collection, SourceFile, Upload, Video
from library.playback import fingerprint
from library.reach import reach
from library.samples import digest, opening
from reelrank.errors import BadInput
from reelrank.media.chapters import chapter_of

IMPORTS, PERSONAL = "Imports", "My videos"

absorbing = Signal()
"""Sent with `video` before it becomes a chapter of another. A receiver that refers to it returns True."""


def title_of(file_name: str) -> str:
    return " ".join(Path(file_name).stem.replace("_", " ").split())[:255] or "Untitled"


def first_private_collection(user: User) -> Collection | None:
    return Collection.objects.filter(owner=user, audience=Collection.Audience.PRIVATE).order_by("id").first()


def personal_collection(user: User) -> Collection:
    """Where a video goes unless its owner names a place. It is never one that others see."""
    with transaction.atomic():
        if found := first_private_collection(user):
            return found
        taken = Collection.objects.filter(owner=user, name__iexact=PERSONAL).exists()
        return Collection.objects.create(owner=user, name="My private videos" if taken else PERSONAL)


def admins_collections() -> QuerySet[Collection]:
    return Collection.objects.filter(Q(owner=None) | Q(owner__role=Role.ADMIN))


def collection_named(name: str | None) -> Collection:
    """The command line's destination. With no name, or a new one, only admins see it.

    A new one is saved with its first video. Members' collections are out of reach, since a member
    could otherwise take a name and be handed whatever is later imported under it.
    """
    if not (name := (name or "").strip()[:100]):
        unshared = Collection.objects.filter(owner=None, audience=Collection.Audience.PRIVATE)
        return unshared.filter(name=IMPORTS).first() or Collection(name=IMPORTS)
    found = [each for each in admins_collections() if each.name.casefold() == name.casefold()]
    if len(found) > 1:
        raise BadInput(f'{len(found)} collections are named "{name}". Rename one of them first.')
    return found[0] if found else Collection(name=name)


def identity(path: Path) -> dict[str, Any]:
    """The columns of a `SourceFile` by which its file is known again. Raises `OSError`."""
    status = reach(path.parent, path.stat)
    columns = {"size": status.st_size, "opening": opening(path), "away": ""}
    if SourceFile(location=str(path)).in_place:
        columns["modified_ns"] = status.st_mtime_ns
    return columns | {"fingerprint": reach(path.parent, lambda: fingerprint(path))}


def place_in_series(origin: PurePath) -> dict[str, Any]:
    """The columns by which `library.chapters` finds the files before and after this one."""
    if not (chapter := chapter_of(origin)):
        return {"series": "", "chapter": 0}
    return {"series": digest(repr(chapter.series).encode()), "chapter": chapter.number}


def enter(video: Video, path: Path, origin: PurePath, **columns: Any) -> None:
    """Save a new video with its one file, and have that inspected."""
    video.save(force_insert=True)
    file = SourceFile(video=video, location=str(path), **place_in_series(origin), **columns)
    if not file.in_place:
        file.location = path.relative_to(settings.DATA_DIR).as_posix()
    file.save()
    queue.add("inspect", video)


def finish_upload(upload: Upload) -> None:
    columns = identity(upload.path) | {"modified_ns": upload.modified_ns}
    video = Video(id=upload.id, collection=upload.collection, title=upload.title)
    origin = PurePosixPath(f"{upload.user_id}/{upload.folder}/{upload.name}")
    with transaction.atomic():
        deleted, _ = Upload.objects.filter(pk=upload.pk).delete()
        if deleted:  # or else another request has finished or cancelled it
            enter(video, upload.path, origin, name=upload.name, uploader=upload.user, **columns)


@transaction.atomic
def add_sample(user: User) -> Video:
    """This user's synthetic match, made if they have none."""
    if video := Video.objects.filter(is_sample=True, collection__owner=user).first():
        return video
    video = Video.objects.create(collection=personal_collection(user), title="Sample match", is_sample=True)
    location = (video.folder / "sample.mp4").relative_to(settings.DATA_DIR).as_posix()
    SourceFile.objects.create(video=video, location=location)
    queue.add("sample", video)
    return video


@transaction.atomic
def analyse_again(video: Video) -> None:
    """Start over. A run that is under way is dropped, and its worker stops it."""
    video.jobs.all().delete()
    queue.add("sample" if video.is_sample and not video.source.path.exists() else "inspect", video)
