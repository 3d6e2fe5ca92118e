from itertools import pairwise

import av
import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reelrank
from reelrank.media.sound import RATE_HZ
from reelrank.moments import alike, signatures_of
from tests.engine.drawn import CLAY, GRASS, blank, close_up, court, rally, write

SMALL = {"size": (320, 180), "rate_hz": 10}
GRAVEL = cv2.GaussianBlur(np.random.default_rng(0).integers(40, 200, (1200, 640, 3), np.uint8), (0, 0), 1.5)


def changed(scene, change):
    return scene[0], lambda time_s: change(scene[1](time_s), time_s), False


def shaken(image, time_s):
    return np.roll(image, np.random.default_rng(round(100 * time_s)).integers(-50, 50, 2), (0, 1))


JUNK = {
    "pocket": changed(close_up(4), lambda image, _: image // 12),
    "ground": (4, lambda time_s: GRAVEL[round(180 * time_s) :][:360], False),
    "blur": changed(close_up(4, CLAY), lambda image, _: cv2.GaussianBlur(image, (0, 0), 12)),
    "standing about": court(4, GRASS),
    "shaking": changed(rally(4), shaken),
}


def analysed(folder, scenes, **options):
    write(folder / "clip.mp4", scenes, **SMALL | options)
    return reelrank.analyse(folder / "clip.mp4", mode="general")


def test_junk_comes_last_in_every_subspace(tmp_path):
    analysis = analysed(tmp_path, [rally(4, CLAY), *JUNK.values(), close_up(4, GRASS)])
    assert [round(segment.start_s) for segment in analysis.segments] == list(range(0, 28, 4))
    visual, _, temporal = reelrank.Ranker().assess(analysis).subspaces.T
    for scores in (visual, temporal):
        assert [
            name for name, score in zip(JUNK, scores[1:], strict=False) if score >= scores[[0, -1]].min()
        ] == []


def test_the_length_of_an_even_piece_does_not_rank_it(tmp_path):
    analysis = analysed(tmp_path, [rally(3, turns_hz=1), blank(2), rally(5.8, turns_hz=1)])
    assert [round(segment.length_s) for segment in analysis.segments] == [3, 2, 6]
    assert analysis.features[0] == pytest.approx(analysis.features[2], rel=0.1, nan_ok=True)


@pytest.mark.parametrize("rate_hz", [2, 15, 60])
def test_pieces_are_the_same_at_any_frame_rate(tmp_path, rate_hz):
    analysis = analysed(tmp_path, [rally(8.5), rally(3, CLAY)], rate_hz=rate_hz, size=(160, 90))
    ends_s = [segment.end_s for segment in analysis.segments]
    assert ends_s == pytest.approx([4.25, 8.5, 11.5], abs=max(0.15, 1 / rate_hz))


scenes = st.builds(
    lambda kind, seconds: kind(seconds),
    st.sampled_from([rally, lambda seconds: rally(seconds, CLAY), close_up, blank]),
    st.floats(0.2, 7),
)


@settings(max_examples=12)
@given(st.lists(scenes, min_size=2, max_size=5))
def test_pieces_cover_the_whole_video(tmp_path_factory, script):
    analysis = analysed(tmp_path_factory.mktemp("any"), script)
    segments = analysis.segments
    assert (segments[0].start_s, segments[-1].end_s) == (0, analysis.duration_s)
    assert all(one.end_s == other.start_s for one, other in pairwise(segments))
    assert all(min(0.7, analysis.duration_s) <= each.length_s <= 6 for each in segments)
    assert np.isfinite(reelrank.Ranker().score(analysis)).all()


def test_wind_lowers_a_segment_and_a_sudden_sound_lifts_it(tmp_path):
    rng = np.random.default_rng(0)
    quiet = 0.003 * rng.standard_normal((4, 4 * RATE_HZ))
    gusts = np.convolve(rng.standard_normal(4 * RATE_HZ), np.hanning(200), "same")
    quiet[1] += 0.2 * gusts / gusts.std()
    quiet[3, 2 * RATE_HZ :][:2000] += 0.3 * rng.standard_normal(2000)
    write(tmp_path / "mute.mp4", [rally(4, turns_hz=1)] * 4, **SMALL)
    with av.open(tmp_path / "mute.mp4") as mute, av.open(tmp_path / "clip.mov", "w") as clip:
        picture, sound = clip.add_stream_from_template(mute.streams[0]), clip.add_stream("pcm_s16le", RATE_HZ)
        frame = av.AudioFrame.from_ndarray(quiet.reshape(1, -1).astype(np.float32), "flt", "mono")
        frame.sample_rate, frame.pts = RATE_HZ, 0
        clip.mux([*sound.encode(frame), *sound.encode()])
        for packet in filter(lambda packet: packet.size, mute.demux()):
            packet.stream = picture
            clip.mux(packet)
    scores = reelrank.Ranker().score(reelrank.analyse(tmp_path / "clip.mov", mode="general"))
    assert (scores.argmin(), scores.argmax()) == (1, 3)


def test_signatures_tell_a_repeat_from_other_action_in_the_same_view(tmp_path):
    views = [rally(4), rally(4, CLAY), rally(4), rally(4, GRASS), court(4, walk=True)]
    signatures = signatures_of(segment.signature for segment in analysed(tmp_path, views).segments)
    assert alike(signatures[0], signatures).tolist() == [True, False, True, False, False]
