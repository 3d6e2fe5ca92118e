"""Writes MP4 files that every browser plays: H.264 and AAC, with the index first."""

import heapq
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from math import inf
from pathlib import Path

import av
import numpy as np
from av.audio import AudioStream
from av.container import OutputContainer
from av.video import VideoStream
from av.video.frame import PictureType
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc

from reelrank.errors import ReelrankError
from reelrank.media.packets import MATRIX_BT709, Packet
from reelrank.media.sound import Samples

KEYFRAME_GAP_S = 2
TIME_BASE = Fraction(1, 90_000)
_EARLY_S = 0.11
"""A keyframe is due this early, so that the next frame is not too late."""


class TooLarge(Exception):
    """The file came out larger than it may be."""


@contextmanager
def new_mp4(path: Path, max_bytes: float = inf) -> Iterator[OutputContainer]:
    """The file appears under its name only once it is whole, and only if it is within `max_bytes`."""
    partial = path.absolute().with_name(f"{path.name}.part")
    try:
        with av.open(
            f"file:{partial}", "w", "mp4", container_options={"movflags": "+faststart"}
        ) as container:
            yield container
        if partial.stat().st_size > max_bytes:
            raise TooLarge
        partial.replace(path)
    except (av.FFmpegError, OSError) as error:
        raise ReelrankError(f"The video cannot be written: {str(error.strerror).lower()}.") from error
    finally:
        partial.unlink(missing_ok=True)


def add_picture(
    container: OutputContainer, width: int, height: int, rate_hz: Fraction, **x264: str
) -> VideoStream:
    """An H.264 track for frames of yuv420p in BT.709, timed in `TIME_BASE`."""
    stream: VideoStream = container.add_stream("libx264", rate_hz, {"forced-idr": "1", **x264})
    codec = stream.codec_context
    codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
    codec.time_base = stream.time_base = TIME_BASE
    codec.thread_type = "AUTO"
    codec.colorspace, codec.color_range = MATRIX_BT709, ColorRange.MPEG
    codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
    return stream


def add_sound(
    container: OutputContainer, rate_hz: int, *, stereo: bool, channel_bit_rate: int = 64_000
) -> AudioStream:
    layout, bit_rate = ("stereo", 2 * channel_bit_rate) if stereo else ("mono", channel_bit_rate)
    return container.add_stream("aac", rate_hz, {"aac_coder": "fast"}, layout=layout, bit_rate=bit_rate)


def encoded_picture(stream: VideoStream, frames: Iterable[av.VideoFrame]) -> Generator[Packet, None, None]:
    """Keyframes are placed by time, since a count of frames means little at a variable rate."""
    keyframe_s = 0.0
    for frame in frames:
        due = frame.time >= keyframe_s + KEYFRAME_GAP_S - _EARLY_S
        # A decoded frame still carries its old type, which the encoder would obey.
        frame.pict_type = PictureType.I if due else PictureType.NONE
        keyframe_s = frame.time if due else keyframe_s
        yield from stream.encode(frame)
    yield from stream.encode(None)


def encoded_sound(stream: AudioStream, blocks: Iterable[Samples]) -> Iterator[Packet]:
    """Blocks follow each other from time zero, each of (samples,) or (samples, channels)."""
    at = 0
    for block in blocks:
        yield from stream.encode(sound_frame(block, stream.rate, at))
        at += len(block)
    yield from stream.encode(None)


def sound_frame(block: Samples, rate_hz: int, at: int) -> av.AudioFrame:
    """`at` is the number of the block's first sample."""
    layout = "stereo" if block.size > len(block) else "mono"
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(block).reshape(1, -1), "flt", layout)
    frame.sample_rate, frame.time_base, frame.pts = rate_hz, Fraction(1, rate_hz), at
    return frame


def mux(container: OutputContainer, tracks: Iterable[Iterator[Packet]]) -> Iterator[float]:
    """Writes the tracks side by side, and yields the time reached after each packet."""

    def time_s(packet: Packet) -> float:
        return (packet.dts or 0) * float(packet.time_base)

    for packet in heapq.merge(*tracks, key=time_s):
        reached_s = time_s(packet)
        container.mux_one(packet)
        yield reached_s
