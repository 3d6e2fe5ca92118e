"""The two sides of a rally, each as one runner on an even grid of time.

Tracks break, most often where a player stops to turn, and they take in partners and ball kids.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from reelrank.features.tracks import Track, stance
from reelrank.records import Floats, Span

Series = TypeVar("Series", bound=NDArray[np.inexact])

TICK_S = 0.1

_LATE_S = 0.1
"""A patch of change spans two pictures, and bears the time of the later."""

_WHOLE_BODY_STIR = 0.25
_ACROSS = 0.3
"""What a gap across the picture counts for. Players roam from side to side, but keep to their own end."""

_BYSTANDER = 0.05
"""A track of less weight counts only in part, even while it is the only one of its side."""


@dataclass(frozen=True, eq=False)
class Side:
    """Each array has one value for each of the rally's `ticks_s`."""

    path: NDArray[np.complex128]
    """As in `Track`. It stands still while nobody is followed."""

    followed: Floats
    """From 0 to 1."""


def ticks_s(span: Span) -> Floats:
    return span.start_s + TICK_S * (0.5 + np.arange(max(round(span.length_s / TICK_S), 1)))


def find_sides(tracks: Sequence[Track], span: Span) -> list[Side]:
    """Two, or fewer where fewer players were seen."""
    parts = ((t, slice(*t.times_s.searchsorted((span.start_s, span.end_s + _LATE_S)))) for t in tracks)
    seen = [(track, within) for track, within in parts if track.stir[within][1:].any()]
    if not seen:
        return []
    busy = np.array([track.stir[within].clip(max=0.4).sum() * track.height for track, within in seen])
    places = np.array([track.places[within].mean() for track, within in seen])
    places = _ACROSS * places.real + 1j * places.imag
    from_first = abs(places - places[busy.argmax()])
    opposite = abs(places - places[(busy * from_first**2).argmax()]) < from_first
    return [
        _merged([seen[index] for index in members], busy[members], ticks_s(span) + _LATE_S)
        for members in (np.flatnonzero(~opposite), np.flatnonzero(opposite))
        if len(members)
    ]


def smooth(values: Series, width_s: float) -> Series:
    smoothed: Series = gaussian_filter1d(values, width_s / TICK_S, mode="nearest")
    return smoothed


def _merged(seen: Sequence[tuple[Track, slice]], busy: Floats, times_s: Floats) -> Side:
    weights, moves = [], []
    for (track, within), share in zip(seen, busy / busy.max(), strict=True):
        seen_s, stir = track.times_s[within], track.stir[within]
        weights.append(share**2 * ((times_s >= seen_s[0]) & (times_s <= seen_s[-1])))
        path = np.interp(times_s, seen_s, stance(track.path[within], np.minimum(stir / _WHOLE_BODY_STIR, 1)))
        moves.append(np.diff(path, prepend=path[0]))
    shares = weights / np.maximum(np.sum(weights, axis=0), _BYSTANDER)
    return Side((shares * moves).sum(axis=0).cumsum(), shares.sum(axis=0))
