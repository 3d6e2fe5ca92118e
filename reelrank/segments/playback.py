"""What a viewer is shown of a rally."""

from collections.abc import Sequence

from reelrank.records import Span

LEAD_IN_S = 2.0
LEAD_OUT_S = 2.0
LONGEST_REACTION_S = 10.0


def playbacks(rallies: Sequence[Span], reaction_ends_s: Sequence[float], duration_s: float) -> list[Span]:
    """Each rally with a lead-in and its reaction. None reaches into another rally."""
    floors_s = [0.0, *(rally.end_s for rally in rallies)]
    limits_s = [*(rally.start_s for rally in rallies), duration_s][1:]
    return [
        Span(
            max(rally.start_s - LEAD_IN_S, floor_s),
            min(max(reaction_end_s, rally.end_s + LEAD_OUT_S), rally.end_s + LONGEST_REACTION_S, limit_s),
        )
        for rally, reaction_end_s, floor_s, limit_s in zip(
            rallies, reaction_ends_s, floors_s, limits_s, strict=False
        )
    ]
