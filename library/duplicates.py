"""Whether a file is one that the library has already. Only equal bytes throughout are taken as proof."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from django.db.models import F, Q, QuerySet

from accounts.models import User
from library import access
from library.intake import admins_collections
from library.models import Collection, SourceFile, Video
from library.samples import read, samples
from reelrank.records import Progress

_BLOCK_BYTES = 2**22


def lookalike(user: User, size: int, sampled: bytes) -> Video | None:
    """A video of the user's sight or bin with the same size and samples. It is likely the same, no more."""
    known = Q(video__in=access.visible_videos(user)) | Q(video__in=access.binned_videos(user))
    for file in _at_hand().filter(known, size=size):
        with suppress(OSError):
            if b"".join(samples(file.path, size)) == sampled:
                return file.video
    return None


def own_files(user: User) -> QuerySet[SourceFile]:
    """Those for which an upload may be dropped. Another's video can be unshared or deleted."""
    return _at_hand().filter(video__collection__in=access.own_collections(user))


def holding(files: list[SourceFile], offset: int, block: bytes) -> Iterator[SourceFile]:
    for file in files:
        with suppress(OSError):
            if read(file.path, [offset], len(block)) == [block]:
                yield file


def original_of(path: Path, size: int, fingerprint: str, progress: Progress) -> Video | None:
    """The video that this import is a copy of. What a member keeps to themselves does not count."""
    collections = admins_collections() | Collection.objects.filter(audience=Collection.Audience.MEMBERS)
    twins = list(_at_hand().filter(fingerprint=fingerprint, video__collection__in=collections))
    for offset in range(0, size, _BLOCK_BYTES):
        if not twins:
            break
        progress("Comparing with a video in the library", offset / size)
        twins = list(holding(twins, offset, read(path, [offset], _BLOCK_BYTES)[0]))
    return twins[0].video if twins else None


def said_of(original: Video) -> str:
    if original.binned:
        return f"It is in the bin, as “{original}”. Restore it there, or delete it for good first."
    return f"It is already in the library, as “{original}”."


def _at_hand() -> QuerySet[SourceFile]:
    files = SourceFile.objects.filter(away="").select_related("video").defer("clock")
    return files.order_by(F("video__binned").asc(nulls_first=True), "id")
