"""What an analysis returns. Every time is in seconds on the video's playback clock."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Mode: TypeAlias = Literal["broadcast", "fixed", "general"]

Progress: TypeAlias = Callable[[str, float], None]
"""Takes the stage's name, as users read it, and the share of the whole work done (0 to 1, rising)."""

ANALYSIS_VERSION = 1
"""Stored beside each result. Raise it when the same file would give other segments or features."""

FEATURES = ("ammv", "dsr", "ace", "apes", "hd", "cd", "esd")
SUBSPACES = {"visual": ("ammv", "dsr"), "audio": ("ace", "apes"), "temporal": ("hd", "cd", "esd")}
COLUMNS = {subspace: [FEATURES.index(name) for name in names] for subspace, names in SUBSPACES.items()}


@dataclass(frozen=True)
class Span:
    start_s: float
    end_s: float

    @property
    def length_s(self) -> float:
        return self.end_s - self.start_s

    def split(self, about_s: float) -> list["Span"]:
        """Equal parts of about this length, and at least one."""
        edges_s = np.linspace(self.start_s, self.end_s, max(round(self.length_s / about_s), 1) + 1)
        return [Span(start_s, end_s) for start_s, end_s in pairwise(edges_s.tolist())]


@dataclass(frozen=True)
class Segment(Span):
    """A rally, from the serve to the last shot."""

    playback: Span
    """What a viewer is shown: the rally with its lead-in and the reaction."""

    replays: tuple[Span, ...] = ()
    thumbnail: bytes = field(default=b"", repr=False)
    """A JPEG, at most 640 by 640 pixels."""


@dataclass(frozen=True, eq=False)
class Analysis:
    duration_s: float
    mode: Mode
    segments: tuple[Segment, ...]
    """In the order of play."""

    features: Floats
    """One row per segment, one column per name in `FEATURES`, NaN where unmeasured."""

    poster: bytes = field(default=b"", repr=False)
    """A JPEG that stands for the whole video, even one with no rally."""
