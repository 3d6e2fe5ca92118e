"""Decodes the picture: keyframes alone, or a stretch at fixed steps of time.

Every call opens the file for itself and releases the GIL while it decodes, so stretches can run
in parallel threads. The frames of one call share their scalers: convert them in one thread at a time.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from reelrank.media.packets import Packet, decoded, open_track, tick_s
from reelrank.media.source import SAME_TIME_S, Source
from reelrank.media.tones import ToneMap, is_hdr
from reelrank.media.tracks import PictureDecoder
from reelrank.records import Floats, Span

Pixels: TypeAlias = NDArray[np.uint8]

JPEG_SIDE = 640
_JPEG_QUALITY = 85

_LEAST_ROUGH_HZ = 18
"""At a lower frame rate, reference frames alone give steps too uneven to measure motion by."""


class _Scaler:
    """Keeps one scaling context per output, since setting one up costs more than using it."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._contexts: dict[tuple[int, int, str], VideoReformatter] = defaultdict(VideoReformatter)
        self._tone_maps: dict[tuple[int, int], ToneMap] = {}

    def scale(self, picture: av.VideoFrame, height: int, width: int | None, pixel_format: str) -> Pixels:
        width = width or max(round(height * self.source.width / self.source.height), 1)
        turns = self.source.quarter_turns
        if turns % 2:
            width, height = height, width
        if is_hdr(picture):
            tone_map = ToneMap(self.source.light, width, height, "yuv444p", "area")
            picture = self._tone_maps.setdefault((width, height), tone_map)(picture)
        context = self._contexts[width, height, pixel_format]
        small = context.reformat(picture, width, height, pixel_format, interpolation="AREA", threads=1)
        pixels = small.to_ndarray()[:: -1 if self.source.mirrored else 1]
        return np.ascontiguousarray(np.rot90(pixels, turns), dtype=np.uint8)


@dataclass(frozen=True, eq=False)
class Frame:
    """A decoded frame. Nothing is scaled or converted until it is asked for.

    Arrays are upright, in SDR, with square pixels, and keep their shape when the video changes size.
    Without a `width`, they have the shape of the picture. A kept frame holds its full-size picture.
    """

    time_s: float
    _picture: av.VideoFrame
    _scaler: _Scaler

    def grey(self, height: int, width: int | None = None) -> Pixels:
        """(height, width), from 0 to 255."""
        return self._scaler.scale(self._picture, height, width, "gray")

    def colour(self, height: int, width: int | None = None) -> Pixels:
        """(height, width, 3), in OpenCV's order: blue, green, red."""
        return self._scaler.scale(self._picture, height, width, "bgr24")

    def jpeg(self) -> bytes:
        """At most `JPEG_SIDE` pixels each way, and never enlarged."""
        source = self._scaler.source
        scale = min(JPEG_SIDE / max(source.width, source.height), 1.0)
        pixels = self.colour(round(source.height * scale), round(source.width * scale))
        return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()


def keyframes(source: Source, span: Span | None = None, *, min_gap_s: float = 0.0) -> Iterator[Frame]:
    """The keyframes in clock order, less those within `min_gap_s` of the one before."""
    span = span or Span(0.0, source.duration_s)
    scaler = _Scaler(source)
    next_s = span.start_s - SAME_TIME_S
    with open_track(source, source.picture_track, span.start_s) as (stream, packets):
        stream.codec_context.thread_count = 1
        stream.codec_context.options = {"skip_loop_filter": "all"}
        tick = tick_s(stream)
        for packet in packets:
            if not packet.is_keyframe:
                continue
            time_s = (packet.pts or 0) * tick
            if time_s >= span.end_s - SAME_TIME_S:
                return
            if time_s < next_s:
                continue
            # Drained one by one: a decoder that sees only keyframes may reorder them.
            pictures = decoded(stream, packet) + decoded(stream, None)
            stream.codec_context.flush_buffers()
            if pictures:
                next_s = time_s + max(min_gap_s - SAME_TIME_S, SAME_TIME_S)
                yield Frame(max(time_s, 0.0), pictures[0], scaler)


def frames(
    source: Source, span: Span | None = None, *, step_s: float = 0.0, rough: bool = False
) -> Iterator[Frame]:
    """The frames of a span in clock order: the nearest to each multiple of `step_s`, or all of them.

    No frame comes twice, so steps are longer where the video has too few. With `rough`, only reference
    frames are decoded, without the loop filter, and a step may come a few frames late: divide by the
    difference of `time_s`, never by `step_s`.
    """
    whole = [span or Span(0.0, np.inf)]
    for passage in passages(source, whole, step_s=step_s, rough=rough):
        yield from passage


