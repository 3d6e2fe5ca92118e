"""The described frames of one video. They go by time, so that they outlast corrections and new analyses."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from reelrank.records import Floats, Span

WIDTH = 768


@dataclass(frozen=True, eq=False)
class Frames:
    times_s: Floats = field(default_factory=lambda: np.empty(0))
    """Rising."""

    vectors: NDArray[np.float16] = field(default_factory=lambda: np.empty((0, WIDTH), np.float16))

    @classmethod
    def read(cls, path: Path) -> "Frames":
        """None are known if the file is missing or damaged."""
        with suppress(FileNotFoundError, safetensors.SafetensorError):
            return cls(**safetensors.numpy.load(path.read_bytes()))
        return cls()

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save({"times_s": self.times_s, "vectors": self.vectors})

    def __add__(self, other: "Frames") -> "Frames":
        times_s, order = np.unique(np.r_[self.times_s, other.times_s], return_index=True)
        return Frames(times_s, np.vstack([self.vectors, other.vectors])[order])

    def lacking(self, windows: Sequence[Span]) -> list[Span]:
        return [window for window in windows if not self._inside(window)]

    def within(self, windows: Sequence[Span]) -> "Frames":
        """Less the frames of what has since been left out or deleted."""
        rows = sorted({row for window in windows for row in self._inside(window)})
        return Frames(self.times_s[rows], self.vectors[rows])

    def _inside(self, window: Span) -> range:
        return range(*self.times_s.searchsorted([window.start_s, window.end_s]))
