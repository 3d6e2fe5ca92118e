"""Asks an image-text model what a picture shows, where lines and motion leave doubt.

SigLIP is used as published. It compares the picture with captions, whose vectors are stored beside this file.
"""

from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import safetensors.numpy

from reelrank.crew import Crew
from reelrank.image_text import SIGLIP, PictureHalf
from reelrank.media.decode import Pixels, frames
from reelrank.media.source import Source
from reelrank.records import Floats, Span
from reelrank.segments.picture import Framing
from reelrank.segments.thumbnails import cheapest_moment_s

CAPTION_VECTORS = Path(__file__).with_name("captions.safetensors")
"""For each field of `Subject`, a row per caption: its direction, scaled by the model's temperature."""

_DOWNLOADING = "Downloading the image model"
_RECOGNISING = "Recognising the sport"
_MOST_PICTURES = 24
"""For one video, since each takes about half a second."""


class Subject(NamedTuple):
    """Chances that sum to 1."""

    play: float
    """A racquet sport, seen widely enough to follow it."""

    around_play: float
    """A player in close-up, the crowd or an empty court."""

    other: float


Recognise: TypeAlias = Callable[[Span], Subject | None]


class Recogniser:
    """Loads nothing until it is asked."""

    def __init__(self, source: Source, framing: Framing, crew: Crew) -> None:
        self._source, self._framing, self._crew = source, framing, crew
        self._seen: dict[float, Floats] = {}

    def subject(self, span: Span) -> Subject | None:
        """From one picture if that is plain, else from three. None without weights, or after too many."""
        first, middle, last = span.split(span.length_s / 3)
        if self._folder is None or len(self._seen) >= _MOST_PICTURES:
            return None
        chances = [self._look(middle, self._folder)]
        if chances[0].max() < 0.9:
            chances += [self._look(part, self._folder) for part in (first, last)]
        return Subject(*np.mean(chances, axis=0).tolist())

    @cached_property
    def _folder(self) -> Path | None:
        return self._crew.do(
            _RECOGNISING, lambda: SIGLIP.folder(lambda share: self._crew.side_task(_DOWNLOADING, share))
        )

    def _look(self, span: Span, folder: Path) -> Floats:
        time_s = cheapest_moment_s(self._source, span)

        def look() -> Floats:
            frame = next(frames(self._source, Span(time_s, np.inf)), None)
            return _network(folder)(self._framing.picture(frame)) if frame else np.full(3, 1 / 3)

        if time_s not in self._seen:
            self._seen[time_s] = self._crew.do(_RECOGNISING, look)
        return self._seen[time_s]


@cache
def _network(folder: Path) -> Callable[[Pixels], Floats]:
    """From a picture to its chances, in the order of `Subject`."""
    see = PictureHalf(folder)
    captions = safetensors.numpy.load_file(CAPTION_VECTORS)

    def chances(picture: Pixels) -> Floats:
        direction = see([picture])[0].astype(float)
        odds = np.array([np.exp(captions[name] @ direction).sum() for name in Subject._fields])
        return odds / odds.sum()

    return chances
