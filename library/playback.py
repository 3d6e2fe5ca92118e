"""Which file a browser is given for a video: only ever one that shows what was analysed."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from library.models import Analysis

_SAMPLED_BYTES = 2**14


@dataclass(frozen=True)
class Playable:
    path: Path
    media_type: str


def fingerprint(path: Path) -> str:
    """Tells a replaced file from the original, cheaply. A date would change with a mere copy."""
    try:
        size, digest = path.stat().st_size, hashlib.blake2b(digest_size=12)
        with path.open("rb") as file:
            for offset in (0, size // 2, max(size - _SAMPLED_BYTES, 0)):
                file.seek(offset)
                digest.update(b"%d " % size + file.read(_SAMPLED_BYTES))
    except OSError:
        return ""
    return digest.hexdigest()


def playable(analysis: Analysis) -> Playable | None:
    """The original where the browser's time is the playback clock, else the copy once it is made."""
    if analysis.playback_copy.is_file():
        return Playable(analysis.playback_copy, "video/mp4")
    source = analysis.video.source
    if source.media_type and analysis.fingerprint == source.fingerprint == fingerprint(source.path):
        return Playable(source.path, source.media_type)
    return None
