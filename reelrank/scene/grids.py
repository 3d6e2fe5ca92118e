"""A video's grids on disk: for each segment, ten frames of regions by channels, a byte each.

The file holds the frames' bytes, then an index as safetensors, then the index's length. So it is written
as the video is decoded, and any frame can be mapped without reading the others.
"""

import math
import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, Self, TypeAlias

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from reelrank.errors import BadInput
from reelrank.models.folds import Indices
from reelrank.records import Floats

Singles: TypeAlias = NDArray[np.float32]

FRAMES = 10
MOST_BYTES_PER_HOUR = 250e6
_LENGTH_BYTES = 8


@dataclass(frozen=True, eq=False)
class Grids:
    """Holds no file open, so a library of any size can be opened at once."""

    path: Path
    backbone: str
    """The name of the network that made them."""

    shape: tuple[int, ...]
    """Of one frame: rows, columns, channels. The regions tile the whole upright picture evenly."""

    spans_s: Floats
    """(n, 2): the segments."""

    pooled: Singles
    """(n, channels): each segment's mean over its frames and regions."""

    _frames: Indices
    _times_s: Floats
    _scales: Singles
    _identity: tuple[int, int]

    @classmethod
    def open(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                end = file.seek(-_LENGTH_BYTES, os.SEEK_END)
                start = file.seek(end - int.from_bytes(file.read(), "little"))
                index = safetensors.numpy.load(file.read(end - start))
                identity = _identity(file)
            name, shape = index["backbone"].tobytes().decode(), tuple(index["shape"].tolist())
            segments = index["spans"], index["pooled"], index["frames"]
            grids = cls(path, name, shape, *segments, index["times"], index["scales"], identity)
        except (OSError, ValueError, KeyError, safetensors.SafetensorError) as error:
            raise BadInput(f"{path.name} is missing, or is not a whole file of grids.") from error
        if start != len(grids._scales) * math.prod(shape):
            raise BadInput(f"{path.name} is not a whole file of grids.")
        return grids

    def __len__(self) -> int:
        return len(self.spans_s)

    @property
    def frames(self) -> int:
        return int(self._frames.shape[1])

    @property
    def times_s(self) -> Floats:
        """(n, frames): when each frame is shown. A short segment repeats some."""
        return self._times_s[self._frames]

    def read(self, rows: Indices) -> tuple[NDArray[np.uint8], Singles]:
        """Codes (k, frames, *shape) and scales (k, frames). Their product is the value."""
        frames = self._frames[rows]
        with suppress(OSError), self.path.open("rb") as file:
            if _identity(file) == self._identity:
                mapped = np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), np.uint8)
                codes = mapped[: len(self._scales) * math.prod(self.shape)].reshape(-1, *self.shape)
                return codes.take(frames, axis=0), self._scales[frames]
        raise BadInput(f"The grids in {self.path.name} were removed or replaced while in use.")


def _identity(file: BinaryIO) -> tuple[int, int]:
    status = os.fstat(file.fileno())
    return status.st_ino, status.st_size


class GridWriter:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.times_s: list[float] = []
        self.scales: list[Singles] = [np.empty(0, np.float32)]
        self.spans_s: list[tuple[float, float]] = []
        self.frames: list[Indices] = []
        self.pooled: list[Singles] = []

    def add(
        self, span_s: tuple[float, float], times_s: Floats, values: Singles, frames: int = FRAMES
    ) -> None:
        """One segment. `values` (k, *shape) are not negative, and are repeated evenly to make `frames`."""
        scales = np.maximum(values.max(axis=(1, 2, 3)) / 255, 1e-12).astype(np.float32)
        self._file.write((values / scales[:, None, None, None]).round().astype(np.uint8).tobytes())
        self.frames.append(len(self.times_s) + np.arange(frames) * len(values) // frames)
        self.times_s += times_s.tolist()
        self.scales.append(scales)
        self.spans_s.append(span_s)
        self.pooled.append(values.mean(axis=(0, 1, 2)))

    def copy(self, grids: Grids, row: int) -> None:
        """One segment of another file, to the bit."""
        (codes,), (scales,), times_s = *grids.read(np.array([row])), grids.times_s[row]
        _, firsts, frames = np.unique(grids._frames[row], return_index=True, return_inverse=True)
        self._file.write(codes[firsts].tobytes())
        self.frames.append(len(self.times_s) + frames)
        self.times_s += times_s[firsts].tolist()
        self.scales.append(scales[firsts])
        self.spans_s.append(tuple(grids.spans_s[row]))
        self.pooled.append(grids.pooled[row])


@contextmanager
def writing(path: Path, backbone: str, shape: tuple[int, ...]) -> Iterator[GridWriter]:
    """The file appears whole or not at all."""
    with TemporaryDirectory(dir=path.parent, prefix=".grids-") as folder:
        part = Path(folder) / "part"
        with part.open("wb") as file:
            yield (writer := GridWriter(file))
            index = safetensors.numpy.save(
                {
                    "backbone": np.frombuffer(backbone.encode(), np.uint8),
                    "shape": np.array(shape),
                    "spans": np.array(writer.spans_s, float).reshape(-1, 2),
                    "pooled": np.array(writer.pooled, np.float32).reshape(-1, shape[-1]),
                    "frames": np.array(writer.frames or np.empty((0, FRAMES)), int),
                    "times": np.array(writer.times_s, float),
                    "scales": np.concatenate(writer.scales),
                }
            )
            file.write(index + len(index).to_bytes(_LENGTH_BYTES, "little"))
        part.replace(path)
