"""Small videos that tell their own time, written in the forms that cameras and recorders produce.

The top half of a frame shows its time in binary, the bottom left corner is white, and a beep starts at
every half past a second.
"""

import heapq
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import av
import numpy as np
from av.video.reformatter import VideoReformatter

LENGTH_S = 6
BITS = 10
TICK_S = 0.01
RATE_HZ = 48_000


def shown_s(grey):
    """The time that an upright frame shows."""
    height, width = grey.shape
    assert grey[height * 7 // 8, width // 8] > 128 > grey[height * 7 // 8, width * 7 // 8], "not upright"
    bits = grey[height // 4, ((np.arange(BITS) + 0.5) * width / BITS).astype(int)] > 128
    return float(bits @ 2 ** np.arange(BITS)) * TICK_S


def beeps_s(samples, rate_hz):
    loud = np.flatnonzero(np.abs(samples) > 0.4 * np.abs(samples).max())
    return loud[np.diff(loud, prepend=-rate_hz) > rate_hz // 4] / rate_hz


class Film(NamedTuple):
    """What a clip shows, whatever its form."""

    picture: Callable[[float], np.ndarray]
    """Grey or RGB, at a time."""

    wave: Callable[[np.ndarray], np.ndarray]
    length_s: float
    zoom: int = 1
    """How many times larger than asked for its frames are written."""


def _time_in_binary(time_s):
    bits = round(max(time_s, 0) / TICK_S) >> np.arange(BITS) & 1
    cells = np.array([bits, np.arange(BITS) < BITS / 2], np.uint8) * 255
    return np.kron(cells, np.ones((45, 16), np.uint8))


def _hum(times_s):
    return 0.5 * np.sin(2 * np.pi * 1000 * times_s)


CLOCK = Film(_time_in_binary, lambda times_s: _hum(times_s) * (np.abs(times_s % 1 - 0.55) < 0.05), LENGTH_S)
PQ, HLG = 16, 18
_FINE = {
    "libx264": {"preset": "superfast", "crf": "14"},
    "libx265": {"crf": "12"},
    "libvpx-vp9": {"crf": "14", "b": "0"},
    "libsvtav1": {"crf": "14"},
    "mpeg2video": {"qmin": "1", "qmax": "1"},
    "mpeg4": {"qmin": "1", "qmax": "1"},
}
"""For a match in so few pixels that the usual settings would smear its players."""


def as_hdr(rgb, transfer, white_nits=203):
    """The 16-bit signal of BT.2100 for SDR colours from 0 to 1. Brighter ones are highlights."""
    to_2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    nits = white_nits * rgb**2.4 @ np.array(to_2020, rgb.dtype).T
    if transfer == PQ:
        power = (nits / 10_000) ** (2610 / 16384)
        signal = ((3424 + 77216 * power) / (4096 + 76544 * power)) ** (2523 / 32)
    else:
        luminance = np.maximum(nits @ np.float32([0.2627, 0.6780, 0.0593]), 1e-9)[..., None] / 1000
        scene = nits / 1000 * luminance ** (-1 / 6)
        logarithmic = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
        signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), logarithmic)
    return np.rint(signal.clip(0, 1) * 0xFFFF).astype(np.uint16)


def _picture(pixels, video, turns, mirrored, transfer, scaler):
    pixels = np.rot90(pixels[:, ::-1] if mirrored else pixels, -turns)
    if transfer and pixels.dtype == np.uint8:
        pixels = as_hdr(
            np.broadcast_to(np.atleast_3d(pixels), (*pixels.shape[:2], 3)) / np.float32(255), transfer
        )
    kind = "gray" if pixels.ndim == 2 else "rgb48le" if transfer else "rgb24"
    frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), kind)
    coding = {"dst_colorspace": 9 if transfer else None, "dst_color_range": 1} if pixels.ndim == 3 else {}
    return scaler.reformat(frame, video.width, video.height, video.pix_fmt, threads=1, **coding)


def _sound(wave, layout, channels, inverted):
    planes = np.zeros((av.AudioLayout(layout).nb_channels, len(wave)), np.float32)
    planes[channels] = wave
    planes[-1] *= -1 if inverted else 1
    frame = av.AudioFrame.from_ndarray(planes, "fltp", layout)
    frame.sample_rate, frame.time_base = RATE_HZ, Fraction(1, RATE_HZ)
    return frame


