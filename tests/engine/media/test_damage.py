"""A damaged or cut-off file is read as far as it can be, and says where not. A whole one says nothing."""

import av
import numpy as np
import pytest

from reelrank.media.decode import frames
from reelrank.media.probe import probe
from reelrank.records import Damage
from tests.engine.media.clips import CLOCK, shown_s, write_clip

INDEX_FIRST = {"muxing": {"movflags": "+faststart"}}
_NOISE = np.random.default_rng(0).integers(0, 40, (7, 90, 160), np.uint8)
GRAINY = CLOCK._replace(
    picture=lambda time_s: CLOCK.picture(time_s).clip(0, 215) + _NOISE[round(time_s * 25) % 7], length_s=9
)
"""Its frames take bytes, as a camera's do."""

FORMS = {
    "a.mp4": INDEX_FIRST,
    "fragmented.mp4": {"muxing": {"movflags": "frag_keyframe+empty_moov"}},
    "a.mkv": {},
    "a.ts": {},
    "a.flv": {},
    "a.avi": {"codec": "mpeg4", "sound": "mp2"},
    "a.mpg": {"codec": "mpeg2video", "sound": "mp2"},
    "a.mxf": {"codec": "mpeg2video", "sound": "pcm_s16le"},
    "a.wmv": {"codec": "wmv2", "sound": "mp2"},
}


@pytest.fixture(scope="module", params=FORMS)
def whole(request, tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("whole") / request.param, film=GRAINY, **FORMS[request.param])


def byte_at(path, time_s):
    """A little way into the frame that is stored at this time."""
    with av.open(path) as container:
        placed = [packet for packet in container.demux(video=0) if packet.size]
    return next(packet.pos for packet in placed[round(time_s * 25) :] if packet.pos) + 21


def spoilt(whole, tmp_path, data):
    (path := tmp_path / whole.name).write_bytes(data)
    return probe(path)


def test_a_whole_file_says_nothing(whole):
    assert probe(whole).damage == ()


@pytest.mark.parametrize("padded", [False, True], ids=["cut", "unfinished download"])
def test_a_cut_off_file_says_where_it_stopped(whole, tmp_path, padded):
    data = whole.read_bytes()
    source = spoilt(whole, tmp_path, data[: byte_at(whole, 5.5)].ljust(len(data) * padded, b"\0"))
    [damage] = source.damage
    assert (damage.kind, damage.start_s) == ("cut off", source.duration_s)
    assert source.duration_s == pytest.approx(5.5, abs=0.3)
    assert source.media_type is None
    if whole.name in ("a.mp4", "a.mkv", "a.avi", "a.flv"):
        assert damage.end_s == pytest.approx(9, abs=0.2)
    *_, last = frames(source, step_s=0.5)
    assert shown_s(last.grey(45)) > 4.9


@pytest.mark.parametrize("whole", ["a.mp4", "a.mkv", "a.ts", "a.mpg"], indirect=True)
def test_a_hole_is_reported_and_what_follows_is_read(whole, tmp_path):
    data, start, end = bytearray(whole.read_bytes()), byte_at(whole, 3.3), byte_at(whole, 5.7)
    data[start:end] = bytes(end - start)
    source = spoilt(whole, tmp_path, data)
    [damage] = source.damage
    assert damage.kind == "unreadable"
    assert damage.start_s == pytest.approx(3.3, abs=0.3)
    assert not source.picture_plays
    *_, last = frames(source)
    assert shown_s(last.grey(45)) == pytest.approx(8.96, abs=0.05)


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("sound_outlasts.mkv", {"span_s": (0, 2), "sound_spans_s": [(0, 6)]}),
        ("still.mkv", {"keep": lambda time_s: not 2 <= time_s < 5}),
        ("still_and_mute.mp4", {"keep": lambda time_s: not 2 <= time_s < 5, "sound": None}),
        ("live.webm", {"codec": "libvpx", "sound": "libopus", "muxing": {"live": "1"}, "span_s": (0, 2)}),
        ("live.mkv", {"sound": "ac3", "muxing": {"live": "1"}}),
        ("padded.m2ts", {"sound": "ac3", "span_s": (0, 1)}),
    ],
)
def test_what_is_only_unusual_is_not_called_damage(tmp_path, name, form):
    assert probe(write_clip(tmp_path / name, **form)).damage == ()


def test_the_note_gives_the_times():
    assert (
        Damage(2467, 3750, "cut off").note == "The file is cut off: it could be read up to 41:07 of 1:02:30."
    )
    assert Damage(2467, 2467, "cut off").note == "The file is cut off: it could be read up to 41:07."
    assert "from 0:10 to 0:25" in Damage(10, 25, "unreadable").note
