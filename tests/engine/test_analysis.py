import threading
from itertools import pairwise

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reelrank
from benchmarks.footage import overlap
from reelrank.records import FEATURES
from tests.engine.drawn import CLAY, blank, close_up, court, rally, write
from tests.engine.media.clips import write_clip


@pytest.fixture(scope="module")
def reports():
    return []


@pytest.fixture(scope="module")
def analysis(short_sample, reports):
    return reelrank.analyse(
        short_sample.path, progress=lambda *report: reports.append((*report, threading.get_ident()))
    )


def picture(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def test_it_finds_the_rallies_and_replays_of_the_sample_match(analysis, short_sample):
    assert analysis.mode == "broadcast"
    for segment, true in zip(analysis.segments, short_sample.truth.rallies, strict=True):
        assert overlap(segment, true.span) > 0.6
        assert segment.playback.start_s <= true.span.start_s < true.span.end_s <= segment.playback.end_s
        assert [overlap(replay, true.replay) > 0.5 for replay in segment.replays] == [True] * bool(
            true.replay
        )


def test_all_seven_features_are_measured(analysis):
    assert analysis.features.shape == (4, 7)
    assert np.isfinite(analysis.features).all()
    assert list(analysis.features[:, FEATURES.index("hd")]) == [s.length_s for s in analysis.segments]


def test_every_rally_has_a_thumbnail_of_its_own(analysis):
    assert len({segment.thumbnail for segment in analysis.segments}) == 4
    assert all(max(picture(segment.thumbnail).shape) <= 640 for segment in analysis.segments)


def test_progress_rises_to_one_in_the_calling_thread(analysis, reports):
    stages, shares, threads = zip(*reports, strict=True)
    assert list(shares) == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert len(set(stages)) > 2
    assert set(threads) == {threading.get_ident()}


def test_an_error_in_progress_stops_the_analysis_and_its_threads(short_sample):
    def stop(stage, share):
        if share > 0:
            raise KeyboardInterrupt

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        reelrank.analyse(short_sample.path, progress=stop)
    assert threading.active_count() == before


def test_a_mute_video_has_no_sound_features(tmp_path):
    write(tmp_path / "clip.mp4", [rally(4)])
    (row,) = reelrank.analyse(str(tmp_path / "clip.mp4")).features
    assert {name for name, value in zip(FEATURES, row, strict=True) if np.isfinite(value)} == {
        "ammv",
        "dsr",
        "hd",
    }


@pytest.mark.parametrize(
    ("scene", "mode"), [(blank(3), None), (close_up(3), "broadcast"), (court(3), None), (rally(0.5), None)]
)
def test_a_video_without_play_has_a_poster_and_no_segments(tmp_path, scene, mode):
    write(tmp_path / "clip.mp4", [scene])
    analysis = reelrank.analyse(tmp_path / "clip.mp4", mode=mode)
    assert (analysis.segments, analysis.features.shape) == ((), (0, 7))
    assert picture(analysis.poster).shape == (360, 640, 3)


def test_a_trimmed_clip_whose_only_keyframe_is_hidden_is_analysed(tmp_path):
    options = {"x264-params": "keyint=9999:scenecut=0"}
    path = write_clip(tmp_path / "trimmed.mp4", span_s=(-0.6, 3), options=options, sound=None)
    analysis = reelrank.analyse(path)
    assert analysis.duration_s == pytest.approx(3)
    assert analysis.poster


def test_an_unknown_mode_is_refused(short_sample):
    with pytest.raises(reelrank.BadInput, match="broadcast, fixed, general"):
        reelrank.analyse(short_sample.path, mode="tennis")


scenes = st.builds(
    lambda kind, seconds: kind(seconds),
    st.sampled_from([rally, lambda seconds: rally(seconds, CLAY), court, close_up, blank]),
    st.floats(0.6, 6),
)


@settings(max_examples=20)
@given(st.lists(scenes, min_size=1, max_size=5), st.sampled_from([None, "broadcast", "fixed", "general"]))
def test_segments_and_their_playback_are_in_order_and_apart(tmp_path_factory, script, mode):
    path = tmp_path_factory.mktemp("any") / "clip.mp4"
    write(path, script, size=(320, 180), rate_hz=10)
    analysis = reelrank.analyse(path, mode=mode)

    assert analysis.mode == (mode or analysis.mode)
    assert analysis.features.shape == (len(analysis.segments), 7)
    for segment in analysis.segments:
        shown = segment.playback
        assert 0 <= shown.start_s <= segment.start_s < segment.end_s <= shown.end_s <= analysis.duration_s
        assert segment.start_s - shown.start_s <= 3
        assert segment.thumbnail
    for first, second in pairwise(analysis.segments):
        assert first.playback.end_s <= second.start_s
        assert max(each.end_s for each in (first, *first.replays)) <= second.playback.start_s
