"""A segment with the shots that it is measured on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from reelrank.features.tracks import Track
from reelrank.records import Span
from reelrank.segments.pieces import glances_during
from reelrank.segments.shots import Shot
from reelrank.segments.steps import STEP
from reelrank.segments.survey import Survey
from reelrank.spans import overlapping


@dataclass(frozen=True)
class Take(Span):
    shots: Sequence[Shot] = field(repr=False, compare=False)

    @property
    def steps(self) -> NDArray[np.void]:
        """Those of the shots within the span. A cut is in no shot, so it never counts as motion."""
        return np.concatenate([np.empty(0, STEP), *(shot.steps_during(self) for shot in self.shots)])

    @property
    def glances(self) -> NDArray[np.void]:
        """Never empty where there are steps."""
        return np.concatenate([glances_during(shot.glances, self) for shot in self.shots])

    @cached_property
    def tracks(self) -> list[Track]:
        return [track for shot in self.shots for track in shot.tracks_during(self)]


def take_of(span: Span, seen: Survey) -> Take:
    """Any span of a surveyed video. It needs no other segment, so one can be measured alone.

    A span that is mostly on the court is measured there only. One second of a close-up holds more motion
    than a whole rally, and spans that people time run a little over.
    """
    shots = overlapping(seen.shots, span)
    on_court_s = sum(min(shot.end_s, span.end_s) - max(shot.start_s, span.start_s) for shot in shots)
    if on_court_s < span.length_s / 2:
        shots = sorted([*shots, *overlapping(seen.asides, span)], key=lambda shot: shot.start_s)
    return Take(span.start_s, span.end_s, shots)
