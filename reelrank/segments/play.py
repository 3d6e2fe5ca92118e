"""Tells play from waiting, within the shots of a court.

People who wait stand or walk at an even pace. People who play start, stop and turn, at both ends at once.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from reelrank.records import Floats, Mode, Span
from reelrank.segments.shots import Shot
from reelrank.segments.steps import STEP_S

SHORTEST_RALLY_S = 1.2

_PLAY_SHARE = {"broadcast": 0.35, "fixed": 0.5}
"""Of the video's own brisk effort. A director has already cut most of the waiting."""

_LULL_SHARE = {"broadcast": 0.5, "fixed": 1.0}
"""Of the effort that starts a rally: this much keeps it going."""

_LONGEST_LULL_S = {"broadcast": 4.5, "fixed": 3.5}
_LEAST_EFFORT = 0.05
_SMOOTHING_STEPS = 7
_SERVE_S = 1.5
"""The server swings for about this long before anyone has to run."""

_LAST_SHOT_S = 1.0
_LEAST_STIR = 0.015
_CUT_AFTER_POINT_S = 4.0


def find_play(shots: Sequence[Shot], mode: Mode) -> list[Span]:
    if not shots:
        return []
    efforts, stirs = zip(*map(_activity, shots), strict=True)
    brisk = np.quantile(np.concatenate(efforts), 0.85)
    usual = _PLAY_SHARE[mode] * brisk
    rallies = []
    for shot, effort, stir in zip(shots, efforts, stirs, strict=True):
        # An ace is the busiest moment of its shot, though nobody runs.
        least = max(np.clip(0.6 * effort.max(), usual / 2, usual), _LEAST_EFFORT)
        alive = np.flatnonzero(effort >= _LULL_SHARE[mode] * least)
        lulls = np.flatnonzero(np.diff(shot.steps["time_s"][alive]) > _LONGEST_LULL_S[mode])
        for bout in np.split(alive, lulls + 1):
            busy = bout[effort[bout] >= least]
            if len(busy) > 2:
                rallies.append(_with_edges(shot, busy[0], busy[-1], stir >= _LEAST_STIR))
    return [rally for rally in rallies if rally.length_s >= SHORTEST_RALLY_S]


def end_at_cheer(rally: Span, cheers: Sequence[Span]) -> Span:
    """Players run on for a second or two after the ball is dead, but the crowd answers at once."""
    earliest_s = max(rally.end_s - _CUT_AFTER_POINT_S, rally.start_s + 0.7 * rally.length_s)
    starts_s = (c.start_s for c in cheers if earliest_s < c.start_s < rally.end_s <= c.end_s)
    return replace(rally, end_s=max(next(starts_s, rally.end_s), rally.start_s + SHORTEST_RALLY_S))


def _activity(shot: Shot) -> tuple[Floats, Floats]:
    """The effort and the stir of the two busiest players at each step.

    Effort is mostly acceleration, in heights/s². Stir adds the strokes of someone who need not run.
    """
    measures = np.zeros((2, 3, len(shot.steps)))
    for track in shot.tracks:
        times_s = track.times_s
        around = sum(track.at(times_s + offset_s) for offset_s in (-0.6, -0.4, 0.4, 0.6)) / 2
        acceleration = abs(around - track.at(times_s - 0.1) - track.at(times_s + 0.1)) / 0.5**2
        acceleration[(times_s < times_s[0] + 0.3) | (times_s > times_s[-1] - 0.3)] = 0
        rows = np.searchsorted(shot.steps["time_s"], times_s)
        # The limit keeps a jump from one person to another from passing for a sprint.
        measures[:, 0, rows] = np.minimum(acceleration, 3), track.stir
        measures[:, :, rows] = np.sort(measures[:, :, rows], axis=1)
    acceleration, stir = measures[:, 1:].mean(axis=1)
    padded = np.pad(acceleration + stir / 2, _SMOOTHING_STEPS // 2, "reflect")
    return np.convolve(padded, np.ones(_SMOOTHING_STEPS), "valid") / _SMOOTHING_STEPS, stir


def _with_edges(shot: Shot, first: int, last: int, moving: NDArray[np.bool_]) -> Span:
    """Widens a bout to the serve and the last shot, and narrows it to when anyone moves at all."""
    first, last = max(first - round(_SERVE_S / STEP_S), 0), last + round(_LAST_SHOT_S / STEP_S)
    steps = shot.steps[first : last + 1][moving[first : last + 1]]
    if not len(steps):
        return Span(shot.start_s, shot.start_s)
    start_s, end_s = float(steps["since_s"][0]), float(steps["time_s"][-1])
    return Span(
        shot.start_s if start_s - shot.start_s < 2 * STEP_S else start_s,
        shot.end_s if shot.end_s - end_s < 2 * STEP_S else end_s,
    )
