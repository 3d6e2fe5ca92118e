"""One picture track from copied groups of pictures and encoded edges.

Many players read parameter sets only from the file's header. So the edges are encoded under a number that
the source does not use, the header lists the sets of both, and no packet carries any.
"""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import chain, groupby, islice, starmap
from typing import Self

import av
import numpy as np
from av.container import OutputContainer
from av.video import VideoStream

from reelrank.crew import usable_cores
from reelrank.errors import UnusableVideo
from reelrank.media import mp4
from reelrank.media.packets import Packet
from reelrank.reels.render.ahead import ahead
from reelrank.reels.render.copying import Form, Part, copyable_form, parts, stored
from reelrank.reels.render.h264 import Header, Picture
from reelrank.reels.render.painting import Painter
from reelrank.reels.render.pieces import Piece, ticks

_LOW_PROFILES = {66: "baseline", 77: "main"}
_CHECKED_FRAMES = 2
_MOST_THREADS = 3
"""For each encoder, since several run at once."""

_EDGES = {"preset": "superfast", "crf": "21"}
"""Edges are short, so bits matter less than speed."""


class SeamFails(Exception):
    """With the file's header alone, a player would not show the right picture."""


@dataclass(frozen=True)
class Splice:
    painter: Painter
    form: Form
    parts: Sequence[Part]

    @classmethod
    def plan(cls, pieces: Sequence[Piece], painter: Painter) -> Self | None:
        """None when nothing can be copied."""
        if painter.canvas.bit_rate is not None:
            return None
        forms = {source: copyable_form(source, painter.canvas) for source in {p.source for p in pieces}}
        frames: Counter[Form] = Counter()
        for piece in pieces:
            if form := forms[piece.source]:
                frames[form] += len(piece.frames_s)
        if not frames:
            return None
        [(form, _)] = frames.most_common(1)
        planned: list[Part] = []
        for piece in pieces:
            alike = forms[piece.source] == form
            planned += (
                parts(piece, painter.untouched(piece), form.header) if alike else [Part(piece, piece.span)]
            )
        return cls(painter, form, planned) if any(part.copied_frames for part in planned) else None

    @property
    def copied_s(self) -> float:
        return sum(part.span.length_s for part in self.parts if part.copied_frames)

    def add_picture(self, container: OutputContainer) -> Generator[Packet, None, None]:
        """Adds the track at once. Its packets have no decoding times yet, and may raise `SeamFails`."""
        stream = self._encoder(container)
        header = self.form.header.joined(_header(stream))
        stream.codec_context.extradata = bytes(header)
        runs = (starmap(partial(_packet, stream), run) for run in self._runs(header))
        # Every other run is copied, and needs no core.
        return ahead(runs, 2 * usable_cores())

    def _encoder(self, container: OutputContainer) -> VideoStream:
        """As like the source as x264 can be, so that a decoder has little to set up anew at a seam."""
        canvas, form = self.painter.canvas, self.form
        own = f"annexb=0:sps-id={form.spare_id}" + ("" if form.reorders else ":bframes=0")
        x264 = _EDGES | {"x264-params": own, "profile": _LOW_PROFILES.get(form.header.profile, "high")}
        stream = mp4.add_picture(container, canvas.width, canvas.height, canvas.rate_hz, **x264)
        codec = stream.codec_context
        codec.colorspace, codec.color_range, codec.color_primaries, codec.color_trc = form.colours
        codec.thread_count = min(usable_cores(), _MOST_THREADS)
        codec.open()
        return stream

    def _runs(self, header: Header) -> Iterator[Iterator[tuple[int, Picture]]]:
        """Each begins with an IDR picture. The end of one clip and the start of the next make one run."""
        for copied, alike in groupby(self.parts, key=lambda part: bool(part.copied_frames)):
            if copied:
                for part in alike:
                    yield _checked(stored(part), part.piece.shift, self.form.header, header)
            else:
                yield self._encoded(list(alike), header)

    def _encoded(self, run: Sequence[Part], header: Header) -> Iterator[tuple[int, Picture]]:
        with av.open(BytesIO(), "w", "mp4") as unused:
            encoder = self._encoder(unused)
            frames = chain.from_iterable(self.painter.frames(part.piece, part.span) for part in run)
            try:
                yield from _checked(mp4.encoded_picture(encoder, frames), 0, _header(encoder), header)
            except UnusableVideo as error:  # only this edge may be lost, and not its whole clip
                raise SeamFails from error


def _packet(stream: VideoStream, pts: int, picture: Picture) -> Packet:
    packet = av.Packet(picture.slices)
    packet.stream, packet.time_base = stream, mp4.TIME_BASE
    packet.pts, packet.is_keyframe = pts, picture.is_idr
    return packet


def _header(encoder: VideoStream) -> Header:
    return Header.read(encoder.codec_context.extradata or b"")


def _checked(
    packets: Iterator[Packet], shift: int, own: Header, joined: Header
) -> Iterator[tuple[int, Picture]]:
    """A run's pictures with their times, once its first are seen to need nothing but the joined header."""
    timed = (
        (ticks(float((p.pts or 0) * p.time_base)) + shift, Picture.read(bytes(p)), bytes(p)) for p in packets
    )
    first = list(islice(timed, _CHECKED_FRAMES))
    meant = _decoded(own, [data for _, _, data in first])
    shown = _decoded(joined, [picture.slices for _, picture, _ in first])
    if len(shown) != len(first) or not np.array_equal(meant, shown):
        raise SeamFails
    yield from ((pts, picture) for pts, picture, _ in chain(first, timed))


def _decoded(header: Header, packets: Sequence[bytes]) -> list[np.ndarray]:
    decoder = av.CodecContext.create("h264", "r")
    decoder.extradata, decoder.thread_count = bytes(header), 1
    decoder.options = {"err_detect": "explode", "skip_loop_filter": "all"}
    try:
        return [
            frame.to_ndarray()
            for packet in (*map(av.Packet, packets), None)
            for frame in decoder.decode(packet)
        ]
    except av.FFmpegError as error:
        raise SeamFails from error
