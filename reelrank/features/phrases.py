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


@dataclass(frozen=True)
class Phrase(Span):
    pitch_hz: float
    effort_db: float


def find_phrases(
    probability: Singles, pitch_hz: Singles, effort_db: Singles, energy: Singles
) -> list[Phrase]:
    phrases = []
    for run in spans_where(probability > SPOKEN, bridge_s=PAUSE_S, shortest_s=SHORTEST_S):
        for piece in run.split(TYPICAL_S):
            frames = frames_of(piece)
            voiced = frames.start + np.flatnonzero(np.isfinite(pitch_hz[frames]))
            if len(voiced) >= LEAST_VOICED_FRAMES:
                # Effort shows in the stressed vowels.
                loud = voiced[energy[voiced] >= np.median(energy[voiced])]
                pitch, effort = np.median(pitch_hz[voiced]), np.median(effort_db[loud])
                phrases.append(Phrase(piece.start_s, piece.end_s, float(pitch), float(effort)))
    return phrases
