"""The spans that people have drawn, each measured once. For workers only, since it loads a decoder.

Results are kept in the detection's folder, so that an undo or a redo needs no footage.
"""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

from library import footage, observations, storing
from library.corrections import frames
from library.corrections.spans import Times
from library.models import Analysis
from library.models.analyses import Detection
from library.playback import is_intact
from reelrank.errors import UnusableVideo
from reelrank.features.soundscape import Soundscape, listen
from reelrank.media.sound import RATE_HZ, Samples, sound_blocks
from reelrank.media.source import Source
from reelrank.records import Break, Mode, Progress, Span
from reelrank.remeasure import Groundwork, Remeasurer

_MISSING = "The original file is missing, or has changed since it was analysed."


@dataclass(frozen=True)
class Measured:
    segment: dict[str, Any]
    """As `Analysis.segments` holds it."""

    thumbnail: Path
    strokes_s: list[float]


@dataclass(frozen=True, eq=False)
class Bench:
    """Where one video's spans are measured."""

    analysis: Analysis
    detection: Detection
    progress: Progress

    def measured(self, span: Times, until_s: float, drawn: list[Times]) -> Measured:
        """`until_s` is when the next rally starts, which ends this one's reaction."""
        path = self.detection.folder / f"drawn-{span[0]:.3f}-{span[1]:.3f}-{until_s:.3f}.json"
        if not path.exists():
            segment, features = self.remeasurer(drawn).measure(Span(*span), until_s, self.progress)
            with observations.whole_file(path.with_suffix(".jpg")) as file:
                file.write(segment.thumbnail)
            with observations.whole_file(path) as file:
                file.write(json.dumps([storing.stored(segment, features), segment.strokes_s]).encode())
        stored, strokes_s = json.loads(path.read_bytes())
        return Measured(stored, path.with_suffix(".jpg"), strokes_s)

    def remeasurer(self, drawn: list[Times]) -> Remeasurer:
        """Where nothing was detected, the rallies that are `drawn` show whether there is a crowd."""
        if not is_intact(self.analysis):
            raise UnusableVideo(_MISSING)
        rallies = self.detection.spans_s or drawn
        paths = (file.path for file in self.analysis.video.sources.all())
        kept = _memory(self.detection.id, *paths, *rallies)
        if not kept:
            self.progress("Reading the file", 0)
            source = footage.analysed(self.analysis)
            frames.write(self.detection, source.timeline.frame_times_s)
            kept.append(Remeasurer(source, self._groundwork(source, rallies)))
        return kept[0]

    def _groundwork(self, source: Source, rallies: list[Times]) -> Groundwork:
        folder, segments = self.detection.folder, self.detection.segments
        while not (stored := observations.groundwork(folder)):
            replays_s = [each for segment in segments for each in segment["replays"]]
            sound = listen(self._blocks(source)).stacked()
            observations.write_groundwork(folder, sound, self.detection.spans_s, replays_s)
        sound, court, replays = stored
        pitches_hz = [hz for segment in segments if (hz := segment["features"]["apes"]) is not None]
        return Groundwork(
            cast(Mode, self.analysis.mode),
            Soundscape(*sound),
            [Span(*each) for each in rallies],
            [Break(*each) for each in self.analysis.breaks],
            court,
            replays,
            observations.strokes_of(folder),
            min(pitches_hz, default=math.inf),
        )

    def _blocks(self, source: Source) -> Iterator[Samples]:
        heard_s = 0.0
        for block in sound_blocks(source):
            self.progress("Listening to the whole video, this once", heard_s / source.duration_s)
            heard_s += len(block) / RATE_HZ
            yield block


@lru_cache(maxsize=2)
def _memory(*key: object) -> list[Remeasurer]:
    """A place for the video's `Remeasurer`. Corrections come in runs, and making one takes a second or so."""
    return []
