"""The two visual features of a segment: AMMV and DSR."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from reelrank.features.tracks import Track
from reelrank.records import Span

_TURN_HEIGHTS = 0.25
"""A player who goes back by less than this share of their height has only swayed or swung."""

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
            turns += _turns(track.path[within])
            followed_s += float(np.ptp(track.times_s[within]))
    return _PLAYERS * turns / max(followed_s, span.length_s) if followed_s else math.nan


def _turns(path: NDArray[np.complex128]) -> int:
    """How often the runner gives up ground that they have gained along their heading."""
    origin, *places = np.convolve(np.pad(path, 1, "edge"), [0.25, 0.5, 0.25], "valid").tolist()
    furthest, turns = origin, 0
    for place in places:
        heading = furthest - origin
        if abs(heading) < _TURN_HEIGHTS:
            furthest = place
            continue
        gained = ((place - furthest) * heading.conjugate()).real / abs(heading)
        if gained >= 0:
            furthest = place
        elif abs(place - furthest) >= _TURN_HEIGHTS:
            origin, furthest, turns = furthest, place, turns + 1
    return turns
