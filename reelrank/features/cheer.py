"""From the crowd network's verdict on each frame to cheers with a start and an end."""

import numpy as np

from reelrank.features.sound_frames import Flags, Singles, frame_count, frames_of, spans_where
from reelrank.records import Span

LIKELY = 0.7
LIKELY_BEHIND_TALK = 0.35
TAKEN_OVER_SHARE = 0.7
"""The crowd's part of the energy, over a second, from which it is a cheer whoever is talking."""

RISE_DB = 6.0
"""A cheer stands this far above the quiet moments around it. A stadium's steady din does not."""

SWELL_DB = 7.0
"""Behind commentary, a cheer peaks this far above what is usually heard between the words."""

FADED_DB = 24.0
"""A cheer is over when it has fallen this far from its peak."""

AROUND_S = 45.0
BRIDGE_S = 0.5
SHORTEST_S = 0.7


def find_cheers(probability: Singles, energy: Singles, crowd_share: Singles, talking: Flags) -> list[Span]:
    """A cheer either takes over the sound, or swells behind someone's talk."""
    if not len(energy):
        return []
    crowd = _smoothed(energy * crowd_share, 0.3)
    likely = probability > np.where(talking, LIKELY_BEHIND_TALK, LIKELY)
    cheering = np.zeros(len(energy), bool)
    for span in spans_where(likely, bridge_s=BRIDGE_S, shortest_s=SHORTEST_S):
        frames, around = frames_of(span), energy[_around(span)]
        # Digital silence, as under an end card, says nothing about the venue.
        quiet = np.quantile(around[around >= energy[frames].max() * _ratio(-60)], 0.05)
        least = max(quiet * _ratio(RISE_DB), crowd[frames].max() * _ratio(-FADED_DB))
        cheering[frames] = crowd[frames] > least

    held_share, held_crowd = _smoothed(crowd_share, 1), _smoothed(crowd, 1)

    def takes_over(span: Span) -> bool:
        return bool(held_share[frames_of(span)].max() > TAKEN_OVER_SHARE)

    def swells_behind_talk(span: Span) -> bool:
        if talking[frames_of(span)].mean() < 0.5:
            return False
        between_words = np.quantile(energy[_around(span)][talking[_around(span)]], 0.1)
        return bool(held_crowd[frames_of(span)].max() > between_words * _ratio(SWELL_DB))

    spans = spans_where(cheering, bridge_s=BRIDGE_S, shortest_s=SHORTEST_S)
    return [span for span in spans if takes_over(span) or swells_behind_talk(span)]


def _around(span: Span) -> slice:
    return frames_of(Span(span.start_s - AROUND_S, span.end_s + AROUND_S))


def _ratio(decibels: float) -> float:
    return 10 ** (decibels / 10)


def _smoothed(values: Singles, width_s: float) -> Singles:
    reach = frame_count(width_s / 2)
    kernel = np.full(2 * reach + 1, 1 / (2 * reach + 1), np.float32)
    return np.convolve(np.pad(values, reach, mode="edge"), kernel, "valid")
