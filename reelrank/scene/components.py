"""A few numbers for each segment that say how its scene differs from the rest of its video."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import safetensors.numpy

from reelrank.errors import BadInput
from reelrank.records import LOOKS, Floats
from reelrank.scene.grids import Singles

_LEAST_SPANNED = 0.1  # of a video's variance: what the axes catch of it is enlarged no further


@dataclass(frozen=True, eq=False)
class Components:
    """The principal components of `Grids.pooled` within videos, so that none merely tells videos apart."""

    axes: Floats
    """(channels, LOOKS). Those that the fitted videos did not span are zero."""

    @classmethod
    def fit(cls, videos: Iterable[Singles]) -> Self:
        """Each video counts alike, and only one is in memory at a time. A single video is enough."""
        scatter = sum((own := _within_video(pooled)).T @ own / len(own) for pooled in videos if len(pooled))
        if not isinstance(scatter, np.ndarray):
            raise BadInput("Components need at least one video with segments.")
        variances, axes = np.linalg.eigh(scatter)
        axes = (axes * (variances > 1e-9))[:, ::-1][:, :LOOKS]
        axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])  # eigh leaves signs open
        return cls(np.pad(axes, [(0, 0), (0, LOOKS - axes.shape[1])]))

    def of(self, pooled: Singles) -> Floats:
        """(n, LOOKS) for all segments of one video, centred, with a mean square of at most 1.

        They are not whitened: the weak ones are mostly noise, and would drown what twenty marks can teach.
        """
        if pooled.shape[1:] != self.axes.shape[:1]:
            raise BadInput(f"These components are for {len(self.axes)} channels; got shape {pooled.shape}.")
        if not len(pooled):
            return np.empty((0, LOOKS))
        own = _within_video(pooled)
        looks = own @ self.axes
        # Axes from other videos catch less of this one, and a mark should count as much all the same.
        spanned = np.sum(looks**2) / max(np.sum(own**2), 1e-12)
        return looks * np.sqrt(LOOKS / max(spanned, _LEAST_SPANNED))

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save({"axes": np.ascontiguousarray(self.axes)})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(safetensors.numpy.load(data)["axes"])


def _within_video(pooled: Singles) -> Floats:
    """The root keeps a few strong channels from taking over. The floor keeps a still video's noise small."""
    roots = np.sqrt(pooled.astype(float))
    centred = roots - roots.mean(axis=0)
    floor = 1e-3 * np.mean(roots**2) + 1e-12
    return centred / np.sqrt(roots.shape[1] * max(np.mean(centred**2), floor))
