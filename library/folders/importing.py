"""Importing one file here and now, for someone who waits to hear how it went. It loads a decoder."""

import time
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from library import duplicates
from library.folders import adding, presence
from library.folders.walking import Found
from library.models import Collection, SourceFile, Video
from library.models.folders import Skipped
from reelrank.errors import UnusableVideo
from reelrank.media.opening import read_head
from reelrank.media.probe import probe

_QUIET_S = 0.5


class Outcome(Enum):
    ADDED = auto()
    KNOWN = auto()
    MOVED = auto()
    COPY = auto()


class Imported(NamedTuple):
    outcome: Outcome
    video: Video


class LeftAlone(UnusableVideo):
    """Nothing is wrong with the file: it is not whole yet, or its video was removed."""


def import_file(path: Path, collection: Collection, sport: str = "", *, revive: bool = True) -> Imported:
    """Add a file where it lies. Without `revive`, not if its video was deleted. Raises `UnusableVideo`."""
    read_head(path)
    if not SourceFile(location=str(path.resolve())).in_place:
        raise UnusableVideo("It lies among the library's own files.")
    try:
        adding.check_name(found := Found.at(str(path.resolve())))
        imported = _known(found) or _take(found, collection, sport, revive)
    except OSError as error:
        raise UnusableVideo(f"The file cannot be read: {str(error.strerror).lower()}.") from error
    if imported.video.binned:
        raise LeftAlone(duplicates.said_of(imported.video))
    return imported


def _known(found: Found) -> Imported | None:
    video = Video.with_binned.filter(sources__location=found.location).first()
    return Imported(Outcome.KNOWN, video) if video else None


def _take(found: Found, collection: Collection, sport: str, revive: bool) -> Imported:
    if not (fingerprint := presence.fingerprint_at(found.path)):  # it would match any video that has none yet
        raise UnusableVideo("The file cannot be read, or its drive does not answer.")
    if video := adding.find_again(found, fingerprint):
        return Imported(Outcome.MOVED, video)
    if not revive and adding.was_deleted(fingerprint):
        raise LeftAlone(adding.DELETED)
    age_s = abs(time.time() - found.changed_s)
    time.sleep(max(_QUIET_S - age_s, 0))
    blanks = adding.blanks(found) if age_s < adding.BLANK_QUIET_S else [False]
    if Found.at(found.location) != found or blanks[-1]:
        raise LeftAlone(adding.COPYING)
    if video := duplicates.original_of(found.path, found.size, fingerprint, lambda *_: None):
        adding.skip(found, Skipped.Why.DUPLICATE, duplicates.said_of(video), fingerprint=fingerprint)
        return Imported(Outcome.COPY, video)
    try:
        probe(found.path)
    except UnusableVideo as error:
        adding.skip(found, Skipped.Why.UNUSABLE, str(error))
        raise
    if video := adding.add(found, collection, sport):
        return Imported(Outcome.ADDED, video)
    return Imported(Outcome.KNOWN, Video.with_binned.filter(sources__location=found.location)[0])
