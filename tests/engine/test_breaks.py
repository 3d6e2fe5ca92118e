from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reelrank
from benchmarks.footage import Tally, overlap
from reelrank.sample import make_sample
from tests.engine.drawn import BLUE, CLAY, blank, close_up, court, rally, write

SMALL = {"size": (320, 180), "rate_hz": 10}


def points(count, ground=BLUE, pause_s=10):
    return [scene for _ in range(count) for scene in (rally(5, ground), close_up(pause_s, ground))]


def no_point(scene):
    return *scene[:2], False


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("breaks") / "recording.mp4"
    truth = make_sample(path, rallies=8, breaks=True, warm_up_s=50)
    return truth, reelrank.analyse(path)


def test_only_the_points_of_the_match_are_ranked(recording):
    truth, analysis = recording
    assert Tally.of(analysis.segments, [rally.span for rally in truth.rallies]).f1 == 1
    assert len(analysis.features) == len(analysis.extras) == len(truth.rallies)


def test_hits_set_the_edges_of_the_points(recording):
    truth, analysis = recording
    for segment, true in zip(analysis.segments, truth.rallies, strict=True):
        assert (segment.start_s, segment.end_s) == pytest.approx(astuple(true.span), abs=0.5)


@pytest.mark.parametrize("kind", ["warm-up", "recap"])
def test_what_is_left_out_is_named_and_measured_for_restoring(recording, kind):
    truth, analysis = recording
    (true,), (found,) = (
        [span for span in breaks if span.kind == kind] for breaks in (truth.breaks, analysis.breaks)
    )
    assert overlap(true, found) > 0.8
    assert found.features[:, 4] == pytest.approx([segment.length_s for segment in found.segments])
    assert found.segments


def test_a_reaction_ends_where_the_adverts_begin(recording):
    truth, analysis = recording
    adverts = next(span for span in truth.breaks if span.kind == "interlude")
    before = [segment for segment in analysis.segments if segment.end_s < adverts.start_s][-1]
    assert before.playback.end_s < adverts.start_s + 1


def test_slow_motion_from_the_main_camera_is_attached_to_its_point(recording):
    truth, analysis = recording
    replayed = [(row, rally.replay) for row, rally in enumerate(truth.rallies) if rally.replay]
    assert replayed
    for row, replay in replayed:
        assert Tally.of(analysis.segments[row].replays, [replay]).f1 == 1
        assert analysis.extras[row, 2] == 1


def test_a_long_knock_up_is_left_out_even_without_sound(tmp_path):
    true = write(tmp_path / "clip.mp4", [no_point(rally(130)), close_up(6), *points(3)], **SMALL)
    analysis = reelrank.analyse(tmp_path / "clip.mp4")
    assert Tally.of(analysis.segments, true).f1 == 1
    assert [(span.kind, round(span.length_s, -1)) for span in analysis.breaks] == [("warm-up", 130)]


@pytest.mark.parametrize(
    "scenes",
    [
        [*[no_point(rally(24)), court(9)] * 3, *points(4, pause_s=14)],
        [*[no_point(rally(25, turns_hz=0.3)), close_up(18)] * 2, *points(10, pause_s=4)],
        [
            *[no_point(rally(20, turns_hz=0.3)), close_up(15)] * 2,
            *[no_point(rally(7, turns_hz=0.3)), close_up(30)],
            *points(10, pause_s=4),
        ],
    ],
    ids=["busy", "gentle", "trailing off"],
)
def test_a_knock_up_with_pauses_is_left_out(tmp_path, scenes):
    true = write(tmp_path / "clip.mp4", scenes, **SMALL)
    assert Tally.of(reelrank.analyse(tmp_path / "clip.mp4").segments, true).f1 == 1


@pytest.mark.parametrize("point", [rally(75), rally(48, turns_hz=0.35)], ids=["hard", "gentle"])
def test_a_very_long_point_is_kept(tmp_path, point):
    true = write(tmp_path / "clip.mp4", [*points(2), point, close_up(10), *points(3)], **SMALL)
    assert Tally.of(reelrank.analyse(tmp_path / "clip.mp4").segments, true).f1 == 1


def test_a_second_match_on_another_court_is_no_recap(tmp_path):
    true = write(tmp_path / "clip.mp4", [*points(6), *points(3, CLAY, pause_s=5)], **SMALL)
    analysis = reelrank.analyse(tmp_path / "clip.mp4")
    assert Tally.of(analysis.segments, true).f1 == 1
    assert analysis.breaks == ()


SCENES = st.builds(
    lambda draw, seconds: draw(seconds),
    st.sampled_from([rally, rally, lambda s: rally(s, CLAY), court, close_up, blank]),
    st.sampled_from([0.3, 1.5, 4, 7]),
)


@settings(max_examples=12)
@given(st.lists(SCENES, min_size=1, max_size=10), st.sampled_from([None, "broadcast", "fixed", "general"]))
def test_any_edit_gives_segments_in_order_with_a_short_lead_in(tmp_path_factory, scenes, mode):
    path = tmp_path_factory.mktemp("edit") / "clip.mp4"
    write(path, [close_up(1), *scenes], **SMALL)
    analysis = reelrank.analyse(path, mode=mode)
    edges_s = [0, *(e for s in analysis.segments for e in (s.start_s, s.end_s)), analysis.duration_s]
    assert (np.diff(edges_s) >= 0).all()
    for segment, floor_s, limit_s in zip(analysis.segments, edges_s[::2], edges_s[3::2], strict=False):
        assert max(floor_s, segment.start_s - 3) <= segment.playback.start_s <= segment.start_s
        assert segment.end_s <= segment.playback.end_s <= limit_s
        assert not any(overlap(segment, span) for span in analysis.breaks)
