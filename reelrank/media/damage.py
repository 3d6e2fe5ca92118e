"""Tells, without decoding, where a file is damaged or cut off."""

import re
from collections.abc import Callable
from contextlib import suppress
from os import SEEK_END
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Stream
from av.video import VideoStream

from reelrank.media.opening import demuxer, open_video
from reelrank.media.packets import JUMP_S, Packet, tick_s

_NEVER_BLANK = ("h264", "hevc", "mpeg1video", "mpeg2video", "mpeg4", "vp8", "vp9", "av1", "mjpeg", "prores")
"""None of their packets starts with eight bytes of zero."""

_LENGTH_SIZE_AT = {"h264": 4, "hevc": 21}
_SYNC_BYTE = 0x47
_TS_PACKET_BYTES = (188, 204)
_PS_PACKET = re.compile(rb"\0\0\x01[\xbb-\xff](..)", re.DOTALL)
_ASF_FILE_PROPERTIES, _ASF_SIZE_AT = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365"), 40
_END_BYTES = 1 << 17
_BLANK_BYTES = 1 << 14
"""No padding is this long, but an unfinished download ends in zeros."""


def packet_check(stream: Stream) -> Callable[[Packet], bool]:
    """What says whether a packet was overwritten, as by a bad sector or an unfinished download.

    An index still lists such packets, so the demuxer does not notice.
    """
    name, header = stream.codec_context.name, stream.codec_context.extradata or b""
    if name in _LENGTH_SIZE_AT and header[:1] == b"\x01" and len(header) > _LENGTH_SIZE_AT[name]:
        size = (header[_LENGTH_SIZE_AT[name]] & 3) + 1

        def overwritten(packet: Packet) -> bool:
            head = bytes(memoryview(packet)[:size])
            return not 0 < int.from_bytes(head) <= packet.size - size

        return overwritten
    return lambda packet: name in _NEVER_BLANK and memoryview(packet)[:8] == bytes(8)


def lost_end_s(path: Path, container: InputContainer, picture: VideoStream, reached_s: float) -> float | None:
    """What a cut-off file has lost after this timestamp: 0 if that is unknown, and None if it is whole."""
    name, tick = demuxer(container), tick_s(picture)
    if name in _ENDS_WHOLE:
        with path.open("rb") as file:
            head = file.read(_END_BYTES)
            size = file.seek(0, SEEK_END)
            file.seek(max(size - _END_BYTES, 0))
            tail = file.read()
        return None if any(tail[-_BLANK_BYTES:]) and _ENDS_WHOLE[name](head, tail, size) else 0.0
    if name == "mov":
        index = picture.index_entries
        if not len(index) or index[-1].pos + index[-1].size <= path.stat().st_size:
            return None
        return max(((picture.start_time or 0) + (picture.duration or 0)) * tick - reached_s, 0.0)
    if name in ("avi", "mxf"):
        # The demuxer shortens an AVI's duration to fit the file, and leaves its count of frames.
        stated_s = (picture.frames or picture.duration or 0) * tick
        return stated_s - reached_s if stated_s - reached_s > JUMP_S else None
    # A duration that the tracks have too is the demuxer's guess from the bit rate.
    if name in ("matroska", "flv") and picture.duration is None:
        stated_s = (container.duration or 0) / av.time_base
        if stated_s - reached_s > JUMP_S and stated_s - _last_timestamp_s(path) > JUMP_S:
            return stated_s - reached_s
    return None


def _transport_stream_is_whole(head: bytes, tail: bytes, size: int) -> bool:
    return any(tail[-length:][0] == _SYNC_BYTE for length in _TS_PACKET_BYTES)


def _program_stream_is_whole(head: bytes, tail: bytes, size: int) -> bool:
    """Each packet of the last pack states its length."""
    at = tail.rfind(b"\0\0\x01\xba")
    while found := _PS_PACKET.search(tail, at):
        at = found.end() + int.from_bytes(found[1])
    return at <= len(tail)


def _asf_is_whole(head: bytes, tail: bytes, size: int) -> bool:
    at = head.find(_ASF_FILE_PROPERTIES) + _ASF_SIZE_AT
    return _ASF_FILE_PROPERTIES not in head or int.from_bytes(head[at : at + 8], "little") <= size


_ENDS_WHOLE = {"mpegts": _transport_stream_is_whole, "mpeg": _program_stream_is_whole, "asf": _asf_is_whole}
"""The formats whose length the demuxer works out from what is there."""


def _last_timestamp_s(path: Path) -> float:
    """Of all tracks, since sound or subtitles may outlast the picture in a whole file."""
    last_s = 0.0
    with open_video(path) as container, suppress(av.FFmpegError, IndexError):
        for packet in container.demux():
            last_s = max(last_s, ((packet.pts or 0) + (packet.duration or 0)) * tick_s(packet.stream))
    return last_s
