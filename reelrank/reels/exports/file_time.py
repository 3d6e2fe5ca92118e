"""From the one clock to the time that an editing program sees in a file: whole frames, and timecode."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Self

import numpy as np

from reelrank.errors import BadInput
from reelrank.media.opening import open_video
from reelrank.media.source import Source
from reelrank.reels.clips import Clip
from reelrank.reels.exports.originals import Original
from reelrank.reels.reel import one_line
from reelrank.timecode import timecode

_TIMECODE = re.compile(r"(\d\d):(\d\d):(\d\d)([:;.,])(\d{1,3})")
_NTSC = Fraction(1000, 1001)
_NEAR = 0.005


@dataclass(frozen=True)
class FileTime:
    source: Source
    """Of one file."""

    original: Original
    rate: Fraction
    first: int
    """The number of its first frame: its embedded timecode, or 0."""

    drop_frame: bool

    @classmethod
    def of(cls, source: Source, original: Original) -> Self:
        rate = _rate(source)
        with open_video(source.path) as container:
            tags = [*container.streams[source.picture_track].metadata.items(), *container.metadata.items()]
            tags += [tag for stream in container.streams for tag in stream.metadata.items()]
        stamps = (_TIMECODE.fullmatch(text) for name, text in tags if name.lower() == "timecode")
        if not (stamp := next(filter(None, stamps), None)):
            return cls(source, original, rate, 0, False)
        # OpenTimelineIO reads no timecode at rates such as 120, though its own format can hold them.
        base, minutes = round(rate), 60 * int(stamp[1]) + int(stamp[2])
        drop_frame = stamp[4] != ":" and rate == base * _NTSC and base % 30 == 0
        dropped = drop_frame * base // 15 * (minutes - minutes // 10)
        first = (60 * minutes + int(stamp[3])) * base + int(stamp[5]) - dropped
        return cls(source, original, rate, first, drop_frame)

    @property
    def name(self) -> str:
        return one_line(self.original.name)

    @property
    def available(self) -> range:
        ends_s = (run.timestamp_s + run.length_s for run in self.source.clock.runs)
        return range(self.first, self._number(max(ends_s)))

    def pieces(self, clip: Clip) -> list[range]:
        """The clip's frames by their numbers: one range, and another after each jump of the timestamps."""
        runs, frames = self.source.clock.runs, clip.frames
        times_s = self.source.timeline.frame_times_s
        edges = [*times_s.searchsorted([run.start_s - 1e-6 for run in runs]), len(times_s)]
        pieces, reached_s = [], -np.inf
        for run, (first, stop) in zip(runs, pairwise(edges), strict=True):
            if (start := max(first, frames.start)) < min(stop, frames.stop):
                if run.timestamp_s < reached_s:
                    raise BadInput(
                        f"The timestamps of {self.name} go back at {timecode(run.start_s)}, so no edit list "
                        "can point past there. Write separate clips instead."
                    )
                end_s = min(clip.shown.end_s, run.start_s + run.length_s)
                number = self._number(times_s[start] - run.shift_s)
                pieces.append(range(number, max(self._number(end_s - run.shift_s), number + 1)))
            reached_s = max(reached_s, run.timestamp_s + run.length_s)
        return pieces

    def _number(self, timestamp_s: float) -> int:
        return self.first + round(float(timestamp_s - self.source.clock.runs[0].timestamp_s) * self.rate)


def _rate(source: Source) -> Fraction:
    """That of most frames. Headers will not do: they give the average, or the rate of fields."""
    steps_s = np.diff(source.timeline.frame_times_s, append=source.duration_s)
    usual_s = np.quantile(steps_s[steps_s > 0], 0.5, method="lower")
    measured = 1 / float(steps_s[abs(steps_s - usual_s) < usual_s / 2].mean())
    whole = Fraction(round(measured))
    nearest = min(whole, whole * _NTSC if whole % 6 == 0 else whole, key=lambda rate: abs(rate - measured))
    return (
        nearest if abs(nearest - measured) < _NEAR * measured else Fraction(measured).limit_denominator(100)
    )
