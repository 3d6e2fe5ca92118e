"""Small videos that tell their own time, written in the forms that cameras and recorders produce.

The top half of a frame shows its time in binary, the bottom left corner is white, and a beep starts at
every half past a second.
"""

import heapq
from fractions import Fraction

import av
import numpy as np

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


def _picture(time_s, size, turns):
    bits = round(max(time_s, 0) / TICK_S) >> np.arange(BITS) & 1
    cells = np.array([bits, np.arange(BITS) < BITS / 2], np.uint8) * 255
    grey = np.rot90(np.kron(cells, np.ones((45, 16), np.uint8)), -turns)
    return av.VideoFrame.from_ndarray(np.ascontiguousarray(grey), "gray").reformat(*size, "yuv420p")


def _sound(times_s, layout, channels, hum):
    wave = 0.5 * np.sin(2 * np.pi * 1000 * times_s) * (hum | (np.abs(times_s % 1 - 0.55) < 0.05))
    planes = np.zeros((av.AudioLayout(layout).nb_channels, len(times_s)), np.float32)
    planes[channels] = wave
    frame = av.AudioFrame.from_ndarray(planes, "fltp", layout)
    frame.sample_rate, frame.time_base = RATE_HZ, Fraction(1, RATE_HZ)
    return frame


def write_clip(
    path,
    *,
    container=None,
    span_s=(0, LENGTH_S),
    offset_s=0,
    codec="libx264",
    options=None,
    rate=25,
    keep=lambda time_s: True,
    size=(160, 90),
    pixel_format="yuv420p",
    aspect=None,
    turns=0,
    transfer=None,
    sound="aac",
    layout="stereo",
    channels=slice(None),
    sound_spans_s=None,
    description=False,
    muxing=None,
):
    """The part `span_s` of the one test film, with `offset_s` added to its timestamps."""
    with av.open(f"file:{path}", "w", container, container_options=muxing or {}) as out:
        video = out.add_stream(codec, rate, options or {})
        video.width, video.height = size[::-1] if turns % 2 else size
        video.pix_fmt, video.gop_size, video.thread_count = pixel_format, round(rate), 1
        if aspect:
            video.codec_context.sample_aspect_ratio = aspect
        if turns:
            video.set_display_rotation(90 * turns)
        if transfer:
            video.color_trc, video.color_primaries, video.colorspace = transfer, 9, 9
        voices = [out.add_stream(sound, RATE_HZ, layout=layout) for _ in range(bool(sound) + description)]
        if description:
            voices[0].disposition = av.stream.Disposition.visual_impaired

        tracks = [[]]
        for number in range(round(span_s[0] * rate), round(span_s[1] * rate)):
            if keep(number / rate):
                frame = _picture(number / rate, (video.width, video.height), turns)
                frame.time_base, frame.pts = 1 / Fraction(rate), number + round(offset_s * rate)
                tracks[0] += video.encode(frame)
        tracks[0] += video.encode(None)
        for voice in voices:
            tracks.append([])
            for start_s, end_s in sound_spans_s or [span_s]:
                for at in range(round(start_s * RATE_HZ), round(end_s * RATE_HZ), 1024):
                    frame = _sound(
                        (at + np.arange(1024)) / RATE_HZ, layout, channels, voice is not voices[-1]
                    )
                    frame.pts = at + round(offset_s * RATE_HZ)
                    tracks[-1] += voice.encode(frame)
            tracks[-1] += voice.encode(None)
        out.mux(list(heapq.merge(*tracks, key=lambda packet: packet.dts * packet.time_base)))
    return path


def joined(path, first_offset_s, **second):
    """Two transport streams end to end, as a recorder leaves them at a break."""
    halves = (
        write_clip(path, span_s=(0, 3), offset_s=first_offset_s).read_bytes(),
        write_clip(path, span_s=(3, LENGTH_S), **second).read_bytes(),
    )
    path.write_bytes(b"".join(halves))
    return path


_X265 = {"preset": "ultrafast", "x265-params": "log-level=none"}
_VP9 = {"deadline": "realtime", "cpu-used": "8"}
HLG = 18

# name: (how to write it, what to serve it as)
FORMS = {
    "clean.mp4": ({}, "video/mp4"),
    "-a:b %d 100% Świątek's 決勝 <b>.MP4": ({"container": "mp4"}, "video/mp4"),
    "variable_rate.mp4": ({"keep": lambda time_s: not 2 < time_s < 4 or round(time_s * 25) % 2}, "video/mp4"),
    "rate_23976.mp4": ({"rate": Fraction(24000, 1001)}, "video/mp4"),
    "rate_120.mkv": ({"rate": 120, "codec": "mpeg4", "options": {"qmax": "4"}}, None),
    "one_keyframe.mp4": ({"options": {"x264-params": "keyint=9999:scenecut=0"}}, "video/mp4"),
    "open_groups.ts": ({"options": {"x264-params": "open-gop=1:b-adapt=0:keyint=22"}}, None),
    "edit_list.mp4": ({"span_s": (-0.6, LENGTH_S)}, "video/mp4"),
    "starts_late.mp4": ({"offset_s": 2}, None),
    "starts_at_one_hour.ts": ({"offset_s": 3600}, None),
    "timestamps_wrap.ts": ({"offset_s": 95441}, None),
    "transport_stream_named.mp4": ({"container": "mpegts"}, None),
    "jump_forward.ts": (lambda path: joined(path, 10, offset_s=5000), None),
    "jump_back.ts": (lambda path: joined(path, 10, offset_s=7), None),
    "size_and_layout_change.ts": (
        lambda path: joined(path, 10, offset_s=10, size=(320, 180), layout="5.1"),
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
        {"turns": 3, "codec": "libx265", "options": _X265, "pixel_format": "yuv420p10le", "transfer": HLG},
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
    "description_track_first.mkv": ({"description": True}, None),
}


def write_form(folder, name):
    recipe, _ = FORMS[name]
    return recipe(folder / name) if callable(recipe) else write_clip(folder / name, **recipe)
