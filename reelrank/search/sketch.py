"""A video's vectors in a fraction of the room, so that a search can read those of a whole library.

The frames of one match look much alike, so a few directions hold nearly all that tells them apart.
The frames that those fit worst are the rare sights that people search for, and keep what is left over too.
"""

import struct
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from reelrank.errors import BadInput
from reelrank.image_text import Vectors
from reelrank.records import Floats
from reelrank.search.frames import WIDTH, Frames

SEARCH_VERSION = 1
"""Stored beside vectors. Raise it when the same frame or phrase would give another, or this file changes."""

_DIRECTIONS = 48
_ODD_SHARE = 0.05
_COUNTS = struct.Struct("<4i")


@dataclass(frozen=True, eq=False)
class Sketch:
    """The fields go from the widest type to the narrowest, so that each is aligned in the bytes."""

    times_s: Floats
    mean: Vectors
    scales: Vectors
    """Of each of `rows`."""

    odd: NDArray[np.int32]
    """The frames that keep their remainder."""

    rows: NDArray[np.int8]
    """The directions, and then those remainders."""

    weights: NDArray[np.int8]
    """Of each direction in each frame."""

    @classmethod
    def of(cls, frames: Frames) -> "Sketch":
        vectors = frames.vectors.astype(np.float32)
        mean = vectors.sum(axis=0) / np.float32(max(len(vectors), 1))
        centred = vectors - mean
        axes = np.linalg.svd(centred, full_matrices=False).Vh[:_DIRECTIONS]
        weights, steps = _rounded(axes @ centred.T)
        directions, scales = _rounded(axes * steps[:, None])
        remainders = centred - weights.T @ (directions * scales[:, None])
        odd = np.argsort(-np.linalg.norm(remainders, axis=1))[: int(_ODD_SHARE * len(vectors))]
        kept, kept_scales = _rounded(remainders[odd])
        rows = np.vstack([directions, kept])
        return cls(frames.times_s, mean, np.r_[scales, kept_scales], odd.astype(np.int32), rows, weights.T)

    def similarities(self, phrases: Vectors) -> Vectors:
        """Of each frame to each column."""
        along = self.rows.astype(np.float32) @ phrases * self.scales[:, None]
        directions = self.weights.shape[1]
        found = self.weights.astype(np.float32) @ along[:directions] + self.mean @ phrases
        found[self.odd] += along[directions:]
        return found

    def to_bytes(self) -> bytes:
        counts = _COUNTS.pack(*self.weights.shape, len(self.odd), len(self.mean))
        return counts + b"".join(getattr(self, field.name).tobytes() for field in fields(self))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Sketch":
        """It parses and copies nothing, since a search does this for every video."""
        try:
            frames, directions, odd, _ = _COUNTS.unpack_from(data)
            rows, offset, parts = directions + odd, _COUNTS.size, []
            shapes = (frames,), (WIDTH,), (rows,), (odd,), (rows, WIDTH), (frames, directions)
            for shape, kind in zip(shapes, "dffibb", strict=True):
                parts.append(np.ndarray(shape, kind, data, offset))
                offset += parts[-1].nbytes
        except (struct.error, TypeError, ValueError) as error:
            raise BadInput("This is not a whole sketch of a video.") from error
        return cls(*parts)


def _rounded(rows: Vectors) -> tuple[NDArray[np.int8], Vectors]:
    """Whole numbers, and the step of each row."""
    steps = np.abs(rows).max(axis=1, initial=1e-12) / np.float32(127)
    return np.round(rows / steps[:, None]).astype(np.int8), steps
