"""What a few reads tell of a file, however large it is."""

import hashlib
from pathlib import Path

from library.reach import reach

SAMPLES, SAMPLE_BYTES = 32, 2**14


def digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=12).hexdigest()


def samples(path: Path, size: int) -> list[bytes]:
    """Evenly spread, from its first byte to its last. static/js/upload/asking.js takes the same."""
    last = max(size - SAMPLE_BYTES, 0)
    return read(path, [last * number // (SAMPLES - 1) for number in range(SAMPLES)], SAMPLE_BYTES)


def opening(path: Path) -> str:
    return digest(read(path, [0], SAMPLE_BYTES)[0])


def read(path: Path, offsets: list[int], length: int) -> list[bytes]:
    def blocks() -> list[bytes]:
        found = []
        with path.open("rb") as file:
            for offset in offsets:
                file.seek(offset)
                found.append(file.read(length))
        return found

    return reach(path.parent, blocks)
