"""What the network learns from, and how segments are drawn from it."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from reelrank.errors import BadInput
from reelrank.models.folds import Indices, folds_of
from reelrank.models.measures import numbers
from reelrank.records import Floats
from reelrank.scene.grids import Grids


class TooFewLabels(BadInput):
    """Nothing can be both learned and checked yet."""


@dataclass(frozen=True, eq=False)
class Labelled:
    key: str
    """Anything that stays with this video and no other. A model stores only a checksum of it."""

    grids: Grids
    targets: Floats
    """One per segment, on any scale: only their order within the video counts. NaN where unlabelled."""

    noisy: bool = False
    """Whether some of its highlights may be none, as with an edit or a crowd's reaction."""

    domain: str = ""

    def __post_init__(self) -> None:
        targets = numbers(self.targets, "Targets")
        if targets.shape != (len(self.grids),):
            raise BadInput(f"Targets must be one per segment, {len(self.grids)}; got shape {targets.shape}.")
        if np.isinf(targets).any():
            raise BadInput("Targets must be finite, or NaN where unlabelled; got an infinite value.")
        object.__setattr__(self, "targets", targets.round(9))

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.key.encode())

    @cached_property
    def rows(self) -> Indices:
        """Those with a target."""
        return np.flatnonzero(np.isfinite(self.targets))

    @cached_property
    def has_pair(self) -> bool:
        return len(np.unique(self.targets[self.rows])) > 1

    def only(self, kept: Indices) -> Self:
        targets = np.full(len(self.targets), np.nan)
        targets[kept] = self.targets[kept]
        return replace(self, targets=targets)

    def draw(self, count: int, rng: np.random.Generator) -> Indices:
        """Labelled rows from all over the video, which hold a pair however rare its highlights are."""
        rows = self.rows[((np.arange(count) + rng.random(count)) * len(self.rows) / count).astype(int)]
        if not np.ptp(self.targets[rows]):
            rows[rng.integers(count)] = rng.choice(
                self.rows[self.targets[self.rows] != self.targets[rows[0]]]
            )
        return rows


@dataclass(frozen=True, eq=False)
class Fold:
    number: int
    training: list[Labelled]
    held_out: list[Labelled]


def parted(videos: Sequence[Labelled], known: Mapping[int, int]) -> list[Fold]:
    """The folds that leave something to learn from. All `videos` have a pair.

    `known` gives the fold of each checksum in a model that is trained further. Those videos stay in their
    folds, or its networks would be checked on what they have already learned.
    """
    video_of = np.repeat(np.arange(len(videos)), [len(video.rows) for video in videos])
    numbers_ = np.split(folds_of(video_of), np.flatnonzero(np.diff(video_of)) + 1)
    if known:
        theirs = np.unique(list(known.values()))
        numbers_ = [
            np.full_like(own, known[video.checksum]) if video.checksum in known else theirs[own % len(theirs)]
            for video, own in zip(videos, numbers_, strict=True)
        ]

    def part(number: int, held_out: bool) -> list[Labelled]:
        parts = (v.only(v.rows[(own == number) == held_out]) for v, own in zip(videos, numbers_, strict=True))
        return [video for video in parts if len(video.rows)]

    folds = [
        Fold(at, paired(part(at, False)), part(at, True)) for at in np.unique(np.hstack(numbers_)).tolist()
    ]
    return [fold for fold in folds if fold.training]


def paired(videos: Sequence[Labelled]) -> list[Labelled]:
    return [video for video in videos if video.has_pair]
