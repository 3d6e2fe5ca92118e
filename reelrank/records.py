"""What an analysis returns. Every time is in seconds on the video's playback clock."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from reelrank.timecode import timecode

Floats: TypeAlias = NDArray[np.float64]
Mode: TypeAlias = Literal["broadcast", "fixed", "general"]
MODES: tuple[Mode, ...] = get_args(Mode)
BreakKind: TypeAlias = Literal["warm-up", "recap", "interlude"]
"""A knock-up or a drill; points of another match; adverts, studio talk or anything else off the court."""

Progress: TypeAlias = Callable[[str, float], None]
"""Takes the stage's name, as users read it, and the share of the whole work done (0 to 1, rising)."""

ANALYSIS_VERSION = 3
"""Stored beside each result. Raise it when the same file would give other segments or features."""

FEATURES = ("ammv", "dsr", "ace", "apes", "hd", "cd", "esd")
SUBSPACES = {"visual": ("ammv", "dsr"), "audio": ("ace", "apes"), "temporal": ("hd", "cd", "esd")}
COLUMNS = {subspace: [FEATURES.index(name) for name in names] for subspace, names in SUBSPACES.items()}
SCENE = "scene"
"""The fourth subspace: the attention network's score, where one is live."""

LOOKS = 16
"""How many components of a segment's pooled picture features a `bayes` taste sees."""

EXTRAS = ("strokes", "swing_rate", "replays")
"""Beyond the paper's seven. No submodel sees them, but a `bayes` taste does."""


@dataclass(frozen=True)
class Span:
    start_s: float
    end_s: float

    @property
    def length_s(self) -> float:
        return self.end_s - self.start_s

    def overlaps(self, other: "Span") -> bool:
        return self.start_s < other.end_s and other.start_s < self.end_s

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

    strokes_s: tuple[float, ...] = field(default=(), repr=False)
    """When the ball was struck. Empty if that could not be told."""

    swing_rate: float = math.nan
    """Swings a second that were seen in the picture, of all players together."""

    signature: bytes = field(default=b"", repr=False)
    """How it looks, for `reelrank.moments`. Only in `general` mode, since all rallies look alike."""

    @property
    def extras(self) -> tuple[float, float, float]:
        """As named in `EXTRAS`, NaN where unmeasured."""
        return len(self.strokes_s) or math.nan, self.swing_rate, len(self.replays)


@dataclass(frozen=True)
class Break(Span):
    """A stretch that is not the match, and so is kept out of the ranking and the video's statistics."""

    kind: BreakKind
    segments: tuple[Segment, ...] = ()
    """What passed for rallies in it, measured like the others so that a user can restore them."""

    features: Floats = field(default_factory=lambda: np.empty((0, len(FEATURES))), compare=False, repr=False)


@dataclass(frozen=True)
class Damage(Span):
    """A part of the video that could not be read. It has no length where that is not known."""

    kind: Literal["cut off", "unreadable", "missing chapter"]
    """A cut lasts from where reading stopped to where the file should end."""

    @property
    def note(self) -> str:
        """For the user."""
        start, end = timecode(self.start_s), timecode(self.end_s)
        if self.kind == "missing chapter":
            return f"A chapter of the recording is missing at {start}."
        if self.kind == "cut off":
            return f"The file is cut off: it could be read up to {start}{f' of {end}' * (end != start)}."
        if end == start:
            return f"The file is damaged at {start}: a part of it could not be read."
        return f"The file is damaged from {start} to {end}: that part could not be read."


@dataclass(frozen=True, eq=False)
class Observations:
    """What the analysis saw and heard on its way to the features."""

    tracks: tuple[Floats, ...] = ()
    """One (k, 4) array per followed player: the time, then the centre's x and y and the player's height,
    as shares of the width and the height of the whole upright picture."""

    cheers: tuple[Span, ...] = ()
    speech: tuple[Span, ...] = ()
    excited: tuple[Span, ...] = ()
    """The part of `speech` that is excited."""

    hits_s: tuple[float, ...] = ()
    court: tuple[Span, ...] = ()
    """The shots that segments come from. With this and the next two, one span can be measured again alone."""

    replays: tuple[Span, ...] = ()
    """Every stretch that may be a replay, whether or not a rally has it."""

    sound: NDArray[np.float32] | None = None
    """The arrays of the `Soundscape`, stacked."""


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

    breaks: tuple[Break, ...] = ()
    """In order. They overlap neither each other nor `segments`."""

    observations: Observations = field(default_factory=Observations, repr=False)
    scene: Floats | None = field(default=None, repr=False)
    """An attention network's score of each segment, if one was asked."""

    looks: Floats | None = field(default=None, repr=False)
    """(n, LOOKS), if a backbone has seen the segments."""

    damage: tuple[Damage, ...] = ()
    """In order. Empty for a video that was read to its end."""

    @property
    def extras(self) -> Floats:
        """One row per segment, one column per name in `EXTRAS`, NaN where unmeasured."""
        return np.array([segment.extras for segment in self.segments], float).reshape(-1, len(EXTRAS))
