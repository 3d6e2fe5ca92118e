"""Makes the pieces of a `Plan`: transport streams of H.264 and AAC that every browser plays."""

import io
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from fractions import Fraction
from math import ceil
from typing import Any

import av
import numpy as np
from av.container import OutputContainer
from av.video.frame import PictureType

from reelrank.media import mp4
from reelrank.media.conform import MAX_RATE_HZ, conformed_frames, playable_size
from reelrank.media.packets import Packet
from reelrank.media.piece_sound import piece_sound
from reelrank.media.plan import Plan, plan_of
from reelrank.media.remux import can_copy, copied_picture
from reelrank.media.source import SAME_TIME_S, Source
from reelrank.records import Span

_LIGHT_SIDE, _LIGHT_RATE_HZ = 720, 30
_FULL = {"crf": "23", "maxrate": "10M", "bufsize": "10M"}
_LIGHT = {"crf": "26", "maxrate": "1500k", "bufsize": "1500k"}

_OFFSET_S = 10
"""Added to every timestamp, since a transport stream has none below zero. The browser's script knows it."""

_HELD_S = 0.25
"""A frame that stays longer is repeated, since players take a gap in the picture for missing data."""

_REORDERED_FRAMES = 4


def plan_for(source: Source, *, light: bool = False) -> Plan:
    return plan_of(source, copied=not light and can_copy(source), light=light)


def pieces(
    source: Source, plan: Plan, first: int = 0, each_frame: Callable[[], None] = lambda: None
) -> Generator[bytes, None, None]:
    """The pieces from `first` on, each made when it is asked for. `each_frame` may raise, to stop one."""
    with closing(_Picture(source, plan, each_frame)) as picture:
        for number in range(first, len(plan)):
            out, span = io.BytesIO(), Span(*plan.edges_s[number : number + 2])
            options = {"mpegts_copyts": "1", "mpegts_flags": "initial_discontinuity"}
            with av.open(out, "w", "mpegts", container_options=options) as container:
                packets = picture.packets(span, container)
                if source.has_sound:
                    packets += piece_sound(source, span, container, 48_000 if plan.light else 80_000)
                for packet in packets:
                    offset = round(_OFFSET_S / packet.time_base)
                    packet.pts, packet.dts = (packet.pts or 0) + offset, (packet.dts or 0) + offset
                container.mux(sorted(packets, key=lambda each: (each.dts or 0) * each.time_base))
            yield out.getvalue()


class _Picture:
    """Keeps its decoder running from one piece to the next."""

    def __init__(self, source: Source, plan: Plan, each_frame: Callable[[], None]) -> None:
        self._source, self._plan, self._each_frame = source, plan, each_frame
        scale = min(_LIGHT_SIDE / min(source.width, source.height), 1) if plan.light else 1
        self._size = playable_size(source.width * scale, source.height * scale)
        own_hz = ceil(len(source.timeline.frame_times_s) / source.duration_s)
        self._most_hz = _LIGHT_RATE_HZ if plan.light else MAX_RATE_HZ
        self._rate_hz = min(own_hz, self._most_hz)
        self._frames: Generator[av.VideoFrame, None, None] | None = None
        self._upcoming: av.VideoFrame | None = None
        self._latest: av.VideoFrame | None = None

    def close(self) -> None:
        if self._frames:
            self._frames.close()
        self._frames = None

    def packets(self, span: Span, container: OutputContainer) -> list[Packet]:
        if self._plan.copied and (packets := copied_picture(self._source, span)):
            self.close()
            stream = container.add_mux_stream("h264", width=self._source.width, height=self._source.height)
            for packet in packets:
                packet.stream = stream
        else:
            quality = _LIGHT if self._plan.light else _FULL
            x264: dict[str, Any] = {
                "preset": "superfast",
                "bf": "0",
                "g": "9999",
                "sc_threshold": "0",
                **quality,
            }
            encoder = mp4.add_picture(container, *self._size, Fraction(self._rate_hz), **x264)
            packets = [packet for frame in self._filling(span) for packet in encoder.encode(frame)]
            packets += encoder.encode(None)
        self._set_decoding_times(packets)
        return packets

    def _set_decoding_times(self, packets: list[Packet]) -> None:
        """Matroska states none. These rise, also across a seam between a copied and an encoded piece."""
        shown = np.array([packet.pts or 0 for packet in packets])
        decoded = np.sort(shown)
        if self._plan.copied:
            lead = round(_REORDERED_FRAMES / self._rate_hz / packets[0].time_base)
            decoded -= max(lead, (decoded - shown).max())
        for packet, ticks in zip(packets, decoded.tolist(), strict=True):
            packet.dts = ticks

    def _filling(self, span: Span) -> Iterator[av.VideoFrame]:
        """The frames of a piece. The first lies exactly on its start, and none is far from the next."""
        if self._frames is None:
            onwards = Span(span.start_s, self._source.duration_s)
            self._frames = conformed_frames(self._source, *self._size, onwards, self._most_hz)
            self._upcoming, self._latest = next(self._frames, None), None
        time_s = span.start_s
        last_s: float | None = None
        while True:
            coming_s = min(self._upcoming.time if self._upcoming else span.end_s, span.end_s)
            ended = coming_s >= span.end_s - SAME_TIME_S
            if coming_s > time_s + 1.5 * _HELD_S or (ended and last_s is None):
                time_s = last_s = span.start_s if last_s is None else last_s + _HELD_S
                yield self._stamped(self._latest or self._black(), time_s)
            elif ended or self._upcoming is None:
                return
            else:
                self._latest, self._upcoming = self._upcoming, next(self._frames, None)
                if last_s is None or coming_s > last_s:
                    time_s = last_s = span.start_s if last_s is None else coming_s
                    yield self._stamped(self._latest, time_s)

    def _stamped(self, frame: av.VideoFrame, time_s: float) -> av.VideoFrame:
        self._each_frame()
        # A decoded frame still carries its old type, which the encoder would obey.
        frame.pict_type, frame.time_base = PictureType.NONE, mp4.TIME_BASE
        frame.pts = round(time_s / mp4.TIME_BASE)
        return frame

    def _black(self) -> av.VideoFrame:
        """For a damaged stretch, where no frame decodes."""
        self._latest = av.VideoFrame.from_ndarray(np.zeros(self._size[::-1], np.uint8), "gray")
        return self._latest
