"""Carries a track into an MP4 without decoding it."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from av.stream import Stream

from reelrank.media.browsers import CLOCK_TOLERANCE_S
from reelrank.media.packets import Packet

_PARAMETER_SET = re.compile(rb"\0\0\x01([\x27\x47\x67].*?)\0*\0\0\x01", re.DOTALL)
_REORDER_S = 0.25


class PictureChanges(Exception):
    """The picture's format changes midway, which one MP4 track cannot state."""


class SoundHasGaps(Exception):
    """Browsers play sound packets back to back, so sound with gaps would leave the clock."""


def copied_picture(packets: Iterator[Packet], target: Stream, *, in_band: bool) -> Iterator[Packet]:
    """`in_band` says that the H.264 parameter sets travel with the keyframes, and so may change."""
    parameters: set[bytes] = set()
    previous: int | None = None
    for packet in dropwhile(lambda packet: not packet.is_keyframe, packets):
        pts = packet.pts or 0
        if in_band and packet.is_keyframe:
            parameters.update(_PARAMETER_SET.findall(bytes(packet)[:1024]))
        if len(parameters) > 1 or packet.has_sidedata("new_extradata"):
            raise PictureChanges
        if pts < 0 and not packet.is_keyframe and not packet.is_discard:
            continue
        # MP4 needs decoding times that rise. Matroska states none, and joined recordings overlap.
        if previous is None:
            previous = (pts - round(_REORDER_S / packet.time_base) if packet.dts is None else packet.dts) - 1
        previous = packet.dts = previous + 1 if packet.dts is None else max(packet.dts, previous + 1)
        packet.pts, packet.stream = max(pts, previous), target
        yield packet


def copied_sound(packets: Iterator[Packet], target: Stream, packet_s: float) -> Iterator[Packet]:
    """`packet_s` is how long each packet lasts."""
    start_s: float | None = None
    for count, packet in enumerate(packets):
        time_s = float((packet.pts or 0) * packet.time_base)
        start_s = min(time_s, 0.0) if start_s is None else start_s
        if abs(start_s + count * packet_s - time_s) > CLOCK_TOLERANCE_S:
            raise SoundHasGaps
        packet.stream = target
        yield packet
