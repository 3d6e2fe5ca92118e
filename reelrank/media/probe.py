"""Decides whether a file is a usable video, and learns what the rest of the engine needs of it."""

from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path

from av.audio import AudioStream
from av.container import InputContainer
from av.video import VideoStream

from reelrank.errors import UnusableVideo
from reelrank.media import browsers
from reelrank.media.opening import NOT_VIDEO, PICTURE, SOUND, open_video
from reelrank.media.packets import decoded, open_track, tick_s
from reelrank.media.source import Source
from reelrank.media.timeline import read_timeline
from reelrank.media.tracks import choose_sound, first_frame, moving_pictures

__all__ = ["Source", "probe"]

MAX_HOURS = 12
MAX_PIXELS = 8192 * 4320
MIN_SIDE = 32
MAX_ASPECT = 8

_KEYFRAMES_TRIED = 3


def probe(path: str | PathLike[str]) -> Source:
    """Raises `UnusableVideo`, naming the cause, for a file that cannot be analysed."""
    path = Path(path).absolute()
    with open_video(path) as container:
        picture = _choose_picture(container)
        frame = first_frame(path, picture.index)
        if frame is None or frame.pts is None:
            raise UnusableVideo("No frame of the video can be decoded: it is damaged or encrypted.")

        quarter_turns = round(frame.rotation / 90) % 4
        width, height = round(frame.width * (picture.sample_aspect_ratio or 1)), frame.height
        if quarter_turns % 2:
            width, height = height, width

        sound_track = choose_sound(path, container)
        sound: AudioStream | None = next((s for s in container.streams.audio if s.index == sound_track), None)
        timeline = read_timeline(path, picture.index, sound_track, frame.pts * tick_s(picture))
        if timeline.clock.duration_s <= 0:
            raise UnusableVideo(SOUND if sound else PICTURE)
        if timeline.clock.duration_s > MAX_HOURS * 3600:
            hours = timeline.clock.duration_s / 3600
            raise UnusableVideo(f"The video is too long: {hours:.1f} hours, and the limit is {MAX_HOURS}.")
        _check_shape(width, height)

        source = Source(
            path=path,
            width=width,
            height=height,
            quarter_turns=quarter_turns,
            picture_track=picture.index,
            sound_track=sound_track,
            timeline=timeline,
            picture_plays=browsers.picture_plays(picture, frame, timeline),
            sound_plays=sound is not None and browsers.sound_plays(sound),
            media_type=browsers.media_type(path, container, picture, frame, sound, timeline),
        )
    if len(timeline.keyframe_times_s) > 1 and not _keyframes_stand_alone(source):
        times_s, positions = timeline.keyframe_times_s[:1], timeline.keyframe_positions[:1]
        timeline = replace(timeline, keyframe_times_s=times_s, keyframe_positions=positions)
    return replace(source, timeline=timeline)


def _keyframes_stand_alone(source: Source) -> bool:
    """Low-delay encoders refresh the picture a strip at a time, and flag each first strip as a keyframe."""
    second_s = float(source.keyframe_times_s[1])
    with open_track(source, source.picture_track, second_s) as (stream, packets):
        stream.codec_context.thread_count = 1
        later = (p for p in packets if p.is_keyframe and (p.pts or 0) * tick_s(stream) > second_s - 0.002)
        for packet in islice(later, _KEYFRAMES_TRIED):
            if decoded(stream, packet) + decoded(stream, None):
                return True
            stream.codec_context.flush_buffers()
    return False


def _choose_picture(container: InputContainer) -> VideoStream:
    pictures = moving_pictures(container)
    if container.metadata.get("major_brand") in ("heic", "heix", "avif", "mif1"):
        raise UnusableVideo(PICTURE)
    if not pictures:
        raise UnusableVideo(
            SOUND if container.streams.audio else PICTURE if container.streams.video else NOT_VIDEO
        )
    picture = pictures[0]
    if not picture.codec_context:
        raise UnusableVideo("The picture is in a codec that Reelrank cannot decode.")
    if picture.width * picture.height > MAX_PIXELS:
        raise UnusableVideo(
            f"The picture is too large: {picture.width} by {picture.height} pixels, and the limit is 8K."
        )
    return picture


def _check_shape(width: int, height: int) -> None:
    short, long = sorted((width, height))
    if short < MIN_SIDE:
        raise UnusableVideo(f"The picture is too small to show play: {width} by {height} pixels.")
    if long > MAX_ASPECT * short:
        raise UnusableVideo(f"The picture is too narrow to show play: {width} by {height} pixels.")