def write_clip(
    path,
    *,
    film=CLOCK,
    container=None,
    span_s=None,
    offset_s=0,
    codec="libx264",
    options=None,
    rate=25,
    keep=lambda time_s: True,
    size=(160, 90),
    pixel_format="yuv420p",
    aspect=None,
    turns=0,
    mirrored=False,
    transfer=None,
    sound="aac",
    layout="stereo",
    channels=slice(None),
    inverted=False,
    sound_spans_s=None,
    first_track=None,
    cover=False,
    tags=None,
    muxing=None,
):
    """The part `span_s` of a film, with `offset_s` added to its timestamps.

    `first_track` puts another sound ahead of the film's: "silent", or a hum that is "plain", "flagged" as a
    description, or has the given tags.
    """
    span_s = span_s or (0, film.length_s)
    size = tuple(side * film.zoom - side % 2 * (film.zoom - 1) for side in size)
    with av.open(f"file:{path}", "w", container, container_options=muxing or {}) as out:
        out.metadata.update(tags or {})
        if cover:
            art = out.add_stream("mjpeg", width=640, height=640, pix_fmt="yuvj420p")
            art.disposition = av.stream.Disposition.attached_pic
        video = out.add_stream(codec, rate, (_FINE[codec] if film.zoom > 1 else {}) | (options or {}))
        video.width, video.height = size[::-1] if turns % 2 else size
        video.pix_fmt, video.gop_size, video.thread_count = pixel_format, round(rate), 1
        if aspect:
            video.codec_context.sample_aspect_ratio = aspect
        if turns or mirrored:
            video.set_display_rotation(90 * turns, hflip=mirrored)
        if transfer:
            video.color_trc, video.color_primaries, video.colorspace = transfer, 9, 9
        waves = [np.zeros_like if first_track == "silent" else _hum] * bool(first_track) + [film.wave]
        fast = {"aac_coder": "fast"} if sound == "aac" and film is not CLOCK else {}
        voices = [out.add_stream(sound, RATE_HZ, fast, layout=layout) for _ in waves if sound]
        if first_track == "flagged":
            voices[0].disposition = av.stream.Disposition.visual_impaired
        elif isinstance(first_track, dict):
            voices[0].metadata.update(first_track)

        tracks, scaler = [[]], VideoReformatter()
        for number in range(round(span_s[0] * rate), round(span_s[1] * rate)):
            if keep(number / rate):
                frame = _picture(film.picture(number / rate), video, turns, mirrored, transfer, scaler)
                frame.time_base, frame.pts = 1 / Fraction(rate), number + round(offset_s * rate)
                tracks[0] += video.encode(frame)
        tracks[0] += video.encode(None)
        for voice, wave in zip(voices, waves, strict=False):
            tracks.append([])
            for start_s, end_s in sound_spans_s or [span_s]:
                for at in range(round(start_s * RATE_HZ), round(end_s * RATE_HZ), 1024):
                    frame = _sound(wave((at + np.arange(1024)) / RATE_HZ), layout, channels, inverted)
                    frame.pts = at + round(offset_s * RATE_HZ)
                    tracks[-1] += voice.encode(frame)
            tracks[-1] += voice.encode(None)
        if cover:
            out.mux(
                art.encode(av.VideoFrame.from_ndarray(np.zeros((640, 640, 3), np.uint8))) + art.encode(None)
            )
        out.mux(list(heapq.merge(*tracks, key=lambda packet: packet.dts * packet.time_base)))
    return path


def joined(path, first_offset_s, film=CLOCK, **second):
    """Two transport streams end to end, as a recorder leaves them at a break."""
    middle_s = film.length_s // 2
    halves = (
        write_clip(path, film=film, span_s=(0, middle_s), offset_s=first_offset_s).read_bytes(),
        write_clip(path, film=film, span_s=(middle_s, film.length_s), **second).read_bytes(),
    )
    path.write_bytes(b"".join(halves))
    return path


def chapters(path, forms=({}, {}, {}), film=CLOCK, **common):
    """A file for each form, each timed from zero. `path` is the first, and a GoPro's names follow."""
    paths = [
        path.with_name(f"GH{n:02}0001{path.suffix}") if n > 1 else path for n in range(1, len(forms) + 1)
    ]
    edges_s = np.linspace(0, film.length_s, len(forms) + 1).round().astype(int).tolist()
    return [
        write_clip(each, film=film, span_s=span_s, offset_s=-span_s[0], **common | form)
        for each, span_s, form in zip(paths, pairwise(edges_s), forms, strict=True)
    ]


