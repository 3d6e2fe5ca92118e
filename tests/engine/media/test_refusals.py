"""A file that cannot be used is refused by its cause, and damage never escapes as another error."""

import os
import wave
from contextlib import suppress
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from reelrank import UnusableVideo
from reelrank.media.decode import frames, keyframes
from reelrank.media.probe import probe
from reelrank.media.sound import sound_blocks
from tests.engine.media.clips import shown_s, write_clip
from tests.streamed import streamed

BLACK = np.zeros((90, 160, 3), np.uint8)
INDEX_FIRST = {"movflags": "+faststart"}


def picture(extension):
    return lambda path: path.write_bytes(cv2.imencode(extension, BLACK)[1].tobytes())


def wav(path):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(16000))


def song_with_cover(path):
    with av.open(path, "w", "mp4") as out:
        cover = out.add_stream("mjpeg", width=160, height=90, pix_fmt="yuvj420p")
        cover.disposition = av.stream.Disposition.attached_pic
        sound = out.add_stream("aac", 8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), "fltp", "mono")
        silence.sample_rate, silence.pts = 8000, 0
        out.mux(cover.encode(av.VideoFrame.from_ndarray(BLACK)) + cover.encode(None))
        out.mux(sound.encode(silence) + sound.encode(None))


def playlist(text):
    def write(path):
        write_clip(path.with_name("other.ts"), span_s=(0, 1))
        path.write_text(text)

    return write


def cut_off(path, **form):
    whole = write_clip(path, **form).read_bytes()
    path.write_bytes(whole[: len(whole) * 2 // 3])
    return path


def blanked(path):
    whole = write_clip(path, muxing=INDEX_FIRST, span_s=(0, 1)).read_bytes()
    path.write_bytes(whole[: whole.index(b"mdat") + 4].ljust(len(whole), b"\0"))


def two_frames(**form):
    return lambda path: write_clip(path, span_s=(0, 0.08), sound=None, **form)


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.mkdir(), "a folder"),
        (os.mkfifo, "a pipe"),
        (lambda path: path.symlink_to(path), "cannot be read"),
        (lambda path: path.touch(), "empty"),
        (picture(".jpg"), "a picture"),
        (picture(".png"), "a picture"),
        (lambda path: write_clip(path, span_s=(0, 0.04), sound=None), "a picture"),
        (wav, "a sound file"),
        (song_with_cover, "a sound file"),
        (playlist("ffconcat version 1.0\nfile other.ts\n"), "a playlist"),
        (playlist("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n"), "a playlist"),
        (lambda path: path.write_text("Order of play\n" * 99), "not a video"),
        (cut_off, "index is missing"),
        (blanked, "No frame"),
        (two_frames(size=(16, 16)), "too small"),
        (two_frames(size=(640, 32)), "too narrow"),
        (
            lambda path: write_clip(
                path,
                span_s=(0, 43_650),
                rate=Fraction(1, 9),
                sound=None,
                size=(32, 32),
                options={"preset": "ultrafast"},
            ),
            "too long",
        ),
    ],
)
def test_the_message_names_the_cause_and_not_the_path(tmp_path, write, cause):
    path = tmp_path / "private.mp4"
    write(path)
    with pytest.raises(UnusableVideo, match=cause) as refusal:
        probe(path)
    assert "private" not in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_a_picture_past_the_pixel_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("reelrank.media.probe.MAX_PIXELS", 100 * 100)
    with pytest.raises(UnusableVideo, match="too large: 160 by 90"):
        probe(write_clip(tmp_path / "large.mp4", span_s=(0, 1)))


@pytest.mark.parametrize(("name", "muxing"), [("a.mp4", INDEX_FIRST), ("a.ts", None), ("a.mkv", None)])
def test_a_cut_off_file_is_read_as_far_as_it_goes(tmp_path, name, muxing):
    source = probe(cut_off(tmp_path / name, muxing=muxing))
    assert 3 < source.duration_s < 4.5
    assert source.media_type is None
    *_, last = frames(source)
    assert shown_s(last.grey(45)) == pytest.approx(source.duration_s, abs=0.2)


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.mp4", {}),
        ("a.ts", {"sound": "ac3"}),
        ("a.mkv", {}),
        ("a.avi", {"codec": "mpeg4", "sound": "mp2"}),
        ("a.mpg", {"codec": "mpeg2video", "sound": "mp2"}),
    ],
)
def test_damage_anywhere_is_skipped_or_refused(tmp_path, name, form):
    path = write_clip(tmp_path / name, span_s=(0, 3), **form)
    whole = np.fromfile(path, np.uint8)
    for seed in range(6):
        rng, damaged = np.random.default_rng(seed), whole.copy()
        count = 10 * 3**seed
        damaged[rng.integers(len(whole), size=count)] = rng.integers(256, size=count)
        damaged.tofile(path)
        with suppress(UnusableVideo):
            source = probe(path)
            for frame in (*keyframes(source), *frames(source, step_s=0.5)):
                assert frame.colour(18, 32).shape == (18, 32, 3)
            assert all(np.isfinite(block).all() for block in sound_blocks(source))
            streamed(source, tmp_path / "copy.ts")
