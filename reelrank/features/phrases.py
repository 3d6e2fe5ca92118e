"""Speech cut into phrases, each short enough to have one mood."""

from dataclasses import dataclass

import numpy as np

from reelrank.features.sound_frames import Singles, frames_of, spans_where
from reelrank.records import Span

SPOKEN = 0.5
"""The probability from which a frame is speech."""

PAUSE_S = 0.2
SHORTEST_S = 0.5
"""What is shorter is a grunt, a line call or a shout from the stands."""

TYPICAL_S = 1.5
LEAST_VOICED_FRAMES = 6
PITCH_SWING = 1.4
"""A frame further than this ratio from its phrase's median is more often an error than a note."""


@dataclass(frozen=True)
class Phrase(Span):
    pitch_hz: float
    effort_db: float
    voiced_frames: int


def find_phrases(
    probability: Singles, pitch_hz: Singles, effort_db: Singles, energy: Singles
) -> list[Phrase]:
    phrases = []
    for run in spans_where(probability > SPOKEN, bridge_s=PAUSE_S, shortest_s=SHORTEST_S):
        for piece in run.split(TYPICAL_S):
            frames = frames_of(piece)
            voiced = frames.start + np.flatnonzero(np.isfinite(pitch_hz[frames]))
            if len(voiced) >= LEAST_VOICED_FRAMES:
                # Weighted, so that the stressed vowels decide and a faint frame may come or go.
                middle_hz = np.median(pitch_hz[voiced])
                held_hz = pitch_hz[voiced].clip(middle_hz / PITCH_SWING, middle_hz * PITCH_SWING)
                weights = energy[voiced].astype(float) + np.finfo(float).tiny
                pitch = np.average(held_hz, weights=np.sqrt(weights))
                effort = np.average(effort_db[voiced], weights=weights)
                phrases.append(Phrase(piece.start_s, piece.end_s, float(pitch), float(effort), len(voiced)))
    return phrases
