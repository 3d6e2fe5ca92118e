"""Learns the score graphic, which productions show over live pictures and take away for all else."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from reelrank.records import Floats, Span
from reelrank.segments.glances import SAME_VIEW_LEVELS, layout_distances, within

_FEWEST_GLANCES = 10
_MOST_GLANCES = 400
_SAME_LEVELS = 14
_CONTRAST_LEVELS = 22
_LEAST_PIXELS = 6
_LEAST_SHARE_IN_PLAY, _LEAST_SHARE_ELSEWHERE = 0.7, 0.3


@dataclass(frozen=True, eq=False)
class Scoreboard:
    times_s: Floats
    shown: NDArray[np.bool_]
    """For each glance. All true where the video has no graphic to learn."""

    @property
    def is_known(self) -> bool:
        return not self.shown.all()

    def is_missing(self, span: Span) -> bool:
        shown = self.shown[within(self.times_s, [span])]
        return bool(len(shown) and shown.mean() < 0.25)


def learn_scoreboard(glances: NDArray[np.void], rallies: Sequence[Span]) -> Scoreboard:
    """The graphic is the largest piece of the court view that stays put when the director cuts away."""
    times_s = glances["time_s"].copy()
    unknown = Scoreboard(times_s, np.ones(len(glances), bool))
    live = _thinned(glances, within(times_s, rallies))
    if len(live) < _FEWEST_GLANCES:
        return unknown
    elsewhere = _thinned(glances, layout_distances(glances, live) > 1.5 * SAME_VIEW_LEVELS)
    if len(elsewhere) < _FEWEST_GLANCES:
        return unknown

    usual = np.median(live["sketch"], axis=0).astype(np.uint8)

    def matches(chosen: NDArray[np.void], pixels: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.asarray(abs(chosen["sketch"][:, pixels].astype(np.int16) - usual[pixels]) < _SAME_LEVELS)

    stays = np.asarray(cv2.absdiff(usual, cv2.medianBlur(usual, 9)) > _CONTRAST_LEVELS)
    stays[stays] = (matches(live, stays).mean(axis=0) > _LEAST_SHARE_IN_PLAY) & (
        matches(elsewhere, stays).mean(axis=0) > _LEAST_SHARE_ELSEWHERE
    )
    # Changing digits break the graphic into pieces.
    pieces, count = ndimage.label(ndimage.binary_dilation(stays, np.ones((3, 3))))
    for graphic in sorted((stays & (pieces == n + 1) for n in range(count)), key=np.sum, reverse=True):
        if graphic.sum() < _LEAST_PIXELS:
            break
        # A graphic is there or it is not. A dark wall of the same shade is partly there.
        shares = matches(elsewhere, graphic).mean(axis=1)
        if (shares > 0.85).mean() > _LEAST_SHARE_ELSEWHERE and (abs(shares - 0.6) < 0.15).mean() < 0.12:
            return Scoreboard(times_s, matches(glances, graphic).mean(axis=1) > 0.6)
    return unknown


def _thinned(glances: NDArray[np.void], chosen: NDArray[np.bool_]) -> NDArray[np.void]:
    rows = np.flatnonzero(chosen)
    return glances[rows[:: 1 + len(rows) // _MOST_GLANCES]]
