import math
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reelrank
from reelrank.given_spans import MOST_SPANS, BadSpan, checked_spans
from reelrank.media.probe import probe
from reelrank.records import FEATURES, Span
from reelrank.remeasure import Groundwork, Remeasurer
from reelrank.segments.looks import can_skim
from tests.engine.drawn import CLAY, blank, close_up, court, rally, write

AMMV, HD = FEATURES.index("ammv"), FEATURES.index("hd")


def pairs(spans):
    return [(span.start_s, span.end_s) for span in spans]


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """Cuts at 4, 6, 10 and 12 s, and the end at 14."""
    path = tmp_path_factory.mktemp("given") / "clip.mp4"
    write(path, [rally(4), close_up(2), rally(4, CLAY), blank(2), court(2)], size=(320, 180), rate_hz=10)
    return path


@pytest.fixture(scope="module")
def found(short_sample):
    return reelrank.analyse(short_sample.path)


def test_the_detected_spans_give_the_detected_features(short_sample, found):
    again = reelrank.analyse(short_sample.path, spans=found.segments[::-1])
    assert again.features == pytest.approx(found.features, rel=0.02)
    assert again.extras == pytest.approx(found.extras, rel=0.02)
    for ours, theirs in zip(again.segments, found.segments, strict=True):
        assert np.array(pairs([ours, ours.playback, *ours.replays])) == pytest.approx(
            np.array(pairs([theirs, theirs.playback, *theirs.replays])), abs=0.002
        )
        assert ours.thumbnail == theirs.thumbnail


def test_a_rally_measured_alone_is_on_the_scale_of_the_whole_analysis(short_sample, found):
    remeasurer = Remeasurer(probe(short_sample.path), Groundwork.of(found))
    row = int(found.features[:-1, FEATURES.index("cd")].argmax())
    rally, until_s = found.segments[row], found.segments[row + 1].start_s

    segment, features = remeasurer.measure(rally, until_s)
    assert np.array_equal(features[2:], found.features[row, 2:])
    assert features[:2] == pytest.approx(found.features[row, :2], rel=0.1)
    assert (segment.playback.end_s, segment.replays) == (rally.playback.end_s, rally.replays)
    assert len(segment.strokes_s) == pytest.approx(len(rally.strokes_s), abs=1)

    # The cheer answers the last shot, so the first part of a split has none.
    middle_s = (rally.start_s + rally.end_s) / 2
    _, first = remeasurer.measure(Span(rally.start_s, middle_s), middle_s)
    assert first[FEATURES.index("cd")] == 0 < features[FEATURES.index("cd")]


def test_spans_are_measured_where_the_first_look_saw_no_court(tmp_path):
    path = tmp_path / "clip.mp4"
    write(path, [rally(8), close_up(14)] * 3, size=(320, 180), rate_hz=5)
    assert can_skim(probe(path))
    analysis = reelrank.analyse(path, spans=Span(0, 66).split(2))
    assert analysis.mode == "broadcast"
    assert (analysis.features[:, AMMV] > 0).all()


def test_a_break_gives_way_to_a_span(tmp_path):
    path = tmp_path / "clip.mp4"
    write(path, [rally(125), close_up(4), rally(4)], size=(320, 180), rate_hz=5)
    (warm_up,) = reelrank.analyse(path, spans=[(122, 133)]).breaks
    assert (warm_up.kind, warm_up.end_s, warm_up.segments) == ("warm-up", 122, ())
    inside = reelrank.analyse(path, spans=[(50, 58)])
    assert (pairs(inside.segments), inside.breaks) == ([(50, 58)], ())


def test_a_span_that_runs_over_a_cut_keeps_the_motion_of_its_court(clip):
    exact, over = (
        reelrank.analyse(clip, mode="broadcast", spans=[span]).features[0] for span in [(0, 4), (0, 5.5)]
    )
    assert over[AMMV] == pytest.approx(exact[AMMV], rel=0.05)
    assert over[HD] == 5.5


edges = st.lists(st.integers(0, 28), min_size=2, max_size=8, unique=True).map(sorted)


@settings(max_examples=8)
@given(edges, st.integers(1, 2), st.sampled_from([None, "broadcast", "fixed", "general"]))
def test_any_spans_become_the_segments_in_any_mode(clip, halves, stride, mode):
    spans = [(start / 2, end / 2) for start, end in pairwise(halves)][::stride]
    analysis = reelrank.analyse(clip, mode=mode, spans=spans)
    assert pairs(analysis.segments) == spans
    assert np.isfinite(analysis.features[:, AMMV]).all()
    for segment in analysis.segments:
        assert segment.thumbnail
        assert 0 <= segment.playback.start_s <= segment.start_s < segment.end_s <= segment.playback.end_s


@pytest.mark.parametrize(
    ("spans", "cause", "row"),
    [
        ([(5, 9), (1, 6)], "from 5 to 9 s overlaps that from 1 to 6 s", 0),
        ([(1, 2), (1, 2)], "overlaps", 1),
        ([(1, 2), (6, 3)], "ends before it starts", 1),
        ([(-1, 3)], "starts before the video", 0),
        ([(10, 15.5)], "past the end of the video, at 0:14", 0),
        ([(14, 14.8)], "past the end", 0),
        ([(3, 3.1)], "too short", 0),
        ([(1, math.nan)], "not a number", 0),
        ([(1, 2), (1, 2, 3)], "Span 2 is not a start and an end", 1),
        (["12"], "not a start and an end", 0),
        ((1, 2), "not a start and an end", 0),
    ],
)
def test_a_bad_span_is_refused_with_its_cause_and_row(clip, spans, cause, row):
    with pytest.raises(BadSpan, match=cause) as refusal:
        reelrank.analyse(clip, spans=spans)
    assert refusal.value.row == row


@pytest.mark.parametrize(
    ("spans", "cause"), [([], "no spans"), (3, "list of"), ([(0, 1)] * (MOST_SPANS + 1), "at most 10,000")]
)
def test_no_spans_or_too_many_are_refused(clip, spans, cause):
    with pytest.raises(reelrank.BadInput, match=cause):
        reelrank.analyse(clip, spans=spans)


def test_an_end_that_was_rounded_up_is_cut_off():
    assert checked_spans(np.array([[10, 15]]), 14.2) == [Span(10, 14.2)]


def test_the_check_loads_no_decoder():
    code = "import sys, reelrank.given_spans; sys.exit(bool({'av', 'cv2', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
