"""Decodes one frame for each window, and has the model describe it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import cv2
import numpy as np

from reelrank.image_text import PictureHalf
from reelrank.media.decode import Pixels, passages
from reelrank.media.source import Source
from reelrank.records import Span
from reelrank.search.frames import Frames
from reelrank.segments.picture import Framing

_BATCH = 8
_WEBP_QUALITY = 60
_INSET_SHARE = 0.2
"""Near its edges a window may show a dissolve, and a small correction would move it off the frame."""


def look(
    source: Source, windows: Sequence[Span], see: PictureHalf, done: Callable[[float], None] = lambda _: None
) -> Iterator[tuple[Frames, list[bytes]]]:
    """A few frames at a time, each with a small WebP picture. `done` takes the share of the work so far."""
    from reelrank.networks import quick_precision

    shown = _pictures(source, windows)
    while batch := list(islice(shown, _BATCH)):
        counts, times_s, pictures = zip(*batch, strict=True)
        with quick_precision():
            vectors = see(pictures).astype(np.float16)
        options = [cv2.IMWRITE_WEBP_QUALITY, _WEBP_QUALITY]
        encoded = [cv2.imencode(".webp", picture, options)[1].tobytes() for picture in pictures]
        yield Frames(np.array(times_s), vectors), encoded
        done(counts[-1] / len(windows))


def _pictures(source: Source, windows: Sequence[Span]) -> Iterator[tuple[int, float, Pixels]]:
    framing = Framing.of(source)
    spans = [Span(_moment_s(source, window), window.end_s) for window in windows]
    for count, (span, passage) in enumerate(zip(spans, passages(source, spans), strict=True), 1):
        if frame := next(passage, None):
            yield count, max(frame.time_s, span.start_s), framing.picture(frame)


def _moment_s(source: Source, window: Span) -> float:
    """The keyframe nearest the middle, which costs least to decode, or else the middle."""
    middle_s = window.start_s + window.length_s / 2
    nearest_s = float(source.keyframe_times_s[np.abs(source.keyframe_times_s - middle_s).argmin()])
    return nearest_s if abs(nearest_s - middle_s) <= (0.5 - _INSET_SHARE) * window.length_s else middle_s
