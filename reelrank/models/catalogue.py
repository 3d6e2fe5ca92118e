"""The rallies of many videos in one table, for lists across a library."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reelrank.models.ranker import Assessment
from reelrank.models.scale import NEUTRAL
from reelrank.records import EXTRAS, FEATURES, SUBSPACES, Floats


@dataclass(frozen=True, eq=False)
class Catalogue(Assessment):
    """Assessments end to end. A subspace that a video lacks is neutral here.

    Were its weight shared out instead, mute videos would crowd both ends of a list.
    """

    videos: tuple[Assessment, ...] = field(kw_only=True)
    starts: NDArray[np.int_] = field(kw_only=True)
    """Each video's first row, and then the number of rows."""

    @classmethod
    def of(cls, videos: Iterable[Assessment]) -> Self:
        videos = tuple(videos)
        standard = np.vstack([np.empty((0, len(FEATURES + EXTRAS))), *(each.standard for each in videos)])
        subspaces = np.vstack([np.empty((0, len(SUBSPACES))), *(each.subspaces for each in videos)])
        starts = np.cumsum([0, *(len(each.standard) for each in videos)])
        scene = _joined([each.scene for each in videos], starts, NEUTRAL)
        looks = _joined([each.looks for each in videos], starts, 0)
        subspaces = np.nan_to_num(subspaces, nan=NEUTRAL)
        return cls(standard, subspaces, scene=scene, looks=looks, videos=videos, starts=starts)

    def locate(self, row: int) -> tuple[int, int]:
        """Which video a row belongs to, and its row there."""
        index = int(self.starts.searchsorted(row, side="right")) - 1
        return index, int(row - self.starts[index])

    @cached_property
    def starts_by_key(self) -> dict[int, list[int]]:
        """Videos with the same features and no name have one key."""
        found: dict[int, list[int]] = {}
        for video, start in zip(self.videos, self.starts[:-1].tolist(), strict=True):
            found.setdefault(video.key, []).append(start)
        return found


def _joined(arrays: list[Floats | None], starts: NDArray[np.int_], neutral: float) -> Floats | None:
    """None if no video has one."""
    if not (given := {at: each for at, each in enumerate(arrays) if each is not None}):
        return None
    first = next(iter(given.values()))
    joined = np.full((starts[-1], *first.shape[1:]), neutral, first.dtype)
    for at, each in given.items():
        joined[starts[at] : starts[at + 1]] = each
    return joined


def home_of(rallies: Assessment, row: int) -> tuple[Assessment, int]:
    """The one video that a row belongs to, and its row there."""
    if not isinstance(rallies, Catalogue):
        return rallies, row
    index, own_row = rallies.locate(row)
    return rallies.videos[index], own_row
