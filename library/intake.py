"""The ways that a video enters the library."""

from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from accounts.models import Role, User
from library.jobs import queue
from library.models import Collection, SourceFile, Upload, Video
from reelrank.errors import BadInput, UnusableVideo

IMPORTS, PERSONAL = "Imports", "My videos"


class InTheBin(UnusableVideo):
    """The file belongs to a video that someone has removed, so importing it does not bring that back."""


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


def collection_named(name: str | None) -> Collection:
    """The command line's destination. With no name, or a new one, only admins see it.

    A new one is saved with its first video. Members' collections are out of reach, since a member
    could otherwise take a name and be handed whatever is later imported under it.
    """
    if not (name := (name or "").strip()[:100]):
        unshared = Collection.objects.filter(owner=None, audience=Collection.Audience.PRIVATE)
        return unshared.filter(name=IMPORTS).first() or Collection(name=IMPORTS)
    admins = Collection.objects.filter(Q(owner=None) | Q(owner__role=Role.ADMIN))
    found = [each for each in admins if each.name.casefold() == name.casefold()]
    if len(found) > 1:
        raise BadInput(f'{len(found)} collections are named "{name}". Rename one of them first.')
    return found[0] if found else Collection(name=name)


def import_file(path: Path, collection: Collection) -> Video | None:
    """Add a file where it lies; it is only ever read. None if the library has it already."""
    from reelrank.media.probe import probe  # the web process never loads a decoder

    location = str(path.resolve())
    if location != location.encode(errors="replace").decode():
        raise UnusableVideo("Its path is not valid Unicode. Rename the file or its folder.")
    if Path(location).is_relative_to(settings.DATA_DIR / "videos"):
        raise UnusableVideo("It lies among the library's own files.")
    known = SourceFile.objects.filter(location=location)
    if binned := Video.with_binned.filter(sources__in=known).exclude(binned=None).first():
        raise InTheBin(f"It is in the bin, as “{binned}”. Restore it there, or delete it for good first.")
    if known.exists():
        return None
    probe(path)
    with transaction.atomic():
        if known.exists():
            return None
        if collection.pk is None:
            collection.save()
        video = Video.objects.create(collection=collection, title=title_of(path.name))
        SourceFile.objects.create(video=video, location=location)
        queue.add("inspect", video)
    return video


@transaction.atomic
def finish_upload(upload: Upload) -> None:
    deleted, _ = Upload.objects.filter(pk=upload.pk).delete()
    if not deleted:
        return  # another request has finished or cancelled it
    video = Video.objects.create(id=upload.id, collection=upload.collection, title=upload.title)
    location = upload.path.relative_to(settings.DATA_DIR).as_posix()
    SourceFile.objects.create(video=video, location=location, name=upload.name)
    queue.add("inspect", video)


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
