"""Decodes the sound onto the clock."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, dropwhile
from typing import Any, TypeAlias

import av
import numpy as np
from av.audio.frame import format_dtypes
from av.stream import Stream
from numpy.typing import NDArray

from reelrank.media.clock import INTERLEAVE_S
from reelrank.media.packets import Packet, decoded, open_track, tick_s
from reelrank.media.source import Source
from reelrank.records import Span

Samples: TypeAlias = NDArray[np.float32]

RATE_HZ = 16_000

_DRIFT_S = 0.04
"""Sound is padded or trimmed once its timestamps are this far from its count of samples."""

_RUN_UP_S = 0.2
"""Enough for a decoder to settle before a span, and too little for drift to build up."""

_DEAD_POWER = 1e-4
"""A channel this much weaker than the other (40 dB) holds only hiss and crosstalk."""

_INVERTED_CORRELATION = -0.7
_COMPARED_STEP = 7


def sound_blocks(
    source: Source,
    block_s: float = 30.0,
    *,
    rate_hz: int = RATE_HZ,
    stereo: bool = False,
    span: Span | None = None,
) -> Iterator[Samples]:
    """The sound in blocks of `block_s`, of which the last is shorter. Nothing if the video has none.

    Sample n lies at n / `rate_hz` on the clock, gaps are silent, and the blocks together last exactly
    as long as the video. A block has the shape (samples,), or (samples, 2) in stereo.
    With a `span`, the blocks hold only that part.
    """
    if source.sound_track is None:
        return
    span = span or Span(0.0, source.duration_s)
    starts = range(round(span.start_s * rate_hz), round(span.end_s * rate_hz), round(block_s * rate_hz))
    with open_track(source, source.sound_track, span.start_s - INTERLEAVE_S) as (stream, packets):
        if span.start_s > _RUN_UP_S:
            packets = dropwhile(partial(_ends_before, span.start_s - _RUN_UP_S), packets)
        pieces = _resampled(_mended(_takes(stream, packets)), rate_hz, "stereo" if stereo else "mono")
        for block in _blocks(pieces, starts, 1 + stereo):
            yield block if stereo else block[:, 0]


def _ends_before(time_s: float, packet: Packet) -> bool:
    return bool(packet.duration and ((packet.pts or 0) + packet.duration) * packet.time_base < time_s)


def track_sound(
    stream: Stream, packets: Iterable[Packet], rate_hz: int, *, stereo: bool
) -> Iterator[tuple[int, Samples]]:
    """Pieces of (samples, channels), each with the number of its first sample by the packets' times."""
    return _resampled(_takes(stream, packets), rate_hz, "stereo" if stereo else "mono")


def _blocks(pieces: Iterator[tuple[int, Samples]], starts: range, channels: int) -> Iterator[Samples]:
    piece = next(pieces, None)
    for start in starts:
        block = np.zeros((min(starts.step, starts.stop - start), channels), np.float32)
        end = start + len(block)
        while piece is not None:
            at, samples = piece
            first, last = max(at, start), min(at + len(samples), end)
            if first < last:
                block[first - start : last - start] = samples[first - at : last - at]
            if at + len(samples) > end:
                break
            piece = next(pieces, None)
        # Damaged packets can decode to any value.
        np.clip(np.nan_to_num(block, copy=False), -2, 2, out=block)
        yield block


def _takes(stream: Stream, packets: Iterable[Packet]) -> Iterator[tuple[float | None, av.AudioFrame]]:
    """The sound in frames of about a second, since the resampler's cost is mostly per call.

    A frame comes with its time if it follows a gap or a change of format, and otherwise with None.
    """
    fifo, form = av.AudioFifo(), None
    start_s: float | None = None
    expected_s = 0.0
    tick = tick_s(stream)
    for frame in chain.from_iterable(decoded(stream, packet) for packet in chain(packets, [None])):
        time_s = expected_s if frame.pts is None else frame.pts * tick
        frame_form = (frame.format.name, frame.layout.name, frame.sample_rate)
        broken = frame_form != form or abs(time_s - expected_s) > _DRIFT_S
        if (broken or fifo.samples >= frame.sample_rate) and (take := fifo.read()) is not None:
            yield start_s, take
            start_s = None
        if broken:
            fifo, form, start_s, expected_s = av.AudioFifo(), frame_form, time_s, time_s
        expected_s += frame.samples / frame.sample_rate
        frame.pts = None
        fifo.write(frame)
    if (take := fifo.read()) is not None:
        yield start_s, take


def _mended(
    takes: Iterable[tuple[float | None, av.AudioFrame]],
) -> Iterator[tuple[float | None, av.AudioFrame]]:
    """A dead channel would halve the sound, and one wired the wrong way round would cancel it in mono."""
    for start_s, take in takes:
        kind = np.dtype(format_dtypes[take.format.name])
        if take.layout.nb_channels == 2 and kind.kind != "u":
            planes = [np.frombuffer(memoryview(plane), kind) for plane in take.planes]
            sides = planes if take.format.is_planar else [planes[0][0::2], planes[0][1::2]]
            _mend(*(side[: take.samples] for side in sides))
        yield start_s, take


def _mend(left: NDArray[Any], right: NDArray[Any]) -> None:
    one, other = (np.nan_to_num(side[::_COMPARED_STEP]).astype(float) for side in (left, right))
    with np.errstate(over="ignore", invalid="ignore"):
        # Not as dot products, for which NumPy would wake a pool of threads.
        left_power, right_power, shared = (one * one).sum(), (other * other).sum(), (one * other).sum()
        if left_power < _DEAD_POWER * right_power:
            left[:] = right
        elif right_power < _DEAD_POWER * left_power:
            right[:] = left
        elif shared < _INVERTED_CORRELATION * np.sqrt(left_power * right_power):
            np.negative(right, out=right)


def _mixing(take: av.AudioFrame, layout: str) -> dict[str, str]:
    """Stereo is listened to, and must not clip. Mono is measured, and must keep its level across layouts."""
    if layout == "stereo":
        return {"rematrix_maxval": "1"}
    return {"rematrix_volume": "0.7071"} if take.layout.nb_channels > 1 else {}


def _resampled(
    takes: Iterable[tuple[float | None, av.AudioFrame]], rate_hz: int, layout: str
) -> Iterator[tuple[int, Samples]]:
    resampler: av.AudioResampler | None = None
    at = 0

    def convert(take: av.AudioFrame | None) -> Iterator[tuple[int, Samples]]:
        nonlocal at
        try:
            frames = resampler.resample(take) if resampler else []
        except av.FFmpegError:
            # A damaged header can claim a layout that cannot be mixed down.
            return
        for frame in frames:
            yield at, np.asarray(frame.to_ndarray(), np.float32).reshape(frame.samples, -1)
            at += frame.samples

    for start_s, take in takes:
        if start_s is not None:
            yield from convert(None)
            resampler = av.AudioResampler("flt", layout, rate_hz, options=_mixing(take, layout))
            at = round(start_s * rate_hz)
        yield from convert(take)
    yield from convert(None)
