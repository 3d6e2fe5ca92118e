"""Measures one span of an analysed video, on the scale of its other segments, and decodes only that span."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reelrank.crew import Crew
from reelrank.errors import BadInput
from reelrank.features.reaction import Audience
from reelrank.features.rhythm import usual_tempo_s
from reelrank.features.soundscape import Soundscape
from reelrank.measure import measure_plays
from reelrank.media.source import Source
from reelrank.records import FEATURES, Analysis, Break, Floats, Mode, Progress, Segment, Span
from reelrank.segments import looks
from reelrank.segments.outline import Outline
from reelrank.segments.picture import Framing
from reelrank.segments.pieces import end_to_end
from reelrank.segments.playback import room_around
from reelrank.segments.shots import Shot, split_at_cuts
from reelrank.segments.survey import Survey
from reelrank.segments.takes import take_of
from reelrank.segments.thumbnails import THUMBNAILS, choose_thumbnails
from reelrank.spans import overlapping

_MARGIN_S = 4.0
"""Watched on either side. A cut is judged by the steps around it, and a player by a few seconds of track."""


@dataclass(frozen=True, eq=False)
class Groundwork:
    """What the whole analysis learned that bears on any one span."""

    mode: Mode
    soundscape: Soundscape
    rallies: Sequence[Span]
    breaks: Sequence[Break]
    court: Sequence[Span]
    replays: Sequence[Span]
    strokes_s: Sequence[float]
    lowest_hz: float
    """The lowest APES of the segments, which `general` mode measures from. Infinite if none has any."""

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        seen = analysis.observations
        parts: list[Analysis | Break] = [analysis, *analysis.breaks]
        if seen.sound is None:
            raise BadInput("This analysis holds no description of its sound.")
        rallies = sorted((each for part in parts for each in part.segments), key=lambda each: each.start_s)
        return cls(
            analysis.mode,
            Soundscape(*seen.sound),
            rallies,
            analysis.breaks,
            seen.court,
            seen.replays,
            [time_s for each in rallies for time_s in each.strokes_s],
            np.fmin.reduce(analysis.features[:, FEATURES.index("apes")], initial=math.inf),
        )


class Remeasurer:
    """Keep it for the next span, since making one reads the whole soundscape."""

    def __init__(self, source: Source, groundwork: Groundwork) -> None:
        self._source, self._known, self._framing = source, groundwork, Framing.of(source)
        self._audience = Audience(
            groundwork.soundscape, groundwork.rallies, source.duration_s, groundwork.mode, groundwork.breaks
        )

    def measure(self, span: Span, until_s: float, progress: Progress | None = None) -> tuple[Segment, Floats]:
        """The segment and its features. `until_s` is when the next segment starts, or the video ends."""
        known, duration_s = self._known, self._source.duration_s
        with Crew({looks.SECOND_LOOK: 10, THUMBNAILS: 1}, progress) as crew:
            seen = self._survey(span, crew)
            thumbnails = choose_thumbnails(self._source, [span], crew)
        (segment,), (features,) = measure_plays(
            duration_s,
            seen,
            Outline([take_of(span, seen)], known.replays, list(known.breaks)),
            known.soundscape,
            thumbnails,
            self._audience.answers([span], until_s),
            room_around([span], known.breaks, until_s),
            known.lowest_hz,
            usual_tempo_s(known.strokes_s),
        )
        return segment, np.asarray(features)

    def _survey(self, span: Span, crew: Crew) -> Survey:
        source, mode = self._source, self._known.mode
        end_s = min(span.end_s + _MARGIN_S, source.duration_s)
        around = looks.Stretch(max(span.start_s - _MARGIN_S, 0.0), end_s, end_s)
        steps, glances = looks.second_look(source, self._framing, [around], crew)
        shots = split_at_cuts(steps, glances, source.duration_s)
        if mode == "general":
            shots = end_to_end(shots, steps, glances, source.keyframe_times_s, source.duration_s)
        seen = Survey(mode, self._framing, shots, glances)
        if mode != "broadcast":
            return seen
        court = list(filter(self._is_court, shots))
        return replace(seen, shots=court, asides=[shot for shot in shots if shot not in court])

    def _is_court(self, shot: Shot) -> bool:
        return any(
            min(each.end_s, shot.end_s) - max(each.start_s, shot.start_s)
            >= min(each.length_s, shot.length_s) / 2
            for each in overlapping(self._known.court, shot)
        )
