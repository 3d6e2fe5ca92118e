"""Moves a narrow window over the picture as a camera operator would: with the play, and no more."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from reelrank.media.decode import frames
from reelrank.records import Floats, Span
from reelrank.reels.render.pieces import Piece

_STEP_S = 0.2
_PLACES = 96
_CENTRES = (np.arange(_PLACES) + 0.5) / _PLACES
_TRACK_GAP_S = 0.5
_MOVED_GREY = 12
_TRAVEL_COST = 4.0
"""Moving across the whole picture costs as much as losing all the play for this many steps."""

_MIDDLE_PULL = 0.05
_SMOOTHING_S = 0.4


@dataclass(frozen=True, eq=False)
class Pan:
    times_s: Floats
    centres: Floats
    """As shares of the side that the window moves along."""

    def at(self, time_s: float) -> float:
        return float(np.interp(time_s, self.times_s, self.centres))


def follow(piece: Piece, window: float, axis: int) -> Pan:
    """The path of a window that covers this share of the width (axis 0) or of the height (axis 1)."""
    times_s = np.arange(piece.span.start_s, piece.span.end_s + _STEP_S, _STEP_S)
    play = _players(piece, times_s, axis)
    unseen = np.flatnonzero(~play.any(axis=1))
    if len(unseen) * _STEP_S > _TRACK_GAP_S:
        play[unseen] = _motion(piece, times_s[unseen], axis)
    play /= np.maximum(play.sum(axis=1, keepdims=True), 1e-9)

    centres = np.linspace(window / 2, 1 - window / 2, _PLACES + 1)
    held = np.maximum(1 - ((_CENTRES[:, np.newaxis] - centres) / (window / 2)) ** 2, 0)
    path = centres[_best_path(play @ held - _MIDDLE_PULL * np.abs(centres - 0.5), centres)]
    smooth = gaussian_filter1d(path, _SMOOTHING_S / _STEP_S, mode="nearest")
    return Pan(times_s, smooth)


def _players(piece: Piece, times_s: Floats, axis: int) -> Floats:
    """(times, places). The nearer player weighs more, and is kept when both do not fit."""
    play = np.zeros((len(times_s), _PLACES))
    for track in piece.clip.tracks:
        if len(track) and track[0, 0] < piece.span.end_s and track[-1, 0] > piece.span.start_s:
            nearest = np.rint(np.interp(times_s, track[:, 0], np.arange(len(track)))).astype(int)
            rows = np.flatnonzero(np.abs(track[nearest, 0] - times_s) <= _TRACK_GAP_S)
            seen = track[nearest[rows]]
            play[rows, np.clip(seen[:, 1 + axis] * _PLACES, 0, _PLACES - 1).astype(int)] += seen[:, 3]
    return play


def _motion(piece: Piece, times_s: Floats, axis: int) -> Floats:
    """(times, places): how much moves at each place, beyond what moves everywhere."""
    play = np.zeros((len(times_s), _PLACES))
    before = None
    span = Span(times_s[0], min(times_s[-1] + _STEP_S, piece.span.end_s))
    for frame in frames(piece.source, span, step_s=_STEP_S, rough=True):
        grey = frame.grey(_PLACES, _PLACES).astype(np.int16)
        if before is not None:
            moved = (np.abs(grey - before) > _MOVED_GREY).sum(axis=axis)
            # What changed between two frames happened, on average, half a step ago.
            near = np.abs(times_s - (frame.time_s - _STEP_S / 2)) <= _STEP_S
            play[near] += np.maximum(moved - np.median(moved), 0)
        before = grey
    return play


def _best_path(gains: Floats, centres: Floats) -> list[int]:
    """The place at each step that makes the most of the gains (steps, places), less the travel (Viterbi)."""
    travel = _TRAVEL_COST * np.abs(centres[:, np.newaxis] - centres)
    best, origins = gains[0], []
    for gain in gains[1:]:
        reached = best - travel
        origins.append(reached.argmax(axis=1))
        best = reached.max(axis=1) + gain
    path = [int(best.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return path[::-1]
