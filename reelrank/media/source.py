"""What is known about a video file once it has been probed."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reelrank.media.clock import Clock
from reelrank.records import Floats

SAME_TIME_S = 0.002
"""Containers round timestamps, some to a millisecond."""


@dataclass(frozen=True, eq=False)
class Timeline:
    """Where the frames of a file lie, on the clock and on the disk. Arrays are in clock order."""

    clock: Clock
    frame_times_s: Floats = field(repr=False)
    keyframe_times_s: Floats = field(repr=False)
    """Where decoding can start. Never empty: failing all else, it holds the first frame."""

    keyframe_positions: NDArray[np.int64] = field(repr=False)
    spliced: bool
    """Whether an edit list hides frames between those that it shows."""


@dataclass(frozen=True, eq=False)
class Source:
    path: Path
    width: int
    height: int
    """The size as shown, after rotation and pixel aspect."""

    quarter_turns: int
    """How often a decoded frame must be turned anticlockwise to stand upright."""

    picture_track: int
    sound_track: int | None
    timeline: Timeline
    picture_plays: bool
    """Whether all main browsers decode the picture once it is in an MP4."""

    sound_plays: bool
    media_type: str | None
    """What to serve the file as, or None when it needs a playback copy."""

    @property
    def clock(self) -> Clock:
        return self.timeline.clock

    @property
    def duration_s(self) -> float:
        return self.clock.duration_s

    @property
    def keyframe_times_s(self) -> Floats:
        return self.timeline.keyframe_times_s

    @property
    def has_sound(self) -> bool:
        return self.sound_track is not None
