"""Opens a file that nobody vouches for, or says why it cannot be opened."""

import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import Container, InputContainer

from reelrank.errors import UnusableVideo

# None of these follows a reference to another file, as playlists and image sequences do.
DEMUXERS = ("mov", "matroska", "mpegts", "mpeg", "avi", "flv", "asf", "mxf", "ogg", "dv", "wtv")

PICTURE = "This is a picture, not a video."
SOUND = "This is a sound file: it has no moving picture."
NOT_VIDEO = "This is not a video, or not in a format that Reelrank reads."
NO_INDEX = "The video's index is missing or damaged: the recording or the copy was cut off."

_HEAD_BYTES = 512
_CAUSES = (
    (
        rb"\xff\xd8\xff|\x89PNG|GIF8|II\*\0|MM\0\*|BM....\0\0\0\0|RIFF....WEBP|....ftyp(hei|avif|mif1)",
        PICTURE,
    ),
    (
        rb"(\xef\xbb\xbf)?\s*(#EXTM3U|ffconcat|\[playlist\]|.*<(MPD|playlist|ASX|asx|smil)\b)",
        "This is a playlist, not a video. Add the videos that it lists.",
    ),
    (rb"ID3|fLaC|RIFF....WAVE|RF64|FORM....AIF|caff|#!AMR|\x0b\x77|\xff[\xe2-\xfd]", SOUND),
    (rb"....(ftyp|mdat|moov|wide)", NO_INDEX),
    (rb"\x1a\x45\xdf\xa3|RIFF....AVI ", "The video's header is damaged or cut off."),
)


def read_head(path: Path) -> bytes:
    """The first bytes of the file, which must be an ordinary one that is not empty."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise UnusableVideo("This is a folder, not a video file.")
        if not stat.S_ISREG(mode):
            raise UnusableVideo("This is a device or a pipe, not a video file.")
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except (FileNotFoundError, NotADirectoryError, ValueError) as error:
        raise UnusableVideo("The file does not exist.") from error
    except OSError as error:
        raise UnusableVideo(f"The file cannot be read: {str(error.strerror).lower()}.") from error
    if not head:
        raise UnusableVideo("The file is empty.")
    return head


@contextmanager
def open_video(path: Path) -> Iterator[InputContainer]:
    head = read_head(path)
    try:
        container = av.open(
            # The prefix keeps a name with a colon from being taken for a protocol.
            f"file:{path.absolute()}",
            "r",
            container_options={
                "format_whitelist": ",".join(DEMUXERS),
                "protocol_whitelist": "file",
                "fflags": "+genpts",
                # A transport stream is otherwise given up at the first 64 KiB of damage.
                "resync_size": str(2**31 - 1),
            },
            metadata_errors="replace",
        )
    except av.FFmpegError as error:
        causes = (cause for pattern, cause in _CAUSES if re.match(pattern, head, re.DOTALL))
        raise UnusableVideo(next(causes, NOT_VIDEO)) from error
    with container:
        yield container


def demuxer(container: Container) -> str:
    """The container's name in `DEMUXERS`."""
    return container.format.name.split(",")[0]
