"""A video's files as the engine reads them. For workers only, since it loads a decoder."""

import hashlib
import inspect
import pickle
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from library.models import Analysis, Video
from library.playback import fingerprint
from library.streaming import cache
from reelrank.errors import UnusableVideo
from reelrank.media.probe import probe
from reelrank.media.source import Source


def probed(video: Video) -> Source:
    """Raises `UnusableVideo` unless it is the footage that was inspected.

    Probing reads the whole file, so its result is kept.
    """
    try:
        source: Source = pickle.loads(_index(video).read_bytes())
    except Exception:  # noqa: BLE001  (a damaged pickle may raise anything)
        source = probe([file.path for file in video.sources.order_by("position")])
        check_unchanged(video)
        remember(video, source)
    else:
        check_unchanged(video)
    return source


def analysed(analysis: Analysis) -> Source:
    """Raises `UnusableVideo` unless it is the footage that this analysis saw."""
    if analysis.fingerprint != analysis.video.source.fingerprint:
        raise UnusableVideo("The file has changed since it was analysed.")
    return probed(analysis.video)


def remember(video: Video, source: Source) -> None:
    """Keep what probing the video's inspected files gave."""
    with suppress(OSError):  # on a full disk, they are probed again
        for stale in cache.folder_of(video.id).glob("index-*.pickle"):
            stale.unlink()
        cache.write_whole(_index(video), pickle.dumps(source))


def check_unchanged(video: Video) -> None:
    for file in video.sources.all():
        if not (found := fingerprint(file.path)):
            raise UnusableVideo("The file cannot be read. It may have moved, or its drive may be offline.")
        if found != file.fingerprint:
            raise UnusableVideo("The file changed while it was in use. Try again once it is complete.")


def _index(video: Video) -> Path:
    """Named for all that it depends on: the files, their places and the code."""
    files = [(str(file.path), file.fingerprint) for file in video.sources.order_by("position")]
    key = repr((files, version("reelrank"), Path(inspect.getfile(Source)).read_bytes()))
    return (
        cache.folder_of(video.id) / f"index-{hashlib.blake2b(key.encode(), digest_size=8).hexdigest()}.pickle"
    )
