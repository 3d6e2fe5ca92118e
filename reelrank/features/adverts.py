"""Where a broadcast's sound leaves the venue after a rally: it drops out, or music takes over."""

from collections.abc import Sequence

import numpy as np

from reelrank.features.sound_frames import FRAME_S, frame_count, frames_of, spans_where
from reelrank.features.soundscape import Soundscape
from reelrank.records import Span

DROP = 10 ** (-15 / 10)
"""Of the energy of the venue's quiet moments. Not even a hush before a serve falls this far."""

DROP_S = 0.12
GLITCH_S = 0.3
"""A gap up to this long is a fault in the stream if the cheering goes on after it."""

MUSIC = 0.14
"""The mean sustain of music, over that of the rally before it, which may have a hum or a backing track."""

MUSIC_S = 8.0
"""An advert outlasts this. A horn or a held shout does not."""

VENUE_MUSIC_SHARE = 1 / 3
VENUE_MUSIC_RALLIES = 3
"""Music after more of the rallies than both of these is played in the hall."""


def has_hall_music(
    soundscape: Soundscape, cheers: Sequence[Span], rallies: Sequence[Span], gaps: Sequence[Span]
) -> bool:
    pairs = zip(rallies, gaps, strict=True)
    with_music = sum(_music_s(soundscape, cheers, rally, gap) < gap.end_s for rally, gap in pairs)
    return with_music > max(VENUE_MUSIC_RALLIES, VENUE_MUSIC_SHARE * len(gaps))


def venue_ends_s(
    soundscape: Soundscape,
    cheers: Sequence[Span],
    rallies: Sequence[Span],
    gaps: Sequence[Span],
    hall_music: bool,
) -> list[float]:
    """For the gap after each rally, when the venue's sound ends. That is the gap's end if it goes on."""
    audible = soundscape.energy[soundscape.energy > 0]
    if not len(audible):
        return [gap.end_s for gap in gaps]
    quiet = float(np.quantile(audible, 0.05))
    return [
        min(
            _drop_s(soundscape, cheers, rally, gap, quiet),
            gap.end_s if hall_music else _music_s(soundscape, cheers, rally, gap),
        )
        for rally, gap in zip(rallies, gaps, strict=True)
    ]


def _drop_s(soundscape: Soundscape, cheers: Sequence[Span], rally: Span, gap: Span, quiet: float) -> float:
    in_play = soundscape.energy[frames_of(rally)]
    if not len(in_play):
        return gap.end_s
    # A track that is gated even during play has no ambience to lose.
    dropped = soundscape.energy[frames_of(gap)] < DROP * min(quiet, float(np.quantile(in_play, 0.05)))
    for drop in spans_where(dropped, shortest_s=DROP_S):
        start_s, end_s = gap.start_s + drop.start_s, gap.start_s + drop.end_s
        sides = (Span(start_s - 0.5, start_s), Span(end_s + 0.5, end_s + 2))
        cheered_across = all(any(map(side.overlaps, cheers)) for side in sides)
        if drop.length_s > GLITCH_S or not cheered_across:
            return min(start_s, gap.end_s)
    return gap.end_s


def _music_s(soundscape: Soundscape, cheers: Sequence[Span], rally: Span, gap: Span) -> float:
    in_play, width = soundscape.sustain[frames_of(rally)], frame_count(MUSIC_S)
    if not len(in_play):
        return gap.end_s
    added = soundscape.sustain[frames_of(gap)] - max(float(np.median(in_play)), 0)
    # A crowd holds its shouts, and a hall rings with its applause.
    totals = np.cumsum(added * (1 - soundscape.crowd_share[frames_of(gap)]))
    musical = np.flatnonzero(totals[width:] - totals[:-width] > MUSIC * width)
    if not len(musical):
        return gap.end_s
    # The change point of a cumulative sum: before it the sustain is mostly under the bar, and then above.
    start_s = gap.start_s + FRAME_S * float(np.cumsum(added[: musical[0] + width] - 0.7 * MUSIC).argmin())
    # A cut to an advert ends the cheer. Music that the crowd cheers on through is the hall's own.
    begun = [cheer for cheer in cheers if cheer.start_s < max(start_s, gap.start_s + 1)]
    return gap.end_s if any(map(Span(start_s + 1, gap.end_s).overlaps, begun)) else start_s
