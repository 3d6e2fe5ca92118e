"""One picture for each segment."""

from collections.abc import Sequence

from reelrank.crew import Crew
from reelrank.media.decode import passages
from reelrank.media.source import Source
from reelrank.records import Span

THUMBNAILS = "Choosing thumbnails"

_EDGE_SHARE = 0.1
"""The very start and end of a segment may still show a dissolve."""


def choose_thumbnails(source: Source, spans: Sequence[Span], crew: Crew) -> list[bytes]:
    """A JPEG for each span. They come last, so that no picture is kept while the segments are in doubt."""

    def decode(group: Sequence[Span]) -> list[bytes]:
        jpegs = []
        for passage in passages(
            source, [Span(cheapest_moment_s(source, span), span.end_s) for span in group]
        ):
            frame = next(passage, None)
            jpegs.append(frame.jpeg() if frame else b"")
            crew.advance(THUMBNAILS, 1 / len(spans))
        return jpegs

    size = len(spans) // crew.threads + 1
    groups = [spans[first : first + size] for first in range(0, len(spans), size)]
    return [jpeg for jpegs in crew.map(THUMBNAILS, decode, groups) for jpeg in jpegs]


def cheapest_moment_s(source: Source, span: Span) -> float:
    """The keyframe nearest the middle, which costs least to decode, or else a frame near the start."""
    first_s, last_s = span.start_s + _EDGE_SHARE * span.length_s, span.end_s - _EDGE_SHARE * span.length_s
    keyframes_s, frames_s = source.keyframe_times_s, source.timeline.frame_times_s
    inside_s = keyframes_s[(keyframes_s >= first_s) & (keyframes_s <= last_s)]
    if len(inside_s):
        return float(inside_s[len(inside_s) // 2])
    return float(frames_s[max(int(frames_s.searchsorted(first_s)) - 1, 0)])
