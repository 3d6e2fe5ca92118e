"""Turns any picture into what browsers show: upright, progressive, SDR in BT.709, with square pixels."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from itertools import chain, groupby
from math import inf
from typing import TypeAlias

import av
from av.filter import Graph

from reelrank.media.mp4 import TIME_BASE
from reelrank.media.packets import MATRIX_UNSTATED, open_track, tick_s
from reelrank.media.source import SAME_TIME_S, Source
from reelrank.media.tones import ToneMap
from reelrank.media.tracks import PictureDecoder
from reelrank.records import Span

MAX_RATE_HZ = 60
LONG_SIDE, SHORT_SIDE = 1920, 1080

_Step: TypeAlias = tuple[str, str | None]
"""A filter's name and arguments."""

_FLIP: _Step = ("vflip", None)
_TURNS: dict[int, list[_Step]] = {
    0: [],
    1: [("transpose", "cclock")],
    2: [("hflip", None), _FLIP],
    3: [("transpose", "clock")],
}


def playable_size(width: float, height: float) -> tuple[int, int]:
    """The same shape with even sides, and at most 1080p."""
    short, long = sorted((width, height))
    scale = min(LONG_SIDE / long, SHORT_SIDE / short, 1.0)
    return round(width * scale) // 2 * 2, round(height * scale) // 2 * 2


def pace(rate_hz: int = MAX_RATE_HZ) -> Callable[[float], bool]:
    """Asked of each frame's time in turn, it says whether the frame is kept or comes too soon."""
    next_s = -inf

    def keeps(time_s: float) -> bool:
        nonlocal next_s
        if kept := time_s >= next_s:
            next_s = time_s + 0.75 / rate_hz
        return kept

    return keeps


def conformed_frames(
    source: Source, width: int, height: int, span: Span | None = None, rate_hz: int = MAX_RATE_HZ
) -> Generator[av.VideoFrame, None, None]:
    """The frames that begin in the span, or all, at this size, as shown, on the clock in `TIME_BASE`."""

    def form(frame: av.VideoFrame) -> tuple[int, int, str, int]:
        return frame.width, frame.height, frame.format.name, frame.colorspace

    if source.quarter_turns % 2:
        width, height = height, width
    upright = [_FLIP] * source.mirrored + _TURNS[source.quarter_turns]
    tone_map = ToneMap(source.light, width, height, "yuv420p", "bilinear")
    timed = _timed_frames(source, span or Span(0.0, inf), rate_hz)
    # A filter graph takes one form of frame, so a change midway needs a new graph.
    for _, frames in groupby(map(tone_map, timed), key=form):
        yield from _filtered(frames, width, height, upright)


def _timed_frames(source: Source, span: Span, rate_hz: int) -> Iterator[av.VideoFrame]:
    first_s, keeps = span.start_s - SAME_TIME_S, pace(rate_hz)
    with open_track(source, source.picture_track, span.start_s + SAME_TIME_S) as (stream, packets):
        stream.codec_context.thread_type = "AUTO"
        decode, tick = PictureDecoder(source, stream), tick_s(stream)
        for packet in chain(packets, [None]):
            for frame in decode(packet, needed=packet is None or (packet.pts or 0) * tick >= first_s):
                time_s = (frame.pts or 0) * tick
                if time_s >= span.end_s - SAME_TIME_S:
                    return
                if time_s >= first_s and keeps(time_s):
                    frame.time_base, frame.pts = TIME_BASE, round(max(time_s, 0) / TIME_BASE)
                    yield frame


def _graph(frame: av.VideoFrame, width: int, height: int, upright: Sequence[_Step]) -> Graph:
    scaling = f"w={width}:h={height}:flags=bilinear:out_range=tv:out_color_matrix=bt709"
    if frame.colorspace == MATRIX_UNSTATED and frame.height >= 720:
        # Players assume this of HD, where the scaler would assume BT.601.
        scaling += ":in_color_matrix=bt709"
    steps = [
        ("yadif", "deint=interlaced"),
        ("scale", scaling),
        ("format", "yuv420p"),
        *upright,
        ("setsar", "1"),
        ("settb", str(TIME_BASE)),
        ("buffersink", None),
    ]
    graph = Graph()
    entry = graph.add_buffer(width=frame.width, height=frame.height, format=frame.format, time_base=TIME_BASE)
    graph.link_nodes(entry, *(graph.add(name, arguments) for name, arguments in steps)).configure()
    return graph


def _filtered(
    frames: Iterator[av.VideoFrame], width: int, height: int, upright: Sequence[_Step]
) -> Iterator[av.VideoFrame]:
    first = next(frames)
    graph = _graph(first, width, height, upright)
    for frame in chain([first], frames, [None]):
        graph.vpush(frame)
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                yield graph.vpull()
