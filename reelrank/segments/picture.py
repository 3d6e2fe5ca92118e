"""The small picture that the analysis works on: always the same area, and without black bars."""

from dataclasses import dataclass
from itertools import chain
from typing import Self

import cv2
import numpy as np

from reelrank.features.tracks import Track
from reelrank.media.decode import Frame, Pixels, frames, keyframes
from reelrank.media.source import Source
from reelrank.records import Floats, Span

AREA_PX = 320 * 180
"""The least at which a court's lines and its far player survive."""

_SAMPLES = 9
_SAMPLE_PX = 160
_BLACK_LEVEL = 8
_SMALLEST_SHARE = 0.25


@dataclass(frozen=True)
class Framing:
    height: int
    width: int
    """The size that whole frames are scaled to."""

    rows: slice
    columns: slice

    @classmethod
    def of(cls, source: Source) -> Self:
        """Bars are what stays black in frames from all over the video."""
        times_s = source.keyframe_times_s
        chosen_s = np.unique(times_s[np.linspace(0, len(times_s) - 1, _SAMPLES).round().astype(int)])
        samples = [keyframes(source, Span(time_s, time_s + 0.01)) for time_s in chosen_s]
        if len(samples) == 1:
            # The only keyframe may be the black start of a fade, or hidden by a trim.
            samples.append(frames(source, Span(0.0, 3.0), step_s=1.0, rough=True))
        brightest = np.zeros((_SAMPLE_PX, _SAMPLE_PX), np.uint8)
        for frame in chain(*samples):
            brightest = np.maximum(brightest, frame.colour(_SAMPLE_PX, _SAMPLE_PX).max(axis=2))
        lit = brightest > _BLACK_LEVEL
        top, bottom = _lit_extent(lit.mean(axis=1))
        left, right = _lit_extent(lit[int(top * _SAMPLE_PX) : int(bottom * _SAMPLE_PX)].mean(axis=0))
        scale = (AREA_PX / (source.height * (bottom - top) * source.width * (right - left))) ** 0.5
        height, width = (2 * max(8, round(side * scale / 2)) for side in (source.height, source.width))
        rows = slice(round(top * height), round(bottom * height))
        return cls(height, width, rows, slice(round(left * width), round(right * width)))

    @property
    def aspect(self) -> float:
        return float((self.columns.stop - self.columns.start) / (self.rows.stop - self.rows.start))

    def picture(self, frame: Frame) -> Pixels:
        return np.ascontiguousarray(frame.colour(self.height, self.width)[self.rows, self.columns])

    def in_whole_picture(self, track: Track) -> Floats:
        """A track as `Observations.tracks` holds it."""
        unit_px = self.rows.stop - self.rows.start
        places_px = track.places * unit_px + complex(self.columns.start, self.rows.start)
        heights = track.heights * unit_px / self.height
        return np.c_[track.times_s, places_px.real / self.width, places_px.imag / self.height, heights]


def _lit_extent(lit_shares: Floats) -> tuple[float, float]:
    """The longest lit band, as shares of the side. A caption in a bar makes a short band of its own."""
    lit = (lit_shares > 0.08).astype(np.uint8)
    _, _, bands, _ = cv2.connectedComponentsWithStats(lit[np.newaxis])
    first, _, length, *_ = max(bands[1:].tolist(), key=lambda band: band[2], default=[0, 0, 0])
    if length < _SMALLEST_SHARE * len(lit):
        return 0.0, 1.0
    return first / len(lit), (first + length) / len(lit)
