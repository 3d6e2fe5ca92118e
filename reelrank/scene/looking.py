"""From a video and its segments to grids, in one pass that keeps only one segment in memory."""

import math
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np

from reelrank.errors import BadInput, UnusableVideo
from reelrank.media.decode import Frame, Pixels, frames, passages
from reelrank.media.source import Source
from reelrank.records import Floats, Progress, Span
from reelrank.scene.backbones import Backbone
from reelrank.scene.grids import FRAMES, MOST_BYTES_PER_HOUR, Grids, Singles, writing
from reelrank.spans import pauses_s

PICTURES = "pictures"
"""What stands for the backbone in a file of `write_pictures`."""

_STAGE = "Looking at the scenes"


def write_grids(
    source: Source,
    spans: Sequence[Span],
    backbone: Backbone,
    path: Path,
    progress: Progress | None = None,
    earlier: Grids | None = None,
) -> Grids:
    """`spans` are in order and do not overlap. An error raised by `progress` stops it and leaves no file.

    Those that the same backbone's `earlier` grids hold are not looked at again.
    """
    name, shape = backbone.name, backbone.shape
    return _write(source, spans, backbone, path, progress, name, shape, backbone.grids, earlier)


def write_pictures(
    source: Source, spans: Sequence[Span], backbone: Backbone, path: Path, progress: Progress | None = None
) -> Grids:
    """The frames that `write_grids` would show the backbone, for fine-tuning it. About 1 GB an hour."""
    shape = (backbone.side_px, backbone.side_px, 3)
    return _write(
        source, spans, backbone, path, progress, PICTURES, shape, lambda own: own.astype(np.float32)
    )


def _write(
    source: Source,
    spans: Sequence[Span],
    backbone: Backbone,
    path: Path,
    progress: Progress | None,
    name: str,
    shape: tuple[int, ...],
    seen: Callable[[Pixels], Singles],
    earlier: Grids | None = None,
) -> Grids:
    if not all(
        0 <= span.start_s < min(span.end_s, source.duration_s) and span.end_s < np.inf for span in spans
    ):
        raise BadInput("Each segment must start within the video, and end after it starts.")
    if min(pauses_s(spans), default=0) < -1e-6:
        raise BadInput("Segments must be in order, and must not overlap.")
    known = {Span(*each): row for row, each in enumerate(earlier.spans_s.tolist())} if earlier else {}
    fresh = _pictures(source, [span for span in spans if span not in known], backbone)
    with writing(path, name, shape) as writer, closing(fresh):
        for done, span in enumerate(spans, 1):
            if earlier and span in known:
                writer.copy(earlier, known[span])
            else:
                times_s, pictures = next(fresh)
                writer.add((span.start_s, span.end_s), times_s, seen(pictures))
            if progress:
                progress(_STAGE, done / len(spans))
    return Grids.open(path)


def _pictures(
    source: Source, spans: Sequence[Span], backbone: Backbone
) -> Generator[tuple[Floats, Pixels], None, None]:
    # A short segment gets fewer frames, so that a video of quick cuts keeps within the limit too.
    most_hz = MOST_BYTES_PER_HOUR / 3600 / (math.prod(backbone.shape) + 5 * backbone.shape[-1])
    counts = [min(max(int(span.length_s * most_hz), 1), FRAMES) for span in spans]
    # Decoding reference frames alone makes a frame come a little late, so ask before each part's middle.
    parts = [
        Span(part.start_s + part.length_s / 3, part.end_s)
        for span, count in zip(spans, counts, strict=True)
        for part in span.split(span.length_s / count)
    ]
    firsts = (next(passage, None) for passage in passages(source, parts, rough=True))
    for span, count in zip(spans, counts, strict=True):
        found = [frame for frame in islice(firsts, count) if frame] or [_on_show(source, span)]
        times_s = np.clip([frame.time_s for frame in found], span.start_s, span.end_s)
        # The whole picture is stretched to a square, so that a region is the same share of any video.
        pictures = [frame.colour(backbone.side_px, backbone.side_px)[..., ::-1] for frame in found]
        yield times_s, np.stack(pictures)


def _on_show(source: Source, span: Span) -> Frame:
    """For a segment too short or too still to have a frame of its own."""
    times_s = source.timeline.frame_times_s
    start_s = times_s[times_s <= (span.start_s + span.end_s) / 2].max(initial=0.0)
    if frame := next(frames(source, Span(start_s, np.inf)), None):
        return frame
    raise UnusableVideo(f"No picture can be decoded from {span.start_s:.0f} s on.")
