"""What a viewer is shown of a rally."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from reelrank.records import Floats, Span

LEAD_IN_S = 2.0
LEAD_OUT_S, MUTE_LEAD_OUT_S = 2.0, 5.0
"""With no hit to hear, a rally's end is less sure."""

LONGEST_REACTION_S = 10.0

_NEXT_HIT_S = 2.2
_LONGEST_RUN_ON_S = 6.0


def room_around(rallies: Sequence[Span], breaks: Sequence[Span], duration_s: float) -> list[Span]:
    """For each rally, from the end of the rally or break before it to the start of the next."""
    ends_s = sorted([0.0, *(span.end_s for span in (*rallies, *breaks))])
    starts_s = sorted([duration_s, *(span.start_s for span in (*rallies, *breaks))])
    return [
        Span(ends_s[bisect_right(ends_s, rally.start_s) - 1], starts_s[bisect_left(starts_s, rally.end_s)])
        for rally in rallies
    ]


def playback(rally: Span, room: Span, reaction_end_s: float, hits_s: Floats, replays: Sequence[Span]) -> Span:
    """The rally with a lead-in and its reaction. It runs on while hits do, in case the rally did too."""
    last_s = rally.end_s
    for hit_s in hits_s[slice(*hits_s.searchsorted((rally.end_s, rally.end_s + _LONGEST_RUN_ON_S)))].tolist():
        last_s = hit_s if hit_s - last_s < _NEXT_HIT_S else last_s
    lead_out_s = LEAD_OUT_S if len(hits_s) else MUTE_LEAD_OUT_S
    end_s = min(max(reaction_end_s, last_s + lead_out_s), rally.end_s + LONGEST_REACTION_S)
    # A broadcast often cuts from a replay straight to the next serve.
    replayed_s = (min(each.end_s, rally.start_s) for each in replays if each.start_s < rally.start_s)
    return Span(max(rally.start_s - LEAD_IN_S, room.start_s, *replayed_s), min(end_s, room.end_s))
