"""Which file a browser is given for a video: only ever one that shows what was analysed."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from library.models import Analysis, SourceFile
from library.reach import reach
from library.samples import SAMPLE_BYTES, digest

_PAGE_PATIENCE_S = 0.5
_HEAVY_BITS_PER_S = 4_000_000


@dataclass(frozen=True)
class WholeFile:
    path: Path
    media_type: str


def fingerprint(path: Path) -> str:
    """Tells a replaced file from the original, cheaply. A date would change with a mere copy."""
    try:
        size, hashed = path.stat().st_size, hashlib.blake2b(digest_size=12)
        with path.open("rb") as file:
            for offset in (0, size // 2, max(size - SAMPLE_BYTES, 0)):
                file.seek(offset)
                hashed.update(b"%d " % size + file.read(SAMPLE_BYTES))
    except OSError:
        return ""
    return hashed.hexdigest()


def together(fingerprints: Sequence[str]) -> str:
    """That of a video, from those of its files in order."""
    return fingerprints[0] if len(fingerprints) == 1 else digest(" ".join(fingerprints).encode())


def analysed_files(analysis: Analysis) -> list[SourceFile]:
    """Fewer than the video's while a later chapter waits to be analysed. None if one was replaced."""
    files = analysis.video.files
    while files and together([file.fingerprint for file in files]) != analysis.fingerprint:
        files.pop()
    return files


def playable(analysis: Analysis) -> bool:
    """Whether it can be shown now, as one file or in pieces. A page does not wait for a slow drive."""
    try:
        return _is_intact(analysis, _PAGE_PATIENCE_S) or analysis.playback_copy.is_file()
    except TimeoutError:
        return True


def is_intact(analysis: Analysis) -> bool:
    """Whether the footage that was analysed is still in its place."""
    try:
        return _is_intact(analysis)
    except TimeoutError:
        return False


def _is_intact(analysis: Analysis, patience_s: float | None = None) -> bool:
    files = analysed_files(analysis)
    return bool(files) and all(
        file.away != SourceFile.Away.OFFLINE
        and file.fingerprint == reach(file.path.parent, partial(fingerprint, file.path), patience_s)
        for file in files
    )


def whole_file(analysis: Analysis) -> WholeFile | None:
    """The original, where a browser's time is the playback clock, or a copy that an earlier release made."""
    if analysis.playback_copy.is_file():
        return WholeFile(analysis.playback_copy, "video/mp4")
    files = analysed_files(analysis)
    if len(files) == 1 and files[0].media_type and is_intact(analysis):
        return WholeFile(files[0].path, files[0].media_type)
    return None


def is_heavy(analysis: Analysis) -> bool:
    """Whether phones get a light version."""
    try:
        size = sum(file.path.stat().st_size for file in analysed_files(analysis))
    except OSError:
        return False
    return 8 * size > _HEAVY_BITS_PER_S * analysis.duration_s
