"""The failures that the engine reports. Each message is one line, written for the user."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


class ReelrankError(Exception):
    """Base of every failure that the user can act on."""


class UnusableVideo(ReelrankError):
    """The file cannot be analysed. The message names the cause, and never the file's path."""


class BadInput(ReelrankError, ValueError):
    """Features, scores, marks or settings that cannot be used as given."""


def file_name(path: os.PathLike[str]) -> str:
    """A path as it can stand in a message."""
    return " ".join(os.fsencode(path).decode(errors="replace").splitlines())


@contextmanager
def naming(video: os.PathLike[str], *more: os.PathLike[str]) -> Iterator[None]:
    """Says which video is unusable, for the person who typed its path. Of several files, `probe` says it."""
    try:
        yield
    except UnusableVideo as error:
        if more:
            raise
        raise UnusableVideo(f"{file_name(video)}: {error}") from error
