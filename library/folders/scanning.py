"""One look at a folder. It decodes nothing, and opens only files that are new, changed or were away."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePath

from django.db import transaction
from django.utils import timezone

from library import duplicates, intake
from library.folders import adding, presence
from library.folders.names import is_passed_over, may_be_video
from library.folders.walking import Found, is_bare, looked_at, walk
from library.models import Collection, SourceFile
from library.models.folders import Folder, Skipped
from library.reach import reach
from reelrank.errors import UnusableVideo
from reelrank.media.chapters import chapter_of
from reelrank.records import Progress

Why = Skipped.Why

QUIET_S = 10.0
"""How long a file must stay the same before it is taken to be whole."""

SECOND_LOOK_S = 1.0

_BARE = "It is empty, as a mount point is without its drive."
_LINK = "It is a link or a device, which is not followed. Add the folder that it leads to."


class Scan:
    def __init__(self, folder: Folder, progress: Progress) -> None:
        self._folder, self._progress = folder, progress
        self._adds = folder.mode != Folder.Mode.KEEP
        self._files = _files_of(folder)
        self._skipped: dict[str, Skipped] = {}
        self._met: set[str] = set()
        self.counts: Counter[str] = Counter()

    def run(self) -> str:
        """Gives why the folder is offline, if it is."""
        root = Path(self._folder.path)
        try:
            if self._folder.path and reach(root, partial(is_bare, root)) and self._files:
                return self._offline(_BARE)
            self._look()
        except OSError as error:
            return self._offline(f"{error.strerror}.")
        return ""

    def _offline(self, cause: str) -> str:
        presence.mark(_files_of(self._folder), SourceFile.Away.OFFLINE)
        return cause

    def _look(self) -> None:
        away, strangers = presence.check(self._files, self._progress)
        new = list(self._new_files(away)) if self._folder.path and (self._adds or away) else []
        # Of two copies, the one with the camera's name is added, so that its next chapter finds it.
        due = sorted(strangers + new, key=lambda found: chapter_of(found.path) is None)
        others = []
        for place, found in enumerate(due):  # moves come first, since one may free the place of another file
            self._progress("Reading the new files", place / len(due))
            if fingerprint := self._unless_moved(found):
                others.append((found, fingerprint))
        if others:
            time.sleep(SECOND_LOOK_S)
        for place, (found, fingerprint) in enumerate(others):
            self._progress("Adding videos", place / len(others))
            try:
                self._take(found, fingerprint)
            except TimeoutError:
                raise
            except OSError as error:
                self._skip(found, Why.UNREADABLE, f"It cannot be read: {str(error.strerror).lower()}.")
        if self._adds:
            stale = [row.pk for location, row in self._skipped.items() if location not in self._met]
            Skipped.objects.filter(pk__in=stale).exclude(why=Why.DELETED).delete()
        files = _files_of(self._folder) if away or others or new else self._files
        self.counts.update(file.away or "present" for file in files)

    def _new_files(self, away: list[presence.Known]) -> Iterator[Found]:
        """Less those that were skipped and are as they were, unless a video has lost just such a file."""
        inner = set(Folder.objects.filter(mode=Folder.Mode.WATCH).values_list("path", flat=True))
        self._skipped = skipped_in(self._folder)
        have, lost = {file.location for file in self._files}, presence.imported().exclude(away="")
        lost_marks, lost_sizes = set(lost.values_list("fingerprint", flat=True)), {file.size for file in away}
        for count, (folder, locations) in enumerate(walk(Path(self._folder.path), self._unreadable, inner)):
            self._progress(f"Looked in {count // 100 * 100} folders", 0)  # each new stage is a write
            fresh = [each for each in locations if each not in have]
            named = [each for each in fresh if may_be_video(each) and not is_passed_over(PurePath(each))]
            self.counts["other"] += len(fresh)
            for found in looked_at(folder, named):
                if isinstance(found, OSError) or (
                    found.regular and not may_be_video(found.location, found.size)
                ):
                    continue
                self.counts["other"] -= 1
                self._met.add(location := adding.storable(found.location))
                row = self._skipped.get(location)
                if row and row.why not in (Why.COPYING, Why.UNREADABLE) and found.stamp == _stamp(row):
                    if row.why == Why.DUPLICATE and row.fingerprint in lost_marks:
                        yield found
                elif self._adds or lost_sizes & {found.size, None}:
                    yield found

    def _unless_moved(self, found: Found) -> str:
        """The fingerprint of a file that is still to be dealt with."""
        try:
            adding.check_name(found)
            if not found.regular:
                raise UnusableVideo(_LINK)
            if not found.size:
                raise UnusableVideo("The file is empty.")
        except UnusableVideo as error:
            self._skip(found, Why.UNUSABLE, str(error))
            return ""
        if not (fingerprint := presence.fingerprint_at(found.path)):
            self._skip(found, Why.UNREADABLE, "It cannot be read.")
            return ""
        with suppress(FileNotFoundError):  # it has moved on
            return "" if adding.find_again(found, fingerprint) else fingerprint
        return ""

    def _take(self, found: Found, fingerprint: str) -> None:
        if file := SourceFile.objects.filter(location=found.location).select_related("video").first():
            self._follow(file, found)
        elif not self._adds or not self._is_whole(found):
            return
        elif adding.was_deleted(fingerprint):
            adding.skip(found, Why.DELETED, adding.DELETED, fingerprint=fingerprint)
        elif video := duplicates.original_of(found.path, found.size, fingerprint, self._progress):
            adding.skip(found, Why.DUPLICATE, f"It is a copy of “{video}”.", fingerprint=fingerprint)
        # Read afresh, since a first scan may take hours, and an admin may correct its collection meanwhile.
        elif folder := Folder.objects.filter(pk=self._folder.pk, mode=self._folder.mode).first():
            adding.add(found, _destination(folder), folder.sport)

    def _follow(self, file: SourceFile, found: Found) -> None:
        """A file that has grown is analysed again. Another in its place is not: no mark would fit it."""
        columns, video = intake.identity(found.path), file.video
        grown = columns["opening"] == file.opening and found.size >= (file.size or 0)
        if video.binned or columns["fingerprint"] == file.fingerprint:
            return
        if (grown or not hasattr(video, "analysis")) and self._is_whole(found):
            with transaction.atomic():
                SourceFile.objects.filter(pk=file.pk).update(**columns)
                Skipped.objects.filter(location=found.location).delete()
                intake.analyse_again(video)

    def _is_whole(self, found: Found) -> bool:
        """It must look the same twice. The file's own dates count only so far: a NAS has its own clock."""
        blanks, now = sum(adding.blanks(found)), timezone.now()
        row = Skipped.objects.filter(location=found.location, why=Why.COPYING).first()
        self._met.add(found.location)
        if row and (_stamp(row), row.blanks) == (found.stamp, blanks):
            since, steady = row.since, True
        else:
            since = now if row else min(now, datetime.fromtimestamp(max(found.changed_s, 0), UTC))
            steady = not blanks
        quiet = (now - since).total_seconds() >= (adding.BLANK_QUIET_S if blanks else QUIET_S)
        if steady and quiet and reach(found.path.parent, partial(Found.at, found.location)) == found:
            return True
        adding.skip(found, Why.COPYING, adding.COPYING, blanks=blanks, since=since)
        self.counts["copying"] += 1
        return False

    def _unreadable(self, location: str, error: OSError) -> None:
        self._met.add(adding.storable(location))
        found = Found(location, 0, 0, 0, regular=False)
        self._skip(found, Why.UNREADABLE, f"The folder cannot be read: {str(error.strerror).lower()}.")

    def _skip(self, found: Found, why: str, note: str) -> None:
        row = self._skipped.get(adding.storable(found.location))
        if self._adds and not (row and (row.note, _stamp(row)) == (note, found.stamp)):
            adding.skip(found, why, note)