def passages(
    source: Source, spans: Sequence[Span], *, step_s: float = 0.0, rough: bool = False
) -> Iterator[Iterator[Frame]]:
    """The `frames` of each of several spans, which must be in order. A passage may be left unfinished.

    The file is opened once, since that takes as long as reading its whole index.
    """
    start_s = spans[0].start_s if spans else 0.0
    with open_track(source, source.picture_track, start_s + SAME_TIME_S) as (stream, packets):
        stream.codec_context.thread_count = 1
        if rough:
            stream.codec_context.options = {"skip_loop_filter": "all"}
        rough &= len(source.timeline.frame_times_s) >= _LEAST_ROUGH_HZ * source.duration_s
        reader = _Reader(source, stream, packets, start_s, rough)
        for span in spans:
            yield reader.read(_wanted_times_s(source, span, step_s), span.end_s)


class _Reader:
    """Decodes forwards through a track, and passes over the groups of pictures that nobody wants."""

    def __init__(
        self, source: Source, stream: av.VideoStream, packets: Iterator[Packet], start_s: float, rough: bool
    ) -> None:
        self._decode = PictureDecoder(source, stream)
        self._source, self._stream, self._rough = source, stream, rough
        self._packets: Iterator[Packet | None] = chain(packets, [None])
        self._scaler = _Scaler(source)
        self._tick_s = tick_s(stream)
        self._pictures: deque[av.VideoFrame] = deque()
        self._fed_s = start_s + SAME_TIME_S

    def read(self, wanted_s: Floats, end_s: float) -> Iterator[Frame]:
        upcoming = 0
        if len(wanted_s):
            self._skip_to(wanted_s[0])
        while upcoming < len(wanted_s) and self._fill(wanted_s):
            time_s = self._time_s(self._pictures[0])
            if time_s >= end_s - SAME_TIME_S:
                return
            picture = self._pictures.popleft()
            if time_s >= wanted_s[upcoming] - SAME_TIME_S:
                yield Frame(max(time_s, 0.0), picture, self._scaler)
                upcoming = int(np.searchsorted(wanted_s, time_s + SAME_TIME_S))

    def _skip_to(self, time_s: float) -> None:
        keyframes_s = self._source.keyframe_times_s
        keyframe_s = keyframes_s[keyframes_s <= time_s + SAME_TIME_S].max(initial=0.0) - SAME_TIME_S
        if keyframe_s <= self._fed_s:
            return
        self._stream.codec_context.flush_buffers()
        self._pictures.clear()
        for packet in self._packets:
            if packet is not None and packet.is_keyframe and self._time_s(packet) >= keyframe_s:
                self._feed(packet, needed=True)
                return

    def _fill(self, wanted_s: Floats) -> bool:
        """Decodes until a picture is ready. False at the end of the track."""
        if not self._pictures:
            for packet in self._packets:
                self._feed(
                    packet, not self._rough and packet is not None and _holds(wanted_s, self._time_s(packet))
                )
                if self._pictures:
                    break
        return bool(self._pictures)

    def _feed(self, packet: "Packet | None", needed: bool) -> None:
        if packet is not None:
            self._fed_s = max(self._fed_s, self._time_s(packet))
        self._pictures.extend(self._decode(packet, needed=needed))

    def _time_s(self, timed: "Packet | av.VideoFrame") -> float:
        return (timed.pts or 0) * self._tick_s


def _wanted_times_s(source: Source, span: Span, step_s: float) -> Floats:
    times_s = source.timeline.frame_times_s
    first, last = np.searchsorted(times_s, [span.start_s - SAME_TIME_S, span.end_s - SAME_TIME_S])
    times_s = times_s[first:last]
    if not step_s or not len(times_s):
        return times_s
    end_s = min(span.end_s, source.timeline.frame_times_s[-1] + SAME_TIME_S)
    steps = np.arange(np.ceil((span.start_s - SAME_TIME_S) / step_s), end_s / step_s)
    midpoints_s = (times_s[:-1] + times_s[1:]) / 2
    return times_s[np.unique(np.searchsorted(midpoints_s, steps * step_s - SAME_TIME_S))]


def _holds(times_s: Floats, time_s: float) -> bool:
    index = int(times_s.searchsorted(time_s - SAME_TIME_S))
    return index < len(times_s) and bool(times_s[index] <= time_s + SAME_TIME_S)
