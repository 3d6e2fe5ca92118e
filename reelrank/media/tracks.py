"""Chooses the picture and the sound among a file's tracks."""

from itertools import islice
from pathlib import Path
from typing import Any

from av.container import InputContainer
from av.stream import Disposition, Stream
from av.video import VideoStream

from reelrank.media.opening import demuxer, open_video
from reelrank.media.packets import decoded, stored_packets

_STILL = Disposition.attached_pic | Disposition.timed_thumbnails | Disposition.still_image
_ASIDE = Disposition.visual_impaired | Disposition.descriptions | Disposition.comment

_PATIENCE_PACKETS = 3000
"""A track that gives no frame in this many packets is taken to be undecodable."""


def moving_pictures(container: InputContainer) -> list[VideoStream]:
    """The video tracks that are not cover art, largest first."""

    def pixels(stream: VideoStream) -> int:
        return stream.width * stream.height if stream.codec_context else 0

    moving = (stream for stream in container.streams.video if not stream.disposition & _STILL)
    return sorted(moving, key=pixels, reverse=True)


def lacks_display_order(stream: VideoStream) -> bool:
    """AVI times its frames in the order of storage, which with B-frames is not the order of display."""
    return demuxer(stream.container) == "avi" and stream.codec_context.has_b_frames


def choose_sound(path: Path, container: InputContainer) -> int | None:
    """The track with the match's own sound: one that decodes, and that describes or comments least."""

    def demerit(stream: Stream) -> tuple[bool, bool]:
        return bool(stream.disposition & _ASIDE), not stream.disposition & Disposition.default

    tracks = (stream.index for stream in sorted(container.streams.audio, key=demerit))
    return next((track for track in tracks if first_frame(path, track) is not None), None)


def first_frame(path: Path, track: int) -> Any:
    """The first frame that a track presents, or None."""
    with open_video(path) as container:
        stream = container.streams[track]
        if not stream.codec_context:
            return None
        stream.codec_context.thread_count = 1
        for packet, ticks, _ in islice(stored_packets(container, stream), _PATIENCE_PACKETS):
            packet.pts = ticks
            for frame in decoded(stream, packet):
                return frame
        return next(iter(decoded(stream, None)), None)
