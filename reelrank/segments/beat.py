"""When the sound says that a ball is in play.

Racquets on this court make the loudest sharp sounds. Bounces, feet and the next court are quieter.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.ndimage import grey_closing, maximum_filter1d

from reelrank.features.hits import CLEAR
from reelrank.features.sound_frames import FRAME_S
from reelrank.features.soundscape import Soundscape
from reelrank.records import Floats

LOUD_DB = (-8.0, -5.0, -2.0, 1.0)
"""What it may take to be a hit on this court, against the loud hits of the same video."""

_FADE_DB = 11.0

SWING_S = 0.7
FLIGHT_S = 1.4
"""A hit stands for play from this long before it until this long after."""

_UNHEARD_STEPS = 8
"""Between two hits, so short a silence is a stroke from the far end."""


@dataclass(frozen=True, eq=False)
class Beat:
    times_s: Floats
    strengths: Floats
    levels_db: Floats

    @classmethod
    def of(cls, soundscape: Soundscape) -> Self:
        hits = soundscape.hits
        clear = hits.strengths >= CLEAR
        if not clear.any():
            return cls(*np.empty((3, 0)))
        levels_db = 10 * np.log10(
            maximum_filter1d(soundscape.energy, 3)[(hits.times_s / FRAME_S).astype(int)]
        )
        return cls(hits.times_s, hits.strengths, levels_db - np.quantile(levels_db[clear], 0.9))

    def at(self, times_s: Floats, loud_db: float) -> Floats:
        """From 0 to 1, for the times of a shot's steps."""
        near = slice(*self.times_s.searchsorted((times_s[0] - FLIGHT_S, times_s[-1] + SWING_S)))
        reaches = times_s.searchsorted(self.times_s[near, np.newaxis] + (-SWING_S, FLIGHT_S))
        playing = np.zeros(len(times_s))
        for (first, last), weight in zip(reaches, self._weights(near, loud_db), strict=True):
            playing[first:last] = np.maximum(playing[first:last], weight)
        return grey_closing(playing, _UNHEARD_STEPS)

    def sure_s(self, loud_db: float) -> Floats:
        """When a ball was more likely struck on this court than not."""
        return self.times_s[self._weights(slice(None), loud_db) > 0.5]

    def _weights(self, chosen: slice, loud_db: float) -> Floats:
        return self.strengths[chosen] * np.interp(self.levels_db[chosen] - loud_db, (-_FADE_DB, 0), (0, 1))
