"""The two sides of a rally, each as one runner on an even grid of time.

Tracks break, most often where a player stops to turn, and they take in partners and ball kids.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solveh_banded
from scipy.ndimage import gaussian_filter1d

from reelrank.features.tracks import Track
from reelrank.records import Floats, Span

Series = TypeVar("Series", bound=NDArray[np.inexact])

TICK_S = 0.1

_LATE_S = 0.1
"""A patch of change spans two pictures, and bears the time of the later."""

_WHOLE_BODY_STIR = 0.25
_TRUSTS = (1e-3, 3.0)
"""The bounds of a sighting's weight. A sprinter changes more than one body's worth, and is plain to see."""

_STEADYING_S = 0.1
"""Two sightings this far apart hold each other as firmly as a sighting of the whole body holds itself."""

_STRAY_HEIGHTS = 0.1
"""A sighting this far off the path counts half. Further out, it is more likely a racquet or the ball."""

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
        path = np.interp(times_s, seen_s, _steadied(seen_s, track.path[within], stir))
        moves.append(np.diff(path, prepend=path[0]))
    shares = weights / np.maximum(np.sum(weights, axis=0), _BYSTANDER)
    return Side((shares * moves).sum(axis=0).cumsum(), shares.sum(axis=0))


def _steadied(times_s: Floats, path: NDArray[np.complex128], stir: Floats) -> NDArray[np.complex128]:
    """Where the body was. A lone limb moves the patch of change too, and another encoding shows another limb.

    This is Whittaker's smoother, run again with Cauchy's weights. Unlike a filter, it does not lag.
    """
    ties = _STEADYING_S / np.diff(times_s)
    before, after = np.r_[0, ties], np.r_[ties, 0]

    def fitted(trusts: Floats) -> NDArray[np.complex128]:
        return np.asarray(solveh_banded(np.array([-before, trusts + before + after]), trusts * path))

    trusts = (stir / _WHOLE_BODY_STIR).clip(*_TRUSTS)
    off = abs(path - fitted(trusts))
    # In a quick exchange every sighting is off the smooth path, and none is a stray.
    return fitted(trusts / (1 + (off / max(_STRAY_HEIGHTS, 3 * float(np.median(off)))) ** 2))
