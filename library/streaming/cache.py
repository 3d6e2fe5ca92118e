"""The folder of converted pieces. It holds nothing that cannot be made again, and may be deleted."""

import errno
import os
import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path

from django.conf import settings

_FILLED = 0.9
"""Trimming leaves this share of the limit, so that it is not needed for every piece."""

_LOOK_EVERY = 0.05
"""Each worker measures the cache once it has added this share of the limit."""

_SPARE_BYTES = 10**9
"""The cache gives way before the disk is too full for marks and uploads."""

_ALWAYS_KEPT = 8
"""The latest pieces are about to be fetched."""

_DRAFT_LASTS_S = 600

_unmeasured_bytes: float = float("inf")


def root() -> Path:
    return Path(settings.DATA_DIR, "playback")


def folder_of(video_id: uuid.UUID) -> Path:
    return root() / str(video_id)


def write_whole(path: Path, content: bytes) -> None:
    """The file is whole or absent, whenever the writer is killed and however many write it at once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{uuid.uuid4().hex}.draft")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def store(path: Path, content: bytes) -> None:
    global _unmeasured_bytes
    try:
        write_whole(path, content)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        trim(wanted_bytes=_SPARE_BYTES)
        write_whole(path, content)
    use(path)
    _unmeasured_bytes += len(content)
    if _unmeasured_bytes > _LOOK_EVERY * settings.PLAYBACK_LIMIT_BYTES or _lacking_bytes() > 0:
        _unmeasured_bytes = 0
        trim(wanted_bytes=2 * _lacking_bytes())


def use(path: Path) -> bool:
    """Whether the file is there. If so, it now counts as the latest used."""
    try:
        os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))
    except OSError:
        return path.is_file()
    return True


def trim(wanted_bytes: int = 0) -> None:
    """Drop the pieces that were used longest ago, to keep the limit and to free `wanted_bytes`."""
    pieces = []
    for path in root().glob("*/*/*"):
        with suppress(OSError):
            status = path.stat()
            if path.suffix == ".ts":
                pieces.append((status.st_atime_ns, status.st_size, path))
            elif path.suffix == ".draft" and time.time() - status.st_mtime > _DRAFT_LASTS_S:
                path.unlink()
    excess = max(sum(size for _, size, _ in pieces) - _FILLED * settings.PLAYBACK_LIMIT_BYTES, wanted_bytes)
    for _, size, path in sorted(pieces)[:-_ALWAYS_KEPT]:
        if excess <= 0:
            break
        with suppress(OSError):  # Windows keeps a file that is being sent
            path.unlink()
            excess -= size


def _lacking_bytes() -> int:
    return max(_SPARE_BYTES - shutil.disk_usage(settings.DATA_DIR).free, 0)
