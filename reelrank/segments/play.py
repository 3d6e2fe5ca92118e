"""Tells play from waiting, within the shots of a court.

The rallies are the stretches with the most evidence in sum. Each has a price, and a pause must follow it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from reelrank.features.soundscape import Soundscape
from reelrank.features.tracks import Track
from reelrank.records import Mode, Span
from reelrank.segments.beat import Beat
from reelrank.segments.edges import Edges, rooms, widened
from reelrank.segments.evidence import Case, weigh
from reelrank.segments.habits import HABITS
from reelrank.segments.shots import Shot
from reelrank.segments.steps import STEP_S
from reelrank.segments.viterbi import best_stretches
from reelrank.spans import pauses_s

_USUAL_PAUSE_S, _PAUSE_S = 4.0, (1.6, 8.0)


@dataclass(frozen=True)
class Play(Span):
    shot: Shot = field(repr=False)
    work: float = 0.0
    """The players' mean effort."""

    @cached_property
    def tracks(self) -> list[Track]:
        return self.shot.tracks_during(self)


def find_play(shots: Sequence[Shot], mode: Mode, soundscape: Soundscape) -> list[Play]:
    if not shots:
        return []
    habits = HABITS[mode]
    evidence = weigh(shots, habits, Beat.of(soundscape))
    edges = Edges(evidence.brisk, soundscape.cheers, evidence.hits_s)

    def rallies(cases: Iterable[Case], pause_s: float) -> Iterator[Play]:
        for case in cases:
            stretches = best_stretches(case.gains, case.prices, round(pause_s / STEP_S))
            for (first, last), room in zip(stretches, rooms(case.shot, stretches), strict=True):
                if case.gains[first:last][1:-1].max(initial=0) <= 0:
                    continue
                rows = np.arange(first, last)
                if not case.is_exact:
                    rows = widened(rows, case.effort, habits.serve_s, habits.last_shot_s)
                if len(rows) and (span := edges.trimmed(case.shot, rows, case.effort, room)):
                    yield Play(span.start_s, span.end_s, case.shot, float(case.effort.work[rows].mean()))

    # Table tennis resumes in five seconds and tennis in twenty, so a first pass learns this video's pace.
    likely = list(rallies(evidence.cases, _PAUSE_S[0]))
    gaps_s = pauses_s(likely)
    pause_s = np.clip(0.6 * np.median(gaps_s), *_PAUSE_S) if len(gaps_s) > 3 else _USUAL_PAUSE_S
    cases = [case.with_cues(likely, evidence.trust) if mode == "fixed" else case for case in evidence.cases]
    return list(rallies(cases, float(pause_s)))
