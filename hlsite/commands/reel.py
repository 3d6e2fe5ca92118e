"""`reelrank reel`: videos to a reel or a list of its clips, with no server and no database."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

import reelrank
from hlsite.commands.model_files import read_ranker
from hlsite.commands.progress import ProgressLine
from reelrank.errors import BadInput, file_name
from reelrank.media.chapters import recordings, skips_chapters
from reelrank.media.continuity import continues
from reelrank.records import Mode
from reelrank.reels.choosing import Order
from reelrank.reels.render import Options
from reelrank.reels.render.options import FontLacks
from reelrank.timecode import timecode


@contextmanager
def _stopping_tidily() -> Iterator[None]:
    """Ending as at Ctrl-C removes the drafts, which are hidden and may be gigabytes. nohup is obeyed."""
    with ExitStack() as stack:
        for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):  # Windows has none
            if signal.getsignal(number) is signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)
                stack.callback(signal.signal, number, signal.SIG_DFL)
        yield


@_stopping_tidily()
def reel(
    videos: tuple[Path, ...],
    *,
    outputs: tuple[Path, ...],
    clips: Path | None,
    length: str | None,
    whole: bool,
    order: Order,
    mode: Mode | None,
    model: Path | None,
    uncut: bool,
    overwrite: bool,
    **options: Any,
) -> None:
    if whole == (length is not None):
        raise BadInput("Give either a --length, such as 3m, or --all for the match without dead time.")
    targets = [*outputs, *filter(None, [clips])]
    if not targets:
        raise BadInput("Say where the reel goes: -o reel.mp4, or --clips FOLDER.")
    if model and model.resolve() in map(Path.resolve, outputs):
        raise BadInput(f"{file_name(model)} is the model, so the reel cannot be written there.")
    recorded = recordings(videos, continues)
    progress = ProgressLine()
    try:
        made = reelrank.make_reel(
            [each.paths for each in recorded],
            outputs,
            length=length,
            order=order,
            clips=clips,
            mode=mode,
            ranker=read_ranker(model, "A reel is ranked without one."),
            options=Options(**options),
            uncut=uncut,
            overwrite=overwrite,
            progress=progress,
        )
    except FontLacks as error:
        hint = "Or give --font a .ttf or .otf file that can, such as Noto Sans for that script."
        raise BadInput(f"{error} {hint}") from error
    finally:
        progress.clear()
    # Chapters are missed only between those given: a user may well ask for the last one alone.
    for earlier, later in pairwise(recorded):
        if skips_chapters(earlier.paths[-1], later.paths[0]):
            click.echo(later.note, err=True)
    for note in made.notes:
        click.echo(note, err=True)
    count = f"{len(made.clips)} clip{'s' * (len(made.clips) != 1)}"
    click.echo(
        f"Wrote {count}, {timecode(round(made.length_s))} in all: {', '.join(map(file_name, targets))}"
    )
