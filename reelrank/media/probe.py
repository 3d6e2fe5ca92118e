"""Decides whether files are a usable video, and learns what the rest of the engine needs of it."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

import av
import numpy as np
from av.audio import AudioStream
from av.container import InputContainer
from av.video import VideoStream

from reelrank.errors import BadInput, UnusableVideo, naming
from reelrank.media import browsers
from reelrank.media.damage import lost_end_s
from reelrank.media.joining import joined
from reelrank.media.limits import MAX_HOURS, MAX_PIXELS
from reelrank.media.opening import NO_INDEX, NOT_VIDEO, PICTURE, SOUND, open_video
from reelrank.media.packets import decoded, open_track, tick_s
from reelrank.media.source import Coding, Files, Source, paths_of
from reelrank.media.timeline import read_timeline
from reelrank.media.tones import is_hdr, measure_light
from reelrank.media.tracks import choose_sound, first_frame, moving_pictures
from reelrank.records import Damage

__all__ = ["Source", "probe"]

MIN_SIDE = 32
MAX_ASPECT = 8

_KEYFRAMES_TRIED = 3


def probe(files: Files) -> Source:
    """One file, or several that play as one video in this order.

    Raises `UnusableVideo`, naming the cause, if they cannot be analysed. A last file that has no index is
    left out of `Source.files`, and the video counts as cut off there.
    """
    paths = [path.absolute() for path in paths_of(files)]
    if not paths:
        raise BadInput("A video needs at least one file.")
    if len(paths) == 1:
        return _probe_file(paths[0])
    sources: list[Source] = []
    for path in paths:
        with naming(Path(path.name)):
            try:
                source = _probe_file(path)
            except UnusableVideo as error:
                # A battery that runs out leaves the last chapter so, which must not cost the others.
                if path is not paths[-1] or str(error) != NO_INDEX:
                    raise
                return _cut_short(joined(sources))
            if any(path.samefile(each.path) for each in sources):
                raise UnusableVideo("The file is given twice.")
        sources.append(source)
        _check_length(sum(each.duration_s for each in sources))
    return joined(sources)


def _cut_short(source: Source) -> Source:
    earlier = (each for each in source.damage if each.kind != "cut off")
    return replace(source, damage=(*earlier, Damage(source.duration_s, source.duration_s, "cut off")))


def _probe_file(path: Path) -> Source:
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
        timeline, damage = read_timeline(path, picture.index, sound_track, frame.pts * tick_s(picture))
        if timeline.clock.duration_s <= 0:
            raise UnusableVideo(SOUND if sound else PICTURE)
        _check_length(end_s := timeline.clock.duration_s)
        _check_shape(width, height)
        lost_s = lost_end_s(path, container, picture, timeline.clock.timestamp_s(end_s))
        if lost_s is not None:
            damage = [each for each in damage if each.kind != "cut off"]
            damage.append(Damage(end_s, end_s + lost_s, "cut off"))
        codec, mirrored = picture.codec_context, _is_mirrored(frame)
        # Browsers differ over a mirror flag and over HDR, and stop at a damaged frame.
        plain = not (mirrored or is_hdr(frame) or any(each.kind == "unreadable" for each in damage))
        media_type = browsers.media_type(path, container, picture, frame, sound, timeline)

        source = Source(
            path=path,
            width=width,
            height=height,
            quarter_turns=quarter_turns,
            mirrored=mirrored,
            picture_track=picture.index,
            sound_track=sound_track,
            timeline=timeline,
            picture_plays=plain and browsers.picture_plays(picture, frame, timeline),
            media_type=media_type if plain and not damage else None,
            coding=Coding(codec.name, codec.extradata or b"", sound.codec_context.name if sound else ""),
            damage=tuple(damage),
        )
    if len(timeline.keyframe_times_s) > 1 and not _keyframes_stand_alone(source):
        times_s, positions = timeline.keyframe_times_s[:1], timeline.keyframe_positions[:1]
        timeline = replace(timeline, keyframe_times_s=times_s, keyframe_positions=positions)
    source = replace(source, timeline=timeline)
    return replace(source, light=measure_light(source)) if is_hdr(frame) else source


def _is_mirrored(frame: av.VideoFrame) -> bool:
    matrix = frame.side_data.get("DISPLAYMATRIX")
    return matrix is not None and bool(
        np.linalg.det(np.frombuffer(matrix, np.int32).reshape(3, 3)[:2, :2]) < 0
    )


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


def _check_length(duration_s: float) -> None:
    if duration_s > MAX_HOURS * 3600:
        raise UnusableVideo(
            f"The video is too long: {duration_s / 3600:.1f} hours, and the limit is {MAX_HOURS}."
        )


def _check_shape(width: int, height: int) -> None:
    short, long = sorted((width, height))
    if short < MIN_SIDE:
        raise UnusableVideo(f"The picture is too small to show play: {width} by {height} pixels.")
    if long > MAX_ASPECT * short:
        raise UnusableVideo(f"The picture is too narrow to show play: {width} by {height} pixels.")
