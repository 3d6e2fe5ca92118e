"""Reads a long take as a spectator would: the players take their places, one serves, and they walk off.

Effort alone misses a point of one or two strokes, and takes a turn to fetch a ball for one. Three logistic
models weigh the cues of the eight seconds before and after each step. `benchmarks.train_cues` fits them.
"""

from functools import cache
from pathlib import Path

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from scipy.ndimage import correlate1d, median_filter

from reelrank.features.tracks import Track
from reelrank.records import Floats
from reelrank.segments.effort import Effort, footing, large_height
from reelrank.segments.shots import Shot

WEIGHTS = Path(__file__).with_name("cues.safetensors")
"""`filters`: for playing, starting and ending, a weight for each cue in each of `WINDOWS`."""

_EDGES = np.array([-40, -20, -10, -5, -2, 3, 6, 11, 21, 41])
WINDOWS = np.diff(np.arange(_EDGES[0], _EDGES[-1]) < _EDGES[:, np.newaxis], axis=0) / np.diff(_EDGES)[:, None]
"""Each row takes the mean over some of the steps around the middle one."""


def read_cues(shot: Shot, effort: Effort) -> Floats:
    """Three rows of log odds, less their means: of play, of a start and of an end."""
    seen = cues(shot, effort)
    return np.array([sum(map(correlate1d, seen, filters)) for filters in _filters()])


def cues(shot: Shot, effort: Effort) -> Floats:
    """A row for each cue, as it departs from what is usual in this shot, which must have tracks."""
    large, movers = large_height([shot]), shot.steps["movers"]
    places = np.concatenate([track.places[track.heights > 0.6 * large] for track in shot.tracks])
    usual = complex(np.median(places.real), np.median(places.imag))
    # The player who shows most at each step stands for all.
    player = np.zeros((9, len(shot.steps)))
    shown, own_stir, all_stir = np.zeros((3, len(shot.steps)))
    for track in shot.tracks:
        rows, area = shot.steps["time_s"].searchsorted(track.times_s), track.stir * track.heights**2
        leads = area > shown[rows]
        player[:, rows[leads]] = _bearing(track, (track.places - usual) / large)[:, leads]
        shown[rows[leads]], own_stir[rows[leads]] = area[leads], track.stir[leads]
        all_stir[rows] += track.stir
    scene = (
        np.log1p(effort.work / 0.05),
        np.log(shot.steps["spread"] / large + 0.01),
        np.sqrt(movers["area"].sum(axis=1)) / large,
        (all_stir - own_stir).clip(max=0.3),  # the other players
        ((movers["height"] > 0) & (movers["height"] < 0.45 * large)).sum(axis=1).clip(max=3),  # the far end
    )
    table = np.vstack([*scene, player])
    return table - table.mean(axis=1, keepdims=True)


def _bearing(track: Track, astray: NDArray[np.complex128]) -> Floats:
    """`astray` is from where the near player usually stands, in their heights."""
    path = footing(track)
    long_ago, before, after, later = (
        np.interp(track.times_s + shift_s, track.times_s, path) for shift_s in (-1.2, -0.3, 0.3, 1.2)
    )
    tops = track.path.imag - track.statures / 2
    raised = median_filter(tops, 15) - tops
    return np.array(
        [
            np.log1p(track.stir / 0.02),
            np.log1p(abs(before + after - 2 * path) / 0.05),  # swerves
            abs((later - long_ago).imag),  # goes to the net or the fence
            abs(astray.real).clip(max=3),
            abs(astray.imag).clip(max=1),
            track.statures,
            raised.clip(0, 0.5),  # serves
            raised.clip(-0.5, 0),  # stoops
            track.widths.clip(0.6, 1.2) - 0.6,  # reaches
        ]
    )


@cache
def _filters() -> Floats:
    return safetensors.numpy.load_file(WEIGHTS)["filters"] @ WINDOWS
