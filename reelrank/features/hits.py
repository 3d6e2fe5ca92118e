"""Candidate racquet hits: sudden broadband sounds that die away at once."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from reelrank.features.sound_frames import FRAME_S, Singles
from reelrank.records import Floats, Span

if TYPE_CHECKING:
    from reelrank.features.spectrum import Spectrum

_RISE_DB = 4.0
_FALL_DB = 2.0


@dataclass(frozen=True, eq=False)
class Hits:
    times_s: Floats
    """In order."""

    strengths: Floats
    """From 0 to 1: how much each sounds like a stroke. The recording's gain does not matter."""

    def within(self, span: Span) -> "Hits":
        kept = (self.times_s >= span.start_s) & (self.times_s <= span.end_s)
        return Hits(self.times_s[kept], self.strengths[kept])


def hear_hits(spectrum: "Spectrum") -> Singles:
    """For each frame, the rise in dB of a hit that peaks there, else 0."""
    level_db = 10 / np.log(10) * spectrum.log_mel.numpy()[:, 4:37].mean(1)
    around_db = sliding_window_view(np.pad(level_db, 3, mode="edge"), 7)
    rise_db = level_db - around_db[:, :2].max(1)
    sharp = (rise_db > _RISE_DB) & (level_db - around_db[:, -1] > _FALL_DB) & (level_db == around_db.max(1))
    return np.where(sharp, rise_db, 0).astype(np.float32)


def find_hits(impact_db: Singles) -> Hits:
    frames = np.flatnonzero(impact_db)
    return Hits((frames + 0.5) * FRAME_S, np.minimum(impact_db[frames].astype(float) / 12, 1))
