"""`reelrank import`: add files and folders in place. One bad file never stops the rest."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click
from django.template.defaultfilters import pluralize

from library.folders import keeping
from library.folders.importing import LeftAlone, Outcome, import_file
from library.folders.names import is_passed_over, may_be_video
from library.folders.walking import walk
from library.intake import collection_named
from library.models import Video
from library.models.folders import Folder
from library.sports import sport_named
from reelrank.errors import BadInput, UnusableVideo
from reelrank.media.chapters import recordings

_SAID = {
    Outcome.ADDED: "Added {path}",
    Outcome.KNOWN: "Already in the library: {path}",
    Outcome.MOVED: "Found “{video}” again: {path}",
    Outcome.COPY: "Already in the library, as “{video}”: {path}",
}


def import_paths(
    paths: Sequence[Path], collection_name: str | None, sport: str | None = None, *, watch: bool = False
) -> None:
    run = _Import(collection_name, sport and sport_named(sport), watch)
    for given in paths:
        run.take(given.expanduser())
    if run.passed_over:
        click.echo(f"Passed over {run.passed_over} hidden or other file{pluralize(run.passed_over)}.")
    if run.added:
        seen_by = run.collection.seen_by.lower()
        click.echo(f'{run.added} added to "{run.collection.name}" ({seen_by}), for the server to analyse.')
    if run.refused:
        raise SystemExit(2)


class _Import:
    def __init__(self, collection_name: str | None, sport: str | None, watch: bool) -> None:
        self.collection, self._sport, self._watch = collection_named(collection_name), sport, watch
        self.added = self.refused = self.passed_over = 0

    def take(self, given: Path) -> None:
        try:
            if self._watch or given.is_dir():
                self._take_folder(given)
            else:
                self._take_file(given)
        except OSError as error:
            self._refuse(given, f"{error.strerror}.")
        except BadInput as error:
            self._refuse(given, error)

    def _take_folder(self, given: Path) -> None:
        root = keeping.located(given.absolute())
        if not (files := list(self._files(given))) and not self._watch:
            raise BadInput("The folder holds no files to import.")
        taken = [path for path in files if self._take_file(path)]
        for recording in recordings(taken):
            if recording.paths[1:]:
                click.echo(
                    f"{len(recording.paths)} chapters from {_shown(recording.paths[0])} make one video."
                )
            if recording.note:
                click.echo(recording.note)
        if self._watch:
            keeping.register(root, self.collection, Folder.Mode.WATCH, self._sport or "")
            click.echo(f"Watching {_shown(root)} whenever the server runs. Its Folders page can stop that.")
        elif taken and self.collection.pk:
            keeping.register(root, self.collection, Folder.Mode.KEEP, self._sport or "")

    def _files(self, folder: Path) -> Iterator[Path]:
        """An import tries every file, whatever its ending. A watched folder may hold anything."""
        for _, locations in walk(folder, lambda inner, error: self._refuse(inner, f"{error.strerror}.")):
            for path in map(Path, locations):
                if is_passed_over(path) or (self._watch and not may_be_video(path.name)) or path.is_dir():
                    self.passed_over += 1
                else:
                    yield path

    def _take_file(self, path: Path) -> bool:
        """A sport is given to those that the library has already, too."""
        try:
            outcome, video = import_file(path, self.collection, self._sport or "", revive=not self._watch)
        except UnusableVideo as error:
            self._refuse(path, error, counts=not (self._watch and isinstance(error, LeftAlone)))
            return False
        if self._sport is not None and outcome != Outcome.ADDED:
            Video.objects.filter(pk=video.pk).update(sport=self._sport)
        self.added += outcome == Outcome.ADDED
        click.echo(_SAID[outcome].format(path=_shown(path), video=video))
        return True

    def _refuse(self, path: Path | str, cause: object, *, counts: bool = True) -> None:
        self.refused += counts
        click.echo(f"Skipped {_shown(path)}: {cause}", err=True)


def _shown(path: Path | str) -> str:
    return click.format_filename(path)
