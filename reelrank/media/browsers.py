"""What current Chrome, Edge, Firefox and Safari all play."""

from pathlib import Path

import av
from av.audio import AudioStream
from av.container import InputContainer
from av.video import VideoStream

from reelrank.media.opening import demuxer, read_head
from reelrank.media.packets import lacks_display_order
from reelrank.media.source import Timeline
from reelrank.media.tracks import moving_pictures

CLOCK_TOLERANCE_S = 0.05
"""How far a browser's time may lie from the clock: about a frame."""

_PIXEL_FORMATS = ("yuv420p", "yuvj420p")
_MAX_PIXELS = 4096 * 2304


def picture_plays(stream: VideoStream, frame: av.VideoFrame, timeline: Timeline) -> bool:
    """Whether the picture can go into an MP4 as it is."""
    return (
        stream.codec_context.name == "h264"
        and stream.codec_context.profile in ("Baseline", "Constrained Baseline", "Main", "High")
        and _plain(frame)
        and not timeline.spliced
        and not lacks_display_order(stream)
    )


def sound_plays(stream: AudioStream) -> bool:
    """Whether the sound can go into an MP4 as it is."""
    codec = stream.codec_context
    # AAC with no configuration in the header repeats it in each packet, and may change layout midway.
    return (
        codec.name == "aac"
        and codec.profile in ("LC", "HE-AAC", "HE-AACv2")
        and codec.channels <= 2
        and bool(codec.extradata)
    )


def media_type(
    path: Path,
    container: InputContainer,
    picture: VideoStream,
    frame: av.VideoFrame,
    sound: AudioStream | None,
    timeline: Timeline,
) -> str | None:
    """What to serve the file as, or None if it does not play as it is, on the clock."""
    runs = timeline.clock.runs
    if len(runs) > 1 or abs(runs[0].timestamp_s) > CLOCK_TOLERANCE_S:
        return None
    # Browsers differ in which track they take when there is a choice.
    if len(moving_pictures(container)) > 1 or len(container.streams.audio) != (sound is not None):
        return None

    head = read_head(path)
    if demuxer(container) == "mov":
        is_mp4 = head[4:8] == b"ftyp" and head[8:12] != b"qt  "
        index = picture.index_entries
        whole = len(index) > 0 and index[-1].pos + index[-1].size <= path.stat().st_size
        plays = picture_plays(picture, frame, timeline) and (sound is None or sound_plays(sound))
        return "video/mp4" if is_mp4 and whole and plays else None
    if demuxer(container) == "matroska" and b"webm" in head[:64]:
        # A WebM written live states no length and has no index, so browsers cannot seek in it.
        whole = abs((container.duration or 0) / av.time_base - timeline.clock.duration_s) < 1
        plays = picture.codec_context.name in ("vp8", "vp9") and _plain(frame) and not frame.rotation
        plays = plays and (sound is None or sound.codec_context.codec.canonical_name == "opus")
        return "video/webm" if whole and plays else None
    return None


def _plain(frame: av.VideoFrame) -> bool:
    return (
        frame.format.name in _PIXEL_FORMATS
        and not frame.interlaced_frame
        and frame.width * frame.height <= _MAX_PIXELS
    )
