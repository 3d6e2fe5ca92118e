"""From the crowd network's verdict on each frame to cheers with a start and an end."""

import numpy as np

from reelrank.features.sound_frames import Singles, frame_count, frames_of, spans_where
from reelrank.records import Span

SURE = 0.8
LIKELY = 0.5
RISE_DB = 6.0
"""A cheer stands this far above the quiet moments around it. A stadium's steady din does not."""

AROUND_S = 45.0
FADED_DB = 18.0
"""A cheer is over when it has fallen this far from its peak."""

BRIDGE_S = 0.5
SHORTEST_S = 0.7


def find_cheers(probability: Singles, energy: Singles, crowd_share: Singles) -> list[Span]:
    if not len(energy):
        return []
    crowd_energy = _smoothed(energy * crowd_share)
    heard = _smoothed(energy)
    cheering = np.zeros(len(energy), bool)
    for span in spans_where(probability > LIKELY, shortest_s=SHORTEST_S):
        frames = frames_of(span)
        around = frames_of(Span(span.start_s - AROUND_S, span.end_s + AROUND_S))
        # Digital silence, as under an end card, says nothing about the venue.
        quiet = np.quantile(heard[around][heard[around] >= heard[frames].max() * 1e-6], 0.05)
        least = max(quiet * 10 ** (RISE_DB / 10), crowd_energy[frames].max() * 10 ** (-FADED_DB / 10))
        cheering[frames] = crowd_energy[frames] > least
    spans = spans_where(cheering, bridge_s=BRIDGE_S, shortest_s=SHORTEST_S)
    return [span for span in spans if probability[frames_of(span)].max() > SURE]


def _smoothed(energy: Singles) -> Singles:
    reach = frame_count(0.1)
    return np.convolve(
        np.pad(energy, reach, mode="edge"), np.full(2 * reach + 1, 1 / (2 * reach + 1), "f"), "valid"
    )
