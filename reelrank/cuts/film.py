"""A video as tiny grey frames. They lie in a file, so that memory does not grow with its length."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO, TypeAlias

import numpy as np
from numpy.typing import NDArray

from reelrank.errors import UnusableVideo
from reelrank.media.decode import frames
from reelrank.media.source import Source
from reelrank.records import Floats

Pictures: TypeAlias = NDArray[np.float32]


@dataclass(frozen=True)
class Grain:
    pixels: int
    step_s: float


MATCH = Grain(64 * 36, 1 / 8)
EDIT = Grain(96 * 54, 1 / 12)
"""Finer, since the edit is resampled to the match's frames, and bars may take most of its picture."""


@dataclass(frozen=True, eq=False)
class Film:
    times_s: Floats
    duration_s: float
    shape: tuple[int, int]
    aspect: float
    _file: IO[bytes]

    def at(self, times_s: Floats) -> Pictures:
        """(times, height, width), blended from the nearest frames. The times must lie close together."""
        places = np.interp(times_s, self.times_s, np.arange(len(self.times_s)))
        before, after = np.floor(places).astype(int), np.ceil(places).astype(int)
        first, size = int(before.min()), self.shape[0] * self.shape[1]
        self._file.seek(first * size)
        read = self._file.read((int(after.max()) + 1 - first) * size)
        pixels = np.frombuffer(read, np.uint8).reshape(-1, *self.shape)
        share = (places - before).astype(np.float32)[:, None, None]
        return np.asarray(pixels[before - first] * (1 - share) + pixels[after - first] * share, np.float32)


@contextmanager
def filmed(source: Source, grain: Grain, progress: Callable[[float], None]) -> Iterator[Film]:
    aspect = source.width / source.height
    shape = round((grain.pixels / aspect) ** 0.5), round((grain.pixels * aspect) ** 0.5)
    with TemporaryFile() as file:
        times_s = []
        for frame in frames(source, step_s=grain.step_s):
            file.write(frame.grey(*shape).tobytes())
            times_s.append(frame.time_s)
            progress(min(frame.time_s / source.duration_s, 1))
        if not times_s:
            raise UnusableVideo("No frame of the video can be decoded: it is damaged or encrypted.")
        yield Film(np.array(times_s), source.duration_s, shape, aspect, file)