def skipped_in(folder: Folder) -> dict[str, Skipped]:
    owns = _owner_test(folder)
    rows = Skipped.objects.filter(location__startswith=folder.prefix)
    return {row.location: row for row in rows if owns(row.location)}


def _destination(folder: Folder) -> Collection:
    """Whoever has ceased to be an admin is handed no more of the server's files."""
    if not (collection := intake.admins_collections().filter(pk=folder.collection_id or 0).first()):
        (collection := intake.collection_named(None)).save()
        Folder.objects.filter(pk=folder.pk).update(collection=collection)
    return collection


def _files_of(folder: Folder) -> list[presence.Known]:
    owns = _owner_test(folder)
    files = presence.known(presence.imported().filter(location__startswith=folder.prefix))
    return [file for file in files if owns(file.location)]


def _owner_test(folder: Folder) -> Callable[[str], bool]:
    """A watched folder within another looks after itself. SQLite's `startswith` ignores case."""
    others = Folder.objects.exclude(pk=folder.pk).exclude(path="")
    if folder.path:
        others = others.filter(mode=Folder.Mode.WATCH)
    prefix = folder.prefix
    inner = tuple(each.prefix for each in others if each.path.startswith(prefix))
    return lambda location: location.startswith(prefix) and not location.startswith(inner)


def _stamp(row: Skipped) -> tuple[int | None, int | None]:
    return row.size, row.modified_ns
