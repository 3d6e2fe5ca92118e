"""Reads one track's packets, as far as the file can be read, and puts them on the clock."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from fractions import Fraction
from typing import Any, TypeAlias

import av
import numpy as np
from av.container import InputContainer
from av.packet import PacketSideData, packet_sidedata_type_from_literal
from av.stream import Discard, Stream
from av.video import VideoStream

from reelrank.media.clock import INTERLEAVE_S, Clock
from reelrank.media.opening import demuxer, open_video
from reelrank.media.source import Placed, Source

Packet: TypeAlias = "av.Packet[Any]"

JUMP_S = 1.0
"""A smaller step between timestamps is never taken for a jump."""

STREAM_DEMUXERS = ("mpegts", "mpeg")
"""Formats that have no index, and whose timestamps may jump or repeat."""

# Colour matrices, as ITU-T H.273 numbers them.
MATRIX_BT709, MATRIX_UNSTATED, MATRIX_BT601 = 1, 2, 6
_SCALABLE_MATRICES = (0, 1, 2, 4, 5, 6, 7, 9)

_NEW_HEADER = packet_sidedata_type_from_literal("new_extradata")


def tick_s(stream: Stream) -> float:
    return float(stream.time_base or 0)


def lacks_display_order(stream: VideoStream) -> bool:
    """AVI times its frames in the order of storage, which with B-frames is not the order of display."""
    return demuxer(stream.container) == "avi" and stream.codec_context.has_b_frames


def stored_packets(container: InputContainer, stream: Stream) -> Iterator[tuple[Packet, int, int]]:
    """Each timed packet, with its presentation timestamp in ticks and its byte position."""
    for other in container.streams:
        other.discard = Discard.default if other.index == stream.index else Discard.all
    position = 0
    # The demuxer makes up times for such frames, and makes them one late against the sound.
    late = isinstance(stream, VideoStream) and lacks_display_order(stream)
    # A cut-off file ends in an error, and is used up to there.
    # PyAV ends in an IndexError when a transport stream has gained a track on the way.
    with suppress(av.FFmpegError, IndexError):
        for packet in container.demux(stream):
            ticks = packet.dts if packet.pts is None else packet.pts
            position = packet.pos or position
            if packet.size and ticks is not None:
                yield packet, ticks - late, position


def decoded(stream: Stream, packet: "Packet | None") -> list[Any]:
    """The frames that a packet completes, and none if it is damaged. None drains the decoder."""
    try:
        frames: list[Any] = stream.codec_context.decode(packet)  # type: ignore[attr-defined]
    except av.FFmpegError:
        return []
    for frame in frames:
        # Colours a little off are better than a scaler that refuses the frame.
        if isinstance(frame, av.VideoFrame) and frame.colorspace not in _SCALABLE_MATRICES:
            frame.colorspace = MATRIX_UNSTATED
    return frames


@contextmanager
def open_track(source: Source, track: int, start_s: float = 0.0) -> Iterator[tuple[Any, Iterator[Packet]]]:
    """A stream and its packets, whose timestamps are on the clock, in the stream's ticks.

    They begin no later than the last keyframe at or before `start_s`. Where a video has several files, the
    stream is that of the one in which they begin, and its decoder takes the packets of the others too.
    """
    if source.chapters:
        with _open_chapters(source, track == source.picture_track, start_s) as opened:
            yield opened
        return
    with open_video(source.path) as container:
        _seek(container, source, start_s)
        stream = container.streams[track]
        yield stream, _clocked(container, stream, source.clock)


@contextmanager
def _open_chapters(source: Source, picture: bool, start_s: float) -> Iterator[tuple[Any, Iterator[Packet]]]:
    tracks = [
        (file, track)
        for file in source.chapters
        if (track := file.source.picture_track if picture else file.source.sound_track) is not None
    ]
    begun = sum(file.start_s <= start_s for file, _ in tracks)
    (file, track), *later = tracks[max(begun - 1, 0) :]
    with (
        open_track(file.source, track, start_s - file.start_s) as (stream, packets),
        closing(_continued(stream, _placed(packets, file, stream), later)) as whole,
    ):
        yield stream, whole


def _continued(
    stream: Stream, packets: Iterator[Packet], later: Sequence[tuple[Placed, int]]
) -> Generator[Packet, None, None]:
    """Each later file is opened only once it is reached."""
    header, changed = stream.codec_context.extradata, False
    yield from packets
    for file, track in later:
        with open_track(file.source, track) as (own, packets):
            own_header = own.codec_context.extradata
            changed |= own_header != header
            for count, packet in enumerate(_placed(packets, file, stream)):
                # A reader may pass over packets, and start again at any keyframe.
                if changed and own_header and (not count or (packet.is_keyframe and own.type == "video")):
                    news = PacketSideData(_NEW_HEADER, len(own_header))  # type: ignore[call-arg]
                    news.update(own_header)
                    packet.set_sidedata(news)
                yield packet


def _placed(packets: Iterator[Packet], file: Placed, stream: Stream) -> Iterator[Packet]:
    """From a file's own clock and stream to the video's."""
    base = stream.time_base or Fraction(1)
    shift = round(file.start_s / base)
    for packet in packets:
        if packet.time_base != base:
            ratio = packet.time_base / base
            ticks = packet.pts, packet.dts, packet.duration
            packet.pts, packet.dts, packet.duration = (each and round(each * ratio) for each in ticks)
            packet.time_base = base
        packet.stream, packet.pts = stream, (packet.pts or 0) + shift
        if packet.dts is not None:
            packet.dts += shift
        yield packet


def _seek(container: InputContainer, source: Source, start_s: float) -> None:
    if demuxer(container) == "mpeg":
        # A program stream stamps a frame only every 0.7 s, and until then the demuxer guesses.
        start_s = source.keyframe_times_s[source.keyframe_times_s <= start_s].max(initial=0) - 0.7
    index = int(np.searchsorted(source.keyframe_times_s, start_s, side="right")) - 1
    if index < 0 or source.keyframe_times_s[index] <= 0:
        return
    stream = container.streams[source.picture_track]
    # Where seeking fails, reading from the start is slower and still right.
    with suppress(av.FFmpegError):
        if demuxer(container) in STREAM_DEMUXERS:
            container.seek(int(source.timeline.keyframe_positions[index]), unsupported_byte_offset=True)
        else:
            timestamp_s = source.clock.timestamp_s(float(source.keyframe_times_s[index]))
            container.seek(round(timestamp_s / tick_s(stream)), stream=stream)


def _clocked(container: InputContainer, stream: Stream, clock: Clock) -> Iterator[Packet]:
    tick = tick_s(stream)
    previous: int | None = None
    shift = 0
    for packet, ticks, position in stored_packets(container, stream):
        # Tracks reach a jump at different bytes, so each keeps its run until its own timestamps jump.
        if previous is None or abs(ticks - previous) * tick > JUMP_S:
            run = clock.run_of(ticks * tick, position)
            if previous is not None and run.distance_s(ticks * tick) > INTERLEAVE_S:
                continue  # A damaged timestamp, which no run holds.
            shift = round(run.shift_s / tick)
        previous = ticks
        packet.pts = ticks + shift
        if packet.dts is not None:
            packet.dts += shift
        yield packet
