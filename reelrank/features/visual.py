"""The two visual features of a segment: AMMV and DSR."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from reelrank.features.tracks import Track
from reelrank.records import Floats, Span

_TURN_HEIGHTS = 0.3
"""A player who goes back by less than this share of their height has only swayed or swung."""

_WHOLE_BODY_STIR = 0.2
_PLAYERS = 2


def ammv(steps: NDArray[np.void], span: Span) -> float:
    """The mean spread of the lengths of motion vectors, in picture heights a second."""
    within = (steps["time_s"] > span.start_s) & (steps["since_s"] < span.end_s)
    return float(steps["spread"][within].mean()) if within.any() else math.nan


def dsr(tracks: Sequence[Track], span: Span) -> float:
    """Changes of running direction a second, of two players together.

    It is a rate over the time that they were followed, so losing one for a while does not lower it.
    """
    tracks = [t for t in tracks if t.times_s[0] < span.end_s and t.times_s[-1] > span.start_s]
    seen = [(track, (track.times_s >= span.start_s) & (track.times_s <= span.end_s)) for track in tracks]
    # Ball kids and spectators move too, but less.
    seen.sort(key=lambda pair: -pair[0].stir[pair[1]].sum() * pair[0].height)
    turns, followed_s = 0, 0.0
    for track, within in seen:
        if within.sum() > 1 and followed_s < 0.85 * _PLAYERS * span.length_s:
            turns += _turns(_stance(track.path[within].real, track.stir[within]))
            followed_s += float(np.ptp(track.times_s[within]))
    return _PLAYERS * turns / max(followed_s, span.length_s) if followed_s else math.nan


def _stance(places: Floats, stir: Floats) -> Floats:
    """A swinging arm moves the patch of change but not the player, so a small patch counts for little."""
    stance = places.copy()
    trusts = np.minimum(stir / _WHOLE_BODY_STIR, 1) ** 2
    for index in range(1, len(stance)):
        stance[index] = stance[index - 1] + trusts[index] * (places[index] - stance[index - 1])
    return stance


def _turns(across: Floats) -> int:
    """How often a runner turns from left to right or back."""
    furthest, *places = np.convolve(np.pad(across, 1, "edge"), [0.25, 0.5, 0.25], "valid").tolist()
    heading, runs = 0.0, 0
    for place in places:
        if (place - furthest) * heading > 0:
            furthest = place
        elif abs(place - furthest) >= _TURN_HEIGHTS:
            heading, furthest, runs = place - furthest, place, runs + 1
    return max(runs - 1, 0)
