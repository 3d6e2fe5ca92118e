"""What the sample match is known to hold."""

from dataclasses import dataclass

from reelrank.records import Span


@dataclass(frozen=True)
class RallyTruth:
    span: Span
    """From the toss until the ball is dead."""

    strokes_s: tuple[float, ...]
    """When a racket meets the ball, the serve included."""

    direction_changes: int
    """How often the two players together turn round, across the court."""

    cheer_s: float
    cheer_gain: float
    """From 0 (no cheer) to 1."""

    excited_s: float
    excited_pitch_hz: float
    """The calm pitch where the commentator stays calm."""

    replay: Span | None

    @property
    def strokes(self) -> int:
        return len(self.strokes_s)


@dataclass(frozen=True)
class SampleTruth:
    duration_s: float
    rallies: tuple[RallyTruth, ...]
