"""The unit of a reel. It loads no decoder."""

from dataclasses import dataclass, field, replace

from reelrank.media.source import SAME_TIME_S, Source
from reelrank.records import Floats, Span

_LONGEST_OVERHANG_S = 0.2
"""A last frame that stands still for longer is cut short."""


@dataclass(frozen=True)
class Clip:
    source: Source
    span: Span
    """On the source's clock. It holds the frames that begin in it."""

    title: str = ""
    tracks: tuple[Floats, ...] = field(default=(), compare=False, repr=False)
    """As in `Observations.tracks`. A narrow picture follows them."""

    @property
    def frames(self) -> range:
        """As indexes of the source's `frame_times_s`."""
        edges_s = self.span.start_s - SAME_TIME_S, self.span.end_s - SAME_TIME_S
        return range(*self.source.timeline.frame_times_s.searchsorted(edges_s))

    @property
    def shown(self) -> Span:
        """From the start of its first frame to the end of its last. It must have one."""
        frames, times_s = self.frames, self.source.timeline.frame_times_s
        next_s = float(times_s[frames.stop]) if frames.stop < len(times_s) else self.source.duration_s
        return Span(float(times_s[frames.start]), min(next_s, self.span.end_s + _LONGEST_OVERHANG_S))

    @property
    def by_file(self) -> list["Clip"]:
        """Its part in each file of the video that holds a frame of it, on that file's own clock."""
        parts = (
            replace(self, source=source, span=Span(self.span.start_s - at_s, self.span.end_s - at_s))
            for at_s, source in self.source.files
        )
        return [part for part in parts if part.frames]