def split_stream(path, film=CLOCK):
    """As an AVCHD camera does it: one stream, parted at a keyframe whose group needs the one before."""
    options = {"x264-params": "open-gop=1:b-adapt=0:keyint=22:scenecut=0"}
    whole = write_clip(
        path, film=film, container="mpegts", options=options, sound="ac3", offset_s=1
    ).read_bytes()
    with av.open(path) as container:
        keys = [packet.pos for packet in container.demux(video=0) if packet.is_keyframe]
    # The tables that name the tracks stand in the two packets before a keyframe.
    at = keys[len(keys) // 2] - 2 * 188
    path.write_bytes(whole[:at])
    (second := path.with_stem("00001")).write_bytes(whole[at:])
    return [path, second]


def undecodable_track_first(path, film=CLOCK):
    """As an iPhone's spatial sound, which only Apple decodes."""
    whole = write_clip(path, film=film, first_track="plain", sound="pcm_s16le").read_bytes()
    at = whole.index(b"sowt", whole.rindex(b"moov"))
    path.write_bytes(whole[:at] + b"apac" + whole[at + 4 :])
    return path


_X265 = {"preset": "ultrafast", "x265-params": "log-level=none"}
_VP9 = {"deadline": "realtime", "cpu-used": "8"}
HDR = {"codec": "libx265", "options": _X265, "pixel_format": "yuv420p10le"}

# name: (how to write it, what to serve it as)
FORMS = {
    "clean.mp4": ({}, "video/mp4"),
    "-a:b %d 100% Świątek's 決勝 <b>.MP4": ({"container": "mp4"}, "video/mp4"),
    "variable_rate.mp4": (
        {"keep": lambda time_s: not 2 < time_s % 6 < 4 or round(time_s * 25) % 2},
        "video/mp4",
    ),
    "rate_23976.mp4": ({"rate": Fraction(24000, 1001)}, "video/mp4"),
    "rate_120.mkv": ({"rate": 120, "codec": "mpeg4", "options": {"qmax": "2"}}, None),
    "one_keyframe.mp4": ({"options": {"x264-params": "keyint=9999:scenecut=0"}}, "video/mp4"),
    "open_groups.ts": ({"options": {"x264-params": "open-gop=1:b-adapt=0:keyint=22"}}, None),
    "edit_list.mp4": (
        lambda path, film: write_clip(path, film=film, span_s=(-0.6, film.length_s)),
        "video/mp4",
    ),
    "starts_late.mp4": ({"offset_s": 2}, None),
    "starts_at_one_hour.ts": ({"offset_s": 3600}, None),
    "timestamps_wrap.ts": ({"offset_s": 95441}, None),
    "transport_stream_named.mp4": ({"container": "mpegts"}, None),
    "jump_forward.ts": (partial(joined, first_offset_s=10, offset_s=5000), None),
    "jump_back.ts": (partial(joined, first_offset_s=10, offset_s=7), None),
    "size_and_layout_change.ts": (
        partial(joined, first_offset_s=10, offset_s=10, size=(320, 180), layout="5.1"),
        None,
    ),
    "interlaced.mts": (
        {
            "container": "mpegts",
            "options": {"flags": "+ildct+ilme"},
            "size": (160, 92),
            "aspect": Fraction(46, 45),
            "sound": "ac3",
        },
        None,
    ),
    "anamorphic.mp4": ({"size": (120, 90), "aspect": Fraction(4, 3)}, "video/mp4"),
    "rotated_90.mov": ({"turns": 1}, None),
    "rotated_180.mp4": ({"turns": 2}, "video/mp4"),
    "rotated_270_hdr.mov": (
        {"turns": 3, "transfer": HLG, **HDR},
        None,
    ),
    "odd_size.webm": (
        {"size": (161, 91), "codec": "libvpx-vp9", "options": _VP9, "sound": "libopus"},
        "video/webm",
    ),
    "mpeg2.mpg": ({"codec": "mpeg2video", "options": {"bf": "2"}, "sound": "mp2"}, None),
    "mpeg4.avi": ({"codec": "mpeg4", "sound": "pcm_s16le"}, None),
    "rare_colour_matrix.mkv": ({"options": {"x264-params": "colormatrix=bt2020c"}}, None),
    "no_sound.mp4": ({"sound": None}, "video/mp4"),
    "surround.mkv": ({"sound": "ac3", "layout": "5.1"}, None),
    "left_channel_dead.mp4": ({"channels": 1}, "video/mp4"),
    "description_track_first.mkv": ({"first_track": "flagged"}, None),
    "description_by_language.ts": ({"first_track": {"language": "qad"}}, None),
    "description_by_title.mkv": ({"first_track": {"title": "Audio Description"}}, None),
    "silent_track_first.mov": ({"first_track": "silent", "sound": "pcm_s16le", "layout": "mono"}, None),
    "undecodable_track_first.mov": (undecodable_track_first, None),
    "phase_inverted.mov": ({"inverted": True, "sound": "pcm_s16le"}, None),
    "mirrored.mp4": ({"mirrored": True}, None),
    "mirrored_and_turned.mp4": ({"mirrored": True, "turns": 1}, None),
    "pq.mkv": ({"transfer": PQ, **HDR}, None),
    "av1.mkv": ({"codec": "libsvtav1", "options": {"preset": "12"}, "sound": "libopus"}, None),
    "b_frames.avi": ({"options": {"x264-params": "b-adapt=0"}, "sound": "pcm_s16le"}, None),
    "b_frames_mpeg4.avi": (
        {"codec": "mpeg4", "options": {"bf": "2", "qmax": "2"}, "sound": "pcm_s16le"},
        None,
    ),
    "cover_art_and_data_track.mp4": ({"cover": True, "tags": {"timecode": "01:00:00:00"}}, "video/mp4"),
    "GH010001.MP4": (chapters, None),
    "chapters_of_other_settings.mp4": (
        partial(chapters, forms=({}, {"size": (320, 180), "layout": "mono", "rate": 50}, {})),
        None,
    ),
    "00000.MTS": (split_stream, None),
}


def write_form(folder, name, film=CLOCK):
    """What to give `probe`: a path, or a list of them."""
    recipe, _ = FORMS[name]
    return (
        recipe(folder / name, film=film)
        if callable(recipe)
        else write_clip(folder / name, film=film, **recipe)
    )
