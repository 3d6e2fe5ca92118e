"""Lays clips end to end. Every frame keeps its own length, so none is doubled or dropped to fit a rate."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reelrank.errors import BadInput, UnusableVideo
from reelrank.media.conform import MAX_RATE_HZ, pace
from reelrank.media.mp4 import TIME_BASE
from reelrank.media.opening import read_head
from reelrank.media.source import Source
from reelrank.records import Floats, Span
from reelrank.reels.clips import Clip


def ticks(time_s: float) -> int:
    return round(time_s * TIME_BASE.denominator)


def seconds(count: int) -> float:
    return count / TIME_BASE.denominator


@dataclass(frozen=True, eq=False)
class Piece:
    """A clip at its place in the reel."""

    clip: Clip
    frames_s: Floats
    """Those that the reel shows: of frames that come too fast, or share a time, only the first."""

    span: Span
    """As `Clip.shown`."""

    shift: int
    """The ticks that turn a time on the source's clock into one in the reel."""

    @property
    def source(self) -> Source:
        return self.clip.source

    @property
    def place(self) -> Span:
        """In whole ticks, so that no rounding adds up over the cuts."""
        start, end = ticks(self.span.start_s), ticks(self.span.end_s)
        return Span(seconds(start + self.shift), seconds(end + self.shift))

    @property
    def rate_hz(self) -> float:
        return min(len(self.frames_s) / self.span.length_s, MAX_RATE_HZ)

    def fade_s(self, wanted_s: float) -> float:
        """Fades leave a short clip its middle third."""
        return min(wanted_s, self.span.length_s / 3)


def lay_out(clips: Sequence[Clip]) -> list[Piece]:
    if not clips:
        raise BadInput("A reel needs at least one clip.")
    pieces, at = [], 0
    for number, clip in enumerate(clips, 1):
        try:
            for path in clip.source.paths:
                read_head(path)
        except UnusableVideo as error:
            raise BadInput(f"The video of clip {number} cannot be used. {error}") from error
        asked = clip.span
        if not (asked.length_s > 0 and clip.frames):
            raise BadInput(
                f"Clip {number}, from {asked.start_s:g} to {asked.end_s:g} s, holds no frame of its video, "
                f"which lasts {clip.source.duration_s:g} s."
            )
        span = clip.shown
        frames_s = np.array(list(filter(pace(), clip.source.timeline.frame_times_s[clip.frames].tolist())))
        pieces.append(Piece(clip, frames_s, span, at - ticks(span.start_s)))
        at += ticks(span.end_s) - ticks(span.start_s)
    return pieces
