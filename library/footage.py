"""A video's files as the engine reads them. For workers only, since it loads a decoder."""

from library.models import Video
from library.playback import fingerprint
from reelrank.errors import UnusableVideo
from reelrank.media.probe import probe
from reelrank.media.source import Source


def probed(video: Video) -> Source:
    """Raises `UnusableVideo` unless it is the footage that was inspected."""
    source = probe(video.source.path)
    check_unchanged(video)
    return source


def check_unchanged(video: Video) -> None:
    file = video.source
    if fingerprint(file.path) != file.fingerprint:
        raise UnusableVideo("The file changed while it was in use. Try again once it is complete.")
