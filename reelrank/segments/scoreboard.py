"""Learns the score graphic, which productions show over live pictures and take away for all else."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from reelrank.records import Floats, Span
from reelrank.segments.glances import SAME_VIEW_LEVELS, layout_distances
from reelrank.spans import within

_FEWEST_GLANCES, _MOST_GLANCES = 10, 150
_OPENING_S = 6.0
_WINDOW = (3, 9)
"""Rows and columns of a sketch. It fits within the smallest graphics."""

_LEAST_CONTRAST = 15.0
_ALIKE = 0.75
"""A correlation, since most graphics let the picture shine through."""

_LEAST_SHARE_IN_PLAY, _LEAST_SHARE_ELSEWHERE = 0.55, 0.2


@dataclass(frozen=True, eq=False)
class Scoreboard:
    times_s: Floats
    shown: NDArray[np.bool_]
    """For each glance. All true where the video has no graphic to learn."""

    @property
    def is_known(self) -> bool:
        return not self.shown.all()

    def is_missing(self, span: Span) -> bool:
        shown = self.shown[slice(*self.times_s.searchsorted((span.start_s, span.end_s)))]
        return bool(len(shown) and shown.mean() < 0.25)


def learn_scoreboard(glances: NDArray[np.void], rallies: Sequence[Span]) -> Scoreboard:
    """The graphic is the boldest piece of the court view that stays put when the director cuts away."""
    times_s = glances["time_s"].copy()
    unknown = Scoreboard(times_s, np.ones(len(glances), bool))
    # The start of each, or a long knock-up would outvote the points.
    openings = [Span(rally.start_s, min(rally.end_s, rally.start_s + _OPENING_S)) for rally in rallies]
    live = _thinned(glances, within(times_s, openings))
    if len(live) < _FEWEST_GLANCES:
        return unknown
    elsewhere = _thinned(glances, layout_distances(glances, live) > 1.5 * SAME_VIEW_LEVELS)
    if len(elsewhere) < _FEWEST_GLANCES:
        return unknown

    usual = sliding_window_view(np.median(live["sketch"], axis=0), _WINDOW)
    # Along the rows, since boards and nets give many shots a level band.
    contrast = usual.std(axis=3).mean(axis=2)
    contrast[len(contrast) // 4 : -len(contrast) // 4] = 0
    rows, columns = np.nonzero(contrast > _LEAST_CONTRAST)

    def shows(chosen: NDArray[np.void], which: slice) -> NDArray[np.bool_]:
        windows = sliding_window_view(chosen["sketch"], _WINDOW, axis=(1, 2))[:, rows[which], columns[which]]
        return np.asarray(
            (_unit(windows) * _unit(usual[rows[which], columns[which]])).sum(axis=(2, 3)) > _ALIKE
        )

    in_play, away = (shows(chosen, slice(None)).mean(axis=0) for chosen in (live, elsewhere))
    merit = (
        contrast[rows, columns] * away * (in_play > _LEAST_SHARE_IN_PLAY) * (away > _LEAST_SHARE_ELSEWHERE)
    )
    if not merit.any():
        return unknown
    best = int(merit.argmax())
    return Scoreboard(times_s, shows(glances, slice(best, best + 1))[:, 0])


def _unit(windows: NDArray[np.uint8] | Floats) -> NDArray[np.float32]:
    detail = windows.astype(np.float32)
    detail -= detail.mean(axis=-1, keepdims=True)
    return np.asarray(detail / (np.linalg.norm(detail, axis=(-2, -1), keepdims=True) + 1))


def _thinned(glances: NDArray[np.void], chosen: NDArray[np.bool_]) -> NDArray[np.void]:
    rows = np.flatnonzero(chosen)
    return glances[rows[:: 1 + len(rows) // _MOST_GLANCES]]
