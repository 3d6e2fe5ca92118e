"""Where a video's descriptions lie. They go by time and footage, so that they outlast its analyses."""

from functools import lru_cache
from pathlib import Path
from uuid import UUID

from library.models import Video
from reelrank.search.sketch import SEARCH_VERSION

VECTORS, SKETCH = "vectors.safetensors", "sketch"


def root(video_id: UUID) -> Path:
    return Video(id=video_id).folder / "words"


def folder(video_id: UUID, fingerprint: str) -> Path:
    return root(video_id) / f"{fingerprint}-{SEARCH_VERSION}"


@lru_cache(maxsize=4096)
def sketch(video_id: UUID, fingerprint: str) -> Path:
    """A search asks for every video's, and working one out takes longer than reading the file."""
    return folder(video_id, fingerprint) / SKETCH


def milliseconds(moment_s: float) -> int:
    return round(moment_s * 1000)


def picture_name(moment_ms: int) -> str:
    return f"{moment_ms}.webp"
