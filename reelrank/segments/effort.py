"""How hard the players work at each step.

People who wait stand or walk in a straight line. People who play start, stop and double back.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from reelrank.features.tracks import Track, stance
from reelrank.records import Floats
from reelrank.segments.shots import Shot

RESTING_STIR = 0.03

_WHOLE_BODY_STIR = 0.15
_AROUND_S = np.linspace(-1.2, 1.2, 9)
_STRIDE, _BEND = 0.5, 0.4
"""In the player's heights: a way this long with less of a detour is a straight one."""

_MOST = 1.0
"""This limit keeps a jump from one person to another from passing for a sprint."""

_SMOOTHING_STEPS = 5


class Effort(NamedTuple):
    """One value per step of a shot."""

    work: Floats
    """Up to about 0.5 for walking, and 0.5 to 1.5 in play, however large the players are seen."""

    stir: Floats
    """How much of the busiest body changes. It tells any movement at all from none."""


def efforts(shots: Sequence[Shot]) -> list[Effort]:
    """The largest people count most: those on the next court, and passers-by, are further off."""
    large = large_height(shots)
    return [_effort(shot, large) for shot in shots]


def large_height(shots: Sequence[Shot]) -> float:
    """That of a player at the near end, in picture heights."""
    heights = np.concatenate([[], *(track.heights for shot in shots for track in shot.tracks)])
    return float(np.quantile(heights, 0.75)) if len(heights) else 1.0


def footing(track: Track) -> NDArray[np.complex128]:
    """The path of the body, which a swinging arm does not move."""
    return stance(track.path, np.minimum(track.stir / _WHOLE_BODY_STIR, 1) ** 2)


def _effort(shot: Shot, large: float) -> Effort:
    work, weight, stir = np.zeros((3, len(shot.steps)))
    for track in shot.tracks:
        rows = np.searchsorted(shot.steps["time_s"], track.times_s)
        nearness = np.minimum(track.heights / large, 1) ** 2
        work[rows] += nearness * _work(track)
        weight[rows] += nearness
        stir[rows] = np.maximum(stir[rows], track.stir)
    return Effort(uniform_filter1d(work / np.maximum(weight, 1), _SMOOTHING_STEPS), stir)


def _work(track: Track) -> Floats:
    path = footing(track)
    # At its ends, a track would seem to come to a halt.
    margin_s = min(_AROUND_S[6], np.ptp(track.times_s) / 2)
    times_s = track.times_s.clip(track.times_s[0] + margin_s, track.times_s[-1] - margin_s)
    around = np.interp(times_s + _AROUND_S[:, np.newaxis], track.times_s, path)
    way = abs(around[-1] - around[0])
    detour = abs(np.diff(around, axis=0)).sum(axis=0) - way
    swerve = 1.5 * abs(around[2] + around[6] - 2 * around[4])
    # A walker's whole body moves too, so stir counts only as far as the path bends or nobody travels.
    straight = np.clip(way / _STRIDE, 0, 1) * np.clip(1 - detour / _BEND, 0, 1)
    stir = (1 - straight) * np.minimum(track.stir, 0.4)
    return np.minimum(detour, _MOST) + np.minimum(swerve, _MOST) + stir
