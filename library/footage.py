"""A video's files as the engine reads them. For workers only, since it loads a decoder."""

import hashlib
import inspect
import pickle
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from library import intake
from library.folders.presence import fingerprint_at
from library.models import Analysis, SourceFile, Video
from library.playback import analysed_files
from library.streaming import cache
from reelrank.errors import UnusableVideo
from reelrank.media.joining import joined
from reelrank.media.probe import probe
from reelrank.media.source import Source

_OUT_OF_REACH = "The file cannot be read. It may have moved, or its drive may be offline."


def probed(video: Video) -> Source:
    """Raises `UnusableVideo` unless it is the footage that was inspected.

    Probing reads the whole file, so its result is kept.
    """
    check_unchanged(video)  # first, since it gives up on a drive that hangs
    try:
        source: Source = pickle.loads(_index(video).read_bytes())
    except Exception:  # noqa: BLE001  (a damaged pickle may raise anything)
        source = probe([file.path for file in video.files])
        check_unchanged(video)
        remember(video, source)
    return source


def take_stock(video: Video) -> None:
    """Take its files as they now are. Raises `UnusableVideo`."""
    files = video.files
    try:
        # Before the probe, so that a file which changes during it is seen to have changed.
        identities = [intake.identity(file.path) for file in files]
    except OSError as error:
        raise UnusableVideo(_OUT_OF_REACH) from error
    source = probe([file.path for file in files])
    for file, identity, (_, alone) in zip(files, identities, source.files, strict=True):
        row = SourceFile.objects.filter(pk=file.pk)
        row.update(clock=alone.clock.to_json(), media_type=alone.media_type or "", **identity)
    remember(video, source)


def analysed(analysis: Analysis) -> Source:
    """Raises `UnusableVideo` unless it is the footage that this analysis saw."""
    if not (count := len(analysed_files(analysis))):
        raise UnusableVideo("The file has changed since it was analysed.")
    whole = probed(analysis.video)
    if count == len(whole.files):
        return whole
    return joined([file.source for file in whole.files[:count]]) if count > 1 else whole.files[0].source


def remember(video: Video, source: Source) -> None:
    """Keep what probing the video's inspected files gave."""
    with suppress(OSError):  # on a full disk, they are probed again
        for stale in cache.folder_of(video.id).glob("index-*.pickle"):
            stale.unlink()
        cache.write_whole(_index(video), pickle.dumps(source))


def check_unchanged(video: Video) -> None:
    for file in video.sources.all():
        if not (found := fingerprint_at(file.path)):
            raise UnusableVideo(_OUT_OF_REACH)
        if found != file.fingerprint:
            raise UnusableVideo("The file changed while it was in use. Try again once it is complete.")


def _index(video: Video) -> Path:
    """Named for all that it depends on: the files, their places and the code."""
    files = [(str(file.path), file.fingerprint) for file in video.files]
    key = repr((files, version("reelrank"), Path(inspect.getfile(Source)).read_bytes()))
    return (
        cache.folder_of(video.id) / f"index-{hashlib.blake2b(key.encode(), digest_size=8).hexdigest()}.pickle"
    )
