"""Which file a browser is given for a video."""

from dataclasses import dataclass
from pathlib import Path

from library.models import Video


@dataclass(frozen=True)
class Playable:
    path: Path
    media_type: str


def playable(video: Video) -> Playable | None:
    """The original where the browser's time is the playback clock, else the copy once it is made."""
    source = video.source
    if source.media_type:
        # A file that was replaced since its analysis is no longer the video that was shared.
        unchanged = source.path.is_file() and source.path.stat().st_size == source.size
        return Playable(source.path, source.media_type) if unchanged else None
    return Playable(video.playback_copy, "video/mp4") if video.playback_copy.is_file() else None
