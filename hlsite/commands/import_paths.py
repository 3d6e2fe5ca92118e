"""`reelrank import`: add files and folders in place. One bad file never stops the rest."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
from django.conf import settings

from library.intake import collection_named, import_file
from library.models import Video
from library.sports import sport_named
from reelrank.errors import UnusableVideo


def import_paths(
    paths: Sequence[Path], collection_name: str | None, sport: str | None = None, *, watch: bool = False
) -> None:
    """A sport is given to those that the library has already, too."""
    sport = sport and sport_named(sport)
    collection = collection_named(collection_name)
    added, refused = 0, 0

    def refuse(path: Path | str, cause: object) -> None:
        nonlocal refused
        refused += 1
        click.echo(f"Skipped {click.format_filename(path)}: {cause}", err=True)

    def files(path: Path) -> Iterator[Path]:
        if not path.is_dir():
            yield path
            return
        for folder, folders, names in os.walk(path, onerror=lambda e: refuse(e.filename, e.strerror)):
            folders[:] = sorted(name for name in folders if _worth_entering(Path(folder, name)))
            yield from (Path(folder, name) for name in sorted(names) if not name.startswith("."))

    for given in paths:
        found = list(files(given.expanduser()))
        if not found:
            refuse(given, "The folder holds no files.")
        for path in found:
            try:
                video = import_file(path, collection)
            except UnusableVideo as error:
                refuse(path, error)
                continue
            if sport is not None:
                Video.objects.filter(sources__location=str(path.resolve())).update(sport=sport)
            added += video is not None
            click.echo(f"{'Added' if video else 'Already in the library:'} {click.format_filename(path)}")

    if added:
        click.echo(
            f'{added} added to "{collection.name}" ({collection.seen_by.lower()}), for the server to analyse.'
        )
    if refused:
        raise SystemExit(2)


def _worth_entering(folder: Path) -> bool:
    """Not hidden, not a NAS's thumbnails (`@eaDir`), and not the data folder."""
    return not folder.name.startswith((".", "@")) and folder.resolve() != settings.DATA_DIR
