"""From the crowd network's verdict on each frame to cheers with a start and an end."""

import numpy as np
from numpy.typing import NDArray

from reelrank.features.sound_frames import Flags, Singles, frame_count, frames_of, spans_where
from reelrank.records import Span

LIKELY = 0.7
LIKELY_BEHIND_TALK = 0.3
LIKELY_DOUBT = 0.3
CERTAIN = 0.9
HEARD_IN_FULL_S = 2.5
"""A cheer is likely at some moment, and certain if it lasts this long. Surf or a busy hall stays in doubt."""

RISE_DB = 6.0
"""A cheer stands this far above the quiet moments around it. A stadium's steady din does not."""

FADED_DB = 24.0
FADED_BEHIND_TALK_DB = 12.0
FADED_DOUBT_DB = 6.0
"""A cheer is over when it has fallen this far from its peak. A voice hides its tail sooner."""

ONSET_DB = 12.0
SWELL_S = 0.3
"""A cheer begins this long before it comes that near its peak. The stir before it is not part of it."""

TAKEN_OVER_SHARE = 0.8
TAKEN_OVER_SHARE_WITH_TALK = 0.65
SHARE_DOUBT = 0.1
"""The crowd's part of the energy, over a second, from which a cheer needs no other proof."""

SWELL_DB = 10.0
"""Failing that, it must peak this far above what is usually heard between a commentator's words."""

INAUDIBLE_DB = -72.0
"""Of full scale. Down there lies the hiss of a codec or of an unplugged microphone."""

AROUND_S = 45.0
BRIDGE_S = 0.5
SHORTEST_S = 0.7


def find_cheers(
    probability: Singles,
    energy: Singles,
    crowd_share: Singles,
    talking: Flags,
    in_break: Flags,
    strictness: float,
) -> list[Span]:
    """A cheer either takes over the sound, or swells behind someone's talk.

    `strictness`, from -1 to 1, moves three thresholds across the range in which they are in doubt.
    """
    if not len(energy):
        return []
    crowd = _smoothed(energy * crowd_share, 0.3)
    likely = probability > np.where(talking, LIKELY_BEHIND_TALK, LIKELY) * (1 + LIKELY_DOUBT * strictness)
    cheering = np.zeros(len(energy), bool)
    for span in spans_where(likely, bridge_s=BRIDGE_S, shortest_s=SHORTEST_S):
        frames, around = frames_of(span), energy[_around(span, in_break)]
        # Digital silence, as under an end card, says nothing about the venue.
        quiet = np.quantile(around[around >= energy[frames].max() * _ratio(-60)], 0.05)
        faded = np.where(talking[frames], _ratio(-FADED_BEHIND_TALK_DB), _ratio(-FADED_DB))
        faded *= _ratio(FADED_DOUBT_DB * strictness)
        cheering[frames] = crowd[frames] > np.maximum(quiet * _ratio(RISE_DB), faded * crowd[frames].max())
        onset = int(np.argmax(crowd[frames] >= _ratio(-ONSET_DB) * crowd[frames].max()))
        cheering[frames][: max(onset - frame_count(SWELL_S), 0)] = False

    held_share, held_crowd = _smoothed(crowd_share, 1), _smoothed(crowd, 1)

    def is_cheer(span: Span) -> bool:
        frames, around = frames_of(span), _around(span, in_break)
        needed = CERTAIN if span.length_s > HEARD_IN_FULL_S else LIKELY
        if probability[frames].max() < needed or np.median(energy[frames]) < _ratio(INAUDIBLE_DB):
            return False
        share = held_share[frames].max() - SHARE_DOUBT * strictness
        if talking[frames].mean() < 0.25:
            return bool(share > TAKEN_OVER_SHARE)
        between_words = np.quantile(energy[around][talking[around]], 0.03)
        swells = held_crowd[frames].max() > between_words * _ratio(SWELL_DB)
        return bool(share > TAKEN_OVER_SHARE_WITH_TALK or swells)

    return list(filter(is_cheer, spans_where(cheering, bridge_s=BRIDGE_S, shortest_s=SHORTEST_S)))


def _around(span: Span, in_break: Flags) -> NDArray[np.intp]:
    """The span's frames and those near it, less an advert's near a match and a match's near an advert."""
    own, near = frames_of(span), frames_of(Span(span.start_s - AROUND_S, span.end_s + AROUND_S))
    alike = in_break[near] == in_break[(own.start + own.stop) // 2]
    alike[own.start - near.start : own.stop - near.start] = True
    return near.start + np.flatnonzero(alike)


def _ratio(decibels: float) -> float:
    return 10 ** (decibels / 10)


def _smoothed(values: Singles, width_s: float) -> Singles:
    reach = frame_count(width_s / 2)
    kernel = np.full(2 * reach + 1, 1 / (2 * reach + 1), np.float32)
    return np.convolve(np.pad(values, reach, mode="edge"), kernel, "valid")
