"""Pieces for browsers: what is copied, where they are cut, and how they join."""

import io
import re
from itertools import accumulate
from types import SimpleNamespace

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelrank.media import mp4
from reelrank.media.decode import frames
from reelrank.media.pieces import pieces, plan_for
from reelrank.media.plan import plan_of
from reelrank.media.probe import probe
from reelrank.media.sound import RATE_HZ, sound_blocks
from tests.engine.media.clips import beeps_s, shown_s, write_clip
from tests.streamed import streamed


def pictures(file):
    with av.open(file) as container:
        return np.array([frame.to_ndarray() for frame in container.decode(video=0)])


def made_apart(source):
    """Each piece by itself, as after a seek to it."""
    plan = plan_for(source)
    return plan, [next(pieces(source, plan, number)) for number in range(len(plan))]


def test_a_playable_picture_is_not_encoded_again(tmp_path):
    path = write_clip(tmp_path / "match.mkv", sound="ac3")
    assert np.array_equal(pictures(streamed(probe(path), tmp_path / "out.ts")), pictures(path))


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("copied.mkv", {}),
        ("open_groups.ts", {"options": {"x264-params": "open-gop=1:b-adapt=0:keyint=22"}}),
        ("long_groups.mkv", {"codec": "mpeg4", "options": {"g": "600", "sc_threshold": "1000000000"}}),
    ],
)
def test_a_piece_plays_by_itself_and_holds_exactly_its_frames(tmp_path, name, form):
    plan, made = made_apart(probe(write_clip(tmp_path / name, sound=None, **form)))
    assert (plan.copied, len(plan)) == (name == "copied.mkv", 3)
    for number, piece in enumerate(made):
        start_s, end_s = plan.edges_s[number : number + 2]
        shown = [shown_s(picture[:90]) for picture in pictures(io.BytesIO(piece))]
        assert shown == pytest.approx(np.arange(start_s, end_s - 0.01, 0.04))


def test_a_tone_passes_the_seams_without_a_click(tmp_path):
    rate_hz = 44_100
    silent = write_clip(tmp_path / "mute.mkv", sound=None)
    with av.open(silent) as mute, av.open(tmp_path / "tone.mkv", "w") as out:
        picture = out.add_stream_from_template(mute.streams.video[0])
        sound = out.add_stream("aac", rate_hz, layout="mono")
        tone = 0.5 * np.sin(2 * np.pi * 500 * np.arange(6 * rate_hz) / rate_hz)
        packets = [packet for packet in mute.demux() if packet.size]
        for packet in packets:
            packet.stream = picture
        packets += mp4.encoded_sound(sound, [tone.astype(np.float32)])
        out.mux(packets)
    _, made = made_apart(probe(tmp_path / "tone.mkv"))
    with av.open(io.BytesIO(b"".join(made))) as joined:
        heard = list(joined.decode(audio=0))
    assert set(np.diff([frame.pts for frame in heard])) == {1024 * 90_000 // 48_000}
    wave = np.concatenate([frame.to_ndarray()[0] for frame in heard])[12_000:-12_000]
    # Each sample of a pure tone follows from the two before it, so what is left is the click.
    left = wave[2:] - 2 * np.cos(2 * np.pi * 500 / 48_000) * wave[1:-1] + wave[:-2]
    assert np.abs(left).max() < 0.01 * wave.max()


def test_late_sound_with_a_gap_is_filled_with_silence(tmp_path):
    source = probe(write_clip(tmp_path / "match.mkv", sound_spans_s=[(1, 3), (4, 5)]))
    sound = np.concatenate(list(sound_blocks(probe(streamed(source, tmp_path / "out.ts")))))
    assert beeps_s(sound, RATE_HZ) == pytest.approx([1.5, 2.5, 4.5], abs=0.05)


def test_a_picture_that_stands_still_leaves_no_hole(tmp_path):
    path = write_clip(tmp_path / "match.mkv", codec="mpeg4", keep=lambda time_s: not 1 < time_s < 4)
    held = [
        (each.time_s, shown_s(each.grey(45))) for each in frames(probe(streamed(probe(path), tmp_path / "o")))
    ]
    assert np.diff([time_s for time_s, _ in held]).max() < 0.4
    assert {shown for time_s, shown in held if 1 <= time_s < 3.99} == {1.0}


@pytest.mark.parametrize(("light", "height", "count"), [(False, 1080, 6), (True, 720, 3)])
def test_a_large_fast_picture_is_brought_down(tmp_path, light, height, count):
    form = {"codec": "mpeg4", "size": (2080, 1170), "rate": 60, "span_s": (0, 0.1), "sound": None}
    shown = pictures(streamed(probe(write_clip(tmp_path / "match.avi", **form)), tmp_path / "out.ts", light))
    assert shown.shape == (count, height * 3 // 2, height * 16 // 9)


@given(
    st.lists(st.integers(1, 400), min_size=1, max_size=40), st.sampled_from([24 / 1.001, 50]), st.booleans()
)
def test_a_playlist_covers_the_clock_and_cuts_only_where_a_piece_can_start(groups, rate_hz, copied):
    *keyframes, count = accumulate(groups, initial=0)
    timeline = SimpleNamespace(frame_times_s=np.arange(count) / rate_hz)
    keyframes_s = timeline.frame_times_s[keyframes]
    source = SimpleNamespace(timeline=timeline, keyframe_times_s=keyframes_s, duration_s=count / rate_hz)
    plan = plan_of(source, copied=copied, light=False)
    lengths_s = [float(each) for each in re.findall(r"#EXTINF:([\d.]+)", plan.playlist())]
    assert list(accumulate(lengths_s, initial=0)) == pytest.approx(plan.edges_s, abs=1e-5)
    assert plan.edges_s[-1] == source.duration_s
    assert set(plan.edges_s[:-1]) <= set(keyframes_s if copied else timeline.frame_times_s)
    assert copied or max(lengths_s) < 3.5
    assert plan.covering(0, source.duration_s) == range(len(plan))
