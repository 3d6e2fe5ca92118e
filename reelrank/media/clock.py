"""The one clock: seconds of continuous playback from the first presented frame."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

INTERLEAVE_S = 2.0
"""How far a file may store sound ahead of, or behind, the picture that it belongs to."""


@dataclass(frozen=True)
class Run:
    """A stretch of a file in which the timestamps do not jump."""

    start_s: float
    """Where it starts on the clock."""

    length_s: float
    timestamp_s: float
    """The file's own timestamp at that moment."""

    position: int
    """The byte at which its picture starts. After a jump backwards, only this tells runs apart."""

    @property
    def shift_s(self) -> float:
        """What to add to a timestamp to put it on the clock."""
        return self.start_s - self.timestamp_s

    def distance_s(self, timestamp_s: float) -> float:
        return max(self.timestamp_s - timestamp_s, timestamp_s - self.timestamp_s - self.length_s, 0.0)


@dataclass(frozen=True)
class Clock:
    """Maps a file's timestamps to playback time and back."""

    runs: tuple[Run, ...]

    @classmethod
    def joining(cls, stretches: Iterable[tuple[float, float, int]]) -> Self:
        """Closes up stretches, each given as its first timestamp, its length and its first byte."""
        runs, start_s = [], 0.0
        for timestamp_s, length_s, position in stretches:
            runs.append(Run(start_s, length_s, timestamp_s, position))
            start_s += length_s
        return cls(tuple(runs))

    @property
    def duration_s(self) -> float:
        return self.runs[-1].start_s + self.runs[-1].length_s

    def run_at(self, time_s: float) -> Run:
        return self.runs[max(bisect_right(self.runs, time_s, key=lambda run: run.start_s) - 1, 0)]

    def run_of(self, timestamp_s: float, position: int) -> Run:
        """The run that a packet of picture or sound belongs to."""
        index = max(bisect_right(self.runs, position, key=lambda run: run.position) - 1, 0)
        own = self.runs[index]
        following = self.runs[min(index + 1, len(self.runs) - 1)]
        # Sound may open a run just ahead of its picture, with a timestamp that this run holds too.
        if (
            -INTERLEAVE_S < timestamp_s - following.timestamp_s < 0.25
            and following.position - position < (position - own.position) / 10
        ):
            return following
        return min(
            (own, following, self.runs[max(index - 1, 0)]), key=lambda run: run.distance_s(timestamp_s)
        )

    def timestamp_s(self, time_s: float) -> float:
        """The file's timestamp at a time on the clock."""
        return time_s - self.run_at(time_s).shift_s

    def time_s(self, timestamp_s: float, position: int = 0) -> float:
        """The time on the clock of the packet with this timestamp, stored at this byte."""
        return timestamp_s + self.run_of(timestamp_s, position).shift_s

    def to_json(self) -> dict[str, Any]:
        return {"runs": [asdict(run) for run in self.runs]}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(tuple(Run(**run) for run in stored["runs"]))
