"""What is known about a video, of one file or several, once it has been probed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from reelrank.media.clock import Clock
from reelrank.records import Damage, Floats

Files: TypeAlias = str | PathLike[str] | Sequence[str | PathLike[str]]
"""One video: its file, or its files in order."""

SAME_TIME_S = 0.002
"""Containers round timestamps, some to a millisecond."""


def paths_of(files: Files) -> list[Path]:
    return [Path(files)] if isinstance(files, str | PathLike) else list(map(Path, files))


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

    trimmed: bool = False
    """Whether it hides any."""

    leading_s: tuple[float, ...] = ()
    """The frames before zero, which can be decoded only after the file that this one continues."""


class Coding(NamedTuple):
    """The codecs' names, and what the picture's decoder is told before the first packet."""

    picture: str
    picture_header: bytes
    sound: str


class Light(NamedTuple):
    """How bright an HDR video is."""

    white_nits: float
    """Of white paint, which becomes the white of SDR."""

    peak_nits: float


class Placed(NamedTuple):
    """One file of a video, and where its own clock starts on the video's."""

    start_s: float
    source: "Source"

    @property
    def end_s(self) -> float:
        return self.start_s + self.source.duration_s


@dataclass(frozen=True, eq=False)
class Source:
    path: Path
    """The first of `paths`."""

    width: int
    height: int
    """The size as shown, after rotation and pixel aspect."""

    quarter_turns: int
    """How often a decoded frame must be turned anticlockwise to stand upright."""

    mirrored: bool
    """Whether its top and bottom must be swapped before that."""

    picture_track: int
    sound_track: int | None
    timeline: Timeline
    picture_plays: bool
    """Whether all main browsers decode the picture once it is in an MP4."""

    media_type: str | None
    """What to serve the file as, or None when it needs a playback copy."""

    coding: Coding = field(repr=False)
    light: Light | None = None
    """None unless it starts in HDR."""

    damage: tuple[Damage, ...] = ()
    chapters: tuple[Placed, ...] = field(default=(), repr=False)
    """Empty for a single file. `files` suits both."""

    @property
    def files(self) -> tuple[Placed, ...]:
        return self.chapters or (Placed(0.0, self),)

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(file.source.path for file in self.files)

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
