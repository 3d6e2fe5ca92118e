"""What a drawn match is known to hold."""

from dataclasses import dataclass

from reelrank.records import Break, Span
from reelrank.sample.voice import CALM_PITCH_HZ


@dataclass(frozen=True)
class RallyTruth:
    span: Span
    """From the toss until the ball is dead."""

    strokes_s: tuple[float, ...]
    """When a racquet meets the ball, the serve included."""

    direction_changes: int
    """How often the two players together turn round, across the court."""

    cheer_s: float = 0.0
    cheer_gain: float = 0.0
    """From 0 (no cheer) to 1."""

    excited_s: float = 0.0
    excited_pitch_hz: float = CALM_PITCH_HZ
    """The calm pitch where the commentator stays calm."""

    replay: Span | None = None

    @property
    def strokes(self) -> int:
        return len(self.strokes_s)


@dataclass(frozen=True)
class SampleTruth:
    duration_s: float
    rallies: tuple[RallyTruth, ...]
    breaks: tuple[Break, ...] = ()
    """In order. What is played in them is not among `rallies`."""
