"""`reelrank import`: add files and folders in place. One bad file never stops the rest."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from library.intake import collection_named, import_file
from reelrank.errors import UnusableVideo


def import_paths(paths: Sequence[Path], collection_name: str | None) -> None:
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
            folders[:] = sorted(name for name in folders if not name.startswith((".", "@")))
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
            added += video is not None
            click.echo(f"{'Added' if video else 'Already in the library:'} {click.format_filename(path)}")

    if added:
        click.echo(f'{added} added to "{collection.name}". A running server analyses them in turn.')
    if refused:
        raise SystemExit(2)
