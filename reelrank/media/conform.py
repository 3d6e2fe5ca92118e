"""Turns any picture into what browsers show: upright, progressive, BT.709, with square pixels."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, groupby
from math import inf
from typing import TypeAlias

import av
from av.filter import Graph
from av.video.reformatter import ColorTrc

from reelrank.media.mp4 import TIME_BASE
from reelrank.media.packets import MATRIX_UNSTATED, decoded, open_track, tick_s
from reelrank.media.source import SAME_TIME_S, Source
from reelrank.media.tracks import first_frame, lacks_display_order
from reelrank.records import Span

MAX_RATE_HZ = 60
LONG_SIDE, SHORT_SIDE = 1920, 1080

_Step: TypeAlias = tuple[str, str | None]
"""A filter's name and arguments."""

_TURNS: dict[int, list[_Step]] = {
    0: [],
    1: [("transpose", "cclock")],
    2: [("hflip", None), ("vflip", None)],
    3: [("transpose", "clock")],
}


def playable_size(width: float, height: float) -> tuple[int, int]:
    """The same shape with even sides, and at most 1080p."""
    short, long = sorted((width, height))
    scale = min(LONG_SIDE / long, SHORT_SIDE / short, 1.0)
    return round(width * scale) // 2 * 2, round(height * scale) // 2 * 2


def conformed_frames(
    source: Source, width: int, height: int, span: Span | None = None
) -> Iterator[av.VideoFrame]:
    """The frames that begin in the span, or all, at this size, as shown, on the clock in `TIME_BASE`."""

    def form(frame: av.VideoFrame) -> tuple[int, int, str, int]:
        return frame.width, frame.height, frame.format.name, frame.color_trc

    # A filter graph takes one form of frame, so a change midway needs a new graph.
    for _, frames in groupby(_timed_frames(source, span or Span(0.0, inf)), key=form):
        yield from _filtered(frames, width, height, source.quarter_turns)


def _timed_frames(source: Source, span: Span) -> Iterator[av.VideoFrame]:
    next_s = span.start_s - SAME_TIME_S
    with open_track(source, source.picture_track, span.start_s + SAME_TIME_S) as (stream, packets):
        stream.codec_context.thread_type = "AUTO"
        # The AV1 decoder would keep skipping whatever it is told to skip when it opens.
        stream.codec_context.open()
        tick = tick_s(stream)
        delay = _output_delay(source, tick) if lacks_display_order(stream) else None
        for packet in chain(packets, [None]):
            early = (
                packet is not None and delay is None and (packet.pts or 0) * tick < span.start_s - SAME_TIME_S
            )
            stream.codec_context.skip_frame = "NONREF" if early else "DEFAULT"
            for frame in decoded(stream, packet):
                if delay is not None and frame.dts is not None:
                    frame.pts = frame.dts - delay
                time_s = (frame.pts or 0) * tick
                if time_s >= span.end_s - SAME_TIME_S:
                    return
                if time_s >= next_s:
                    next_s = time_s + 0.75 / MAX_RATE_HZ
                    frame.time_base, frame.pts = TIME_BASE, round(max(time_s, 0) / TIME_BASE)
                    yield frame


def _output_delay(source: Source, tick: float) -> int:
    """The time at which the decoder lets a frame out is in order, and late by this many ticks."""
    first: av.VideoFrame = first_frame(source.path, source.picture_track)
    return (first.dts or 0) + round(source.clock.runs[0].shift_s / tick)


def _graph(frame: av.VideoFrame, width: int, height: int, quarter_turns: int) -> Graph:
    if quarter_turns % 2:
        width, height = height, width
    steps = [
        ("yadif", "deint=interlaced"),
        *_to_bt709(frame, f"w={width}:h={height}:flags=bilinear:out_range=tv"),
        ("format", "yuv420p"),
        *_TURNS[quarter_turns],
        ("setsar", "1"),
        ("settb", str(TIME_BASE)),
        ("buffersink", None),
    ]
    graph = Graph()
    entry = graph.add_buffer(width=frame.width, height=frame.height, format=frame.format, time_base=TIME_BASE)
    graph.link_nodes(entry, *(graph.add(name, arguments) for name, arguments in steps)).configure()
    return graph


def _to_bt709(frame: av.VideoFrame, scaling: str) -> list[_Step]:
    if frame.color_trc == ColorTrc.ARIB_STD_B67:
        # HLG's curve is made to pass for SDR, so only its wide gamut needs converting.
        return [("scale", scaling), ("colorspace", "iall=bt2020:all=bt709:format=yuv420p")]
    if frame.color_trc == ColorTrc.SMPTE2084:
        scaling += ":out_primaries=bt709:out_transfer=bt709:intent=perceptual"
    if frame.colorspace == MATRIX_UNSTATED and frame.height >= 720:
        # Players assume this of HD, where the scaler would assume BT.601.
        scaling += ":in_color_matrix=bt709"
    return [("scale", f"{scaling}:out_color_matrix=bt709")]


def _filtered(
    frames: Iterator[av.VideoFrame], width: int, height: int, quarter_turns: int
) -> Iterator[av.VideoFrame]:
    first = next(frames)
    graph = _graph(first, width, height, quarter_turns)
    for frame in chain([first], frames, [None]):
        graph.vpush(frame)
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                yield graph.vpull()
