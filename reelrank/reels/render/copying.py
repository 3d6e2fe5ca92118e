"""Finds the groups of pictures that can go into a reel as they are."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import dropwhile, islice

import av
import numpy as np
from av.video.reformatter import ColorRange

from reelrank.media.opening import open_video
from reelrank.media.packets import MATRIX_BT709, MATRIX_UNSTATED, Packet, open_track, tick_s
from reelrank.media.source import SAME_TIME_S, Source
from reelrank.media.tracks import first_frame
from reelrank.records import Span
from reelrank.reels.render.canvas import Canvas
from reelrank.reels.render.h264 import Header, Malformed, Picture
from reelrank.reels.render.pieces import Piece

REORDERED_FRAMES = 4
"""How many places after its place in the order of display a frame may be stored. x264 needs two."""


@dataclass(frozen=True)
class Form:
    """How a source's picture is coded. Only sources of one form can be copied into one reel."""

    header: Header
    spare_id: int
    colours: tuple[int, int, int, int]
    """The matrix, the range, the primaries and the transfer curve."""

    reorders: bool


@dataclass(frozen=True)
class Part:
    piece: Piece
    span: Span
    copied_frames: int = 0
    """Zero for a part that is encoded."""


def copyable_form(source: Source, canvas: Canvas) -> Form | None:
    """None unless the source's frames are already what conforming them would give."""
    size = canvas.width, canvas.height
    if not source.picture_plays or source.quarter_turns or (source.width, source.height) != size:
        return None
    frame: av.VideoFrame = first_frame(source.path, source.picture_track)
    is_bt709 = frame.colorspace == MATRIX_BT709 or (
        frame.colorspace == MATRIX_UNSTATED and frame.height >= 720
    )
    if (frame.width, frame.height) != size or not is_bt709 or frame.color_range == ColorRange.JPEG:
        return None
    with open_video(source.path) as container, suppress(Malformed):
        codec = next(s for s in container.streams.video if s.index == source.picture_track).codec_context
        header = Header.read(codec.extradata or b"")
        colours = frame.colorspace, frame.color_range, frame.color_primaries, frame.color_trc
        if header.free_id is not None:
            return Form(header, header.free_id, colours, codec.has_b_frames)
    return None


def parts(piece: Piece, within: Span, header: Header) -> list[Part]:
    """The piece as a part that is copied, with what is left of it before and after."""
    times_s = piece.frames_s
    whole = [Part(piece, piece.span)]
    if within.length_s <= 0:
        return whole
    try:
        shown_s = _whole_groups(piece.source, within, header)
    except Malformed:
        return whole
    if not shown_s:
        return whole
    first = int(np.searchsorted(times_s, shown_s[0] - SAME_TIME_S))
    last, ordered_s = first + len(shown_s), np.sort(shown_s)
    lateness = np.arange(len(shown_s)) - np.searchsorted(ordered_s, shown_s)
    if last > len(times_s) or np.abs(ordered_s - times_s[first:last]).max() > SAME_TIME_S:
        return whole
    if lateness.max() > REORDERED_FRAMES:
        return whole
    copied = Span(float(times_s[first]), float(times_s[last]) if last < len(times_s) else piece.span.end_s)
    before, after = Span(piece.span.start_s, copied.start_s), Span(copied.end_s, piece.span.end_s)
    three = Part(piece, before), Part(piece, copied, len(shown_s)), Part(piece, after)
    return [part for part in three if part.span.length_s > 0]


def _whole_groups(source: Source, within: Span, header: Header) -> list[float]:
    """The frames' times, as stored, from the first IDR picture in the span to the end of its last group."""
    whole_s: list[float] = []
    group_s: list[float] = []
    with open_track(source, source.picture_track, within.start_s + SAME_TIME_S) as (stream, packets):
        for packet in packets:
            time_s, picture = (packet.pts or 0) * tick_s(stream), Picture.read(bytes(packet))
            if not picture.needs_only(header) or packet.has_sidedata("new_extradata") or packet.is_corrupt:
                return []
            if picture.is_idr:
                whole_s, group_s = whole_s + group_s, []
            if time_s >= within.end_s - SAME_TIME_S:
                return whole_s
            if group_s or (picture.is_idr and time_s >= within.start_s - SAME_TIME_S):
                group_s.append(time_s)
    return whole_s + group_s


def stored(part: Part) -> Iterator[Packet]:
    """The packets of a copied part, on its source's clock."""
    source, start_s = part.piece.source, part.span.start_s
    with open_track(source, source.picture_track, start_s + SAME_TIME_S) as (stream, packets):
        own = dropwhile(
            lambda packet: abs((packet.pts or 0) * tick_s(stream) - start_s) > SAME_TIME_S, packets
        )
        yield from islice(own, part.copied_frames)
