"""Carries H.264 into pieces without decoding it."""

import re
from collections.abc import Iterator

import av
import numpy as np
from av.bitstream import BitStreamFilterContext

from reelrank.media.packets import Packet, open_track, tick_s
from reelrank.media.source import SAME_TIME_S, Source
from reelrank.media.tracks import first_frame
from reelrank.records import Span

_LONGEST_GROUP_S = 30
_KEYFRAMES_TRIED = 4

# NAL units, in the byte stream of ITU-T H.264, annex B.
_PARAMETERS = re.compile(rb"\0\0\x01([\x27\x47\x67].*?)\0*\0\0\x01", re.DOTALL)
_FRESH_START = re.compile(rb"\0\0\x01[\x25\x45\x65]")


def can_copy(source: Source) -> bool:
    """Whether browsers can start at each keyframe, and need nothing that only the container says."""
    keyframes_s = source.keyframe_times_s
    longest_s = np.diff([0, *keyframes_s, source.duration_s]).max()
    if not source.picture_plays or source.quarter_turns or longest_s > _LONGEST_GROUP_S:
        return False
    with open_track(source, source.picture_track) as (stream, _):
        stated = round(stream.width * (stream.codec_context.sample_aspect_ratio or 1))
    frame = first_frame(source.path, source.picture_track)
    tried_s = keyframes_s[:: max(len(keyframes_s) // _KEYFRAMES_TRIED, 1)][1:]
    return (stated, frame.height) == (source.width, source.height) and all(
        copied_picture(source, Span(at_s, at_s + 2 * SAME_TIME_S)) for at_s in tried_s.tolist()
    )


def copied_picture(source: Source, span: Span) -> list[Packet]:
    """The packets from one keyframe up to another, on the clock.

    None are given if they would not play by themselves: the first refers to other frames, some are hidden
    by an edit list, or the format changes among them.
    """
    with open_track(source, source.picture_track, span.start_s + SAME_TIME_S) as (stream, packets):
        tick = tick_s(stream)
        stored = list(
            _between(packets, (span.start_s - SAME_TIME_S) / tick, (span.end_s - SAME_TIME_S) / tick)
        )
        if not stored or any(each.is_discard or each.has_sidedata("new_extradata") for each in stored):
            return []
        annex_b, copies = BitStreamFilterContext("h264_mp4toannexb", stream), []
        try:
            for packet in stored:
                time_base, filtered = packet.time_base, annex_b.filter(packet)
                for copy in filtered:
                    copy.time_base = time_base
                copies += filtered
        except av.FFmpegError:
            return []
    keyframes = [bytes(each) for each in copies if each.is_keyframe]
    formats = {found for each in keyframes for found in _PARAMETERS.findall(each[:4096])}
    opens = keyframes and _FRESH_START.search(keyframes[0]) and _PARAMETERS.search(keyframes[0])
    shown_s = [(each.pts or 0) * tick for each in copies]
    on_time = opens and shown_s[0] == min(shown_s) < span.start_s + SAME_TIME_S
    return copies if on_time and len(formats) == 1 else []


def _between(packets: Iterator[Packet], start: float, end: float) -> Iterator[Packet]:
    begun = False
    for packet in packets:
        if packet.is_keyframe and (packet.pts or 0) >= end:
            return
        begun = begun or (packet.is_keyframe and (packet.pts or 0) >= start)
        if begun:
            yield packet
