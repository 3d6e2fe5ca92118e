"""The rallies of many videos in one table, for lists across a library."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from reelrank.models.ranker import Assessment
from reelrank.models.scale import NEUTRAL
from reelrank.records import EXTRAS, FEATURES, SUBSPACES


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
        return cls(standard, np.nan_to_num(subspaces, nan=NEUTRAL), videos=videos, starts=starts)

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


def home_of(rallies: Assessment, row: int) -> tuple[Assessment, int]:
    """The one video that a row belongs to, and its row there."""
    if not isinstance(rallies, Catalogue):
        return rallies, row
    index, own_row = rallies.locate(row)
    return rallies.videos[index], own_row
