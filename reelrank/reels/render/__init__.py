"""Renders clips into one MP4. Importing this loads no decoder."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from reelrank.records import Progress
from reelrank.reels.clips import Clip
from reelrank.reels.render.options import SHAPES, Options, Rendered, Shape

__all__ = ["SHAPES", "Options", "Rendered", "Shape", "check_files", "render"]

_PLAIN = Options()


def render(
    clips: Sequence[Clip],
    path: str | PathLike[str],
    options: Options = _PLAIN,
    progress: Progress | None = None,
) -> Rendered:
    """Writes the clips, in this order, as an H.264/AAC MP4 that appears only once it is whole.

    Raises `BadInput` before the work starts, and `ReelrankError` if a file cannot be read or written.
    An error raised by `progress` cancels, and leaves no file.
    """
    from reelrank.reels.render.writing import write

    return write(clips, Path(path), options, progress or (lambda stage, share: None))


def check_files(options: Options) -> None:
    """Raises `BadInput` for music, a logo or a title that no reel could use. It reads no video."""
    from reelrank.reels.render.writing import try_files

    try_files(options)
