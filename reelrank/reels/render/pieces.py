"""Lays clips end to end. Every frame keeps its own length, so none is doubled or dropped to fit a rate."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reelrank.errors import BadInput, UnusableVideo
from reelrank.media.conform import MAX_RATE_HZ
from reelrank.media.mp4 import TIME_BASE
from reelrank.media.opening import read_head
from reelrank.media.source import SAME_TIME_S, Source
from reelrank.records import Floats, Span
from reelrank.reels.clips import Clip

_LONGEST_OVERHANG_S = 0.2
"""A last frame that stands still for longer is cut short."""


def ticks(time_s: float) -> int:
    return round(time_s * TIME_BASE.denominator)


def seconds(count: int) -> float:
    return count / TIME_BASE.denominator


@dataclass(frozen=True, eq=False)
class Piece:
    """A clip at its place in the reel."""

    clip: Clip
    frames_s: Floats
    span: Span
    """From the start of its first frame to the end of its last, on the source's clock."""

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
            read_head(clip.source.path)
        except UnusableVideo as error:
            raise BadInput(f"The video of clip {number} cannot be used. {error}") from error
        times_s, asked = clip.source.timeline.frame_times_s, clip.span
        first, last = np.searchsorted(times_s, [asked.start_s - SAME_TIME_S, asked.end_s - SAME_TIME_S])
        if first >= last or not asked.length_s > 0:
            raise BadInput(
                f"Clip {number}, from {asked.start_s:g} to {asked.end_s:g} s, holds no frame of its video, "
                f"which lasts {clip.source.duration_s:g} s."
            )
        next_s = float(times_s[last]) if last < len(times_s) else clip.source.duration_s
        span = Span(float(times_s[first]), min(next_s, asked.end_s + _LONGEST_OVERHANG_S))
        pieces.append(Piece(clip, times_s[first:last], span, at - ticks(span.start_s)))
        at += ticks(span.end_s) - ticks(span.start_s)
    return pieces
