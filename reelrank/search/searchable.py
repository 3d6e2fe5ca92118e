"""Search by words from Python, with no server."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reelrank.media.probe import probe
from reelrank.media.source import Files
from reelrank.records import Span
from reelrank.search.describing import look
from reelrank.search.frames import Frames
from reelrank.search.matching import best_frames, tidied
from reelrank.search.model import phrase_vectors, picture_half
from reelrank.search.sketch import Sketch
from reelrank.search.windows import windows_of


@dataclass(frozen=True)
class Hit:
    row: int
    """The place of its span among those that were described."""

    moment_s: float
    similarity: float


@dataclass(frozen=True, eq=False)
class Searchable:
    spans: Sequence[Span]
    frames: Frames

    def find(self, phrase: str) -> list[Hit]:
        """The best first, and none if the video does not show it."""
        spans_s = np.array([(span.start_s, span.end_s) for span in self.spans]).reshape(-1, 2)
        order = np.argsort(spans_s[:, 0])
        video = Sketch.of(self.frames), spans_s[order]
        similarity, moments_s = best_frames(phrase_vectors([tidied(phrase)])[0], [video])
        best = np.argsort(-similarity)[: np.count_nonzero(~np.isnan(similarity))]
        return [Hit(int(order[at]), float(moments_s[at]), float(similarity[at])) for at in best]


def describe(video: Files, spans: Sequence[Span]) -> Searchable:
    """Makes these spans of a video, such as an analysis's `segments`, searchable by words."""
    source = probe(video)
    batches = look(source, windows_of(spans, source.duration_s), picture_half())
    return Searchable(tuple(spans), sum((frames for frames, _ in batches), Frames()))
