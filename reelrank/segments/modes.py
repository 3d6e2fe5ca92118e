"""Detects how a video was filmed, and finds its segments in the way that suits it."""

from collections.abc import Sequence

import numpy as np

from reelrank.records import Mode, Span
from reelrank.segments.court_view import height_of_view
from reelrank.segments.play import SHORTEST_RALLY_S
from reelrank.segments.shots import Shot

PIECE_S = 4.0

_LONGEST_BROADCAST_SHOT_S = 120.0


def detect_mode(shots: Sequence[Shot], duration_s: float) -> Mode:
    """A recording that runs on without cuts is `fixed`, unless it is one rally from a gantry."""
    # A slate or a black lead-in is unbroken too, but nobody moves in it.
    unbroken_s = sum(s.length_s for s in shots if s.length_s > _LONGEST_BROADCAST_SHOT_S and s.tracks)
    if unbroken_s > duration_s / 2:
        return "fixed"
    whole = len(shots) == 1 and shots[0].length_s > 0.9 * duration_s
    return "fixed" if whole and np.median(height_of_view(shots[0].glances)) < 0.3 else "broadcast"


def even_pieces(shots: Sequence[Shot]) -> list[Span]:
    """The segments of `general` mode: each shot in equal parts of about `PIECE_S`."""
    return [piece for shot in shots if shot.length_s >= SHORTEST_RALLY_S for piece in shot.split(PIECE_S)]
