"""Which file a browser is given for a video: only ever one that shows what was analysed."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from library.models import Analysis

_SAMPLED_BYTES = 2**14
_HEAVY_BITS_PER_S = 4_000_000


@dataclass(frozen=True)
class WholeFile:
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


def playable(analysis: Analysis) -> bool:
    """Whether it can be shown now, as one file or in pieces."""
    return is_intact(analysis) or analysis.playback_copy.is_file()


def is_intact(analysis: Analysis) -> bool:
    """Whether the footage that was analysed is still in its place."""
    files = list(analysis.video.sources.order_by("position"))
    return analysis.fingerprint == files[0].fingerprint and all(
        file.fingerprint == fingerprint(file.path) for file in files
    )


def whole_file(analysis: Analysis) -> WholeFile | None:
    """The original, where a browser's time is the playback clock, or a copy that an earlier release made."""
    if analysis.playback_copy.is_file():
        return WholeFile(analysis.playback_copy, "video/mp4")
    files = list(analysis.video.sources.all())
    if len(files) == 1 and files[0].media_type and is_intact(analysis):
        return WholeFile(files[0].path, files[0].media_type)
    return None


def is_heavy(analysis: Analysis) -> bool:
    """Whether phones get a light version."""
    try:
        size = sum(file.path.stat().st_size for file in analysis.video.sources.all())
    except OSError:
        return False
    return 8 * size > _HEAVY_BITS_PER_S * analysis.duration_s
