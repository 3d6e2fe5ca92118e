import itertools
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reelrank import BadInput, Span
from reelrank.moments import LONGEST_S, SIGNATURE_BYTES
from reelrank.reels.choosing import Material, choose
from reelrank.reels.lengths import parse_length
from tests.simulated import analysed_match


def rallies(lengths_s, scores):
    starts_s = 1000.0 * np.arange(len(scores))
    return Material(np.c_[starts_s, starts_s + lengths_s], np.array(scores, float))


def total_s(picks):
    return sum(pick.span.length_s for pick in picks)


def pieces(scores, looks):
    starts_s = 4.0 * np.arange(len(scores))
    kinds = np.random.default_rng(0).integers(1, 255, (max(looks) + 1, SIGNATURE_BYTES), np.uint8)
    return Material(np.c_[starts_s, starts_s + 4], np.array(scores), signatures=kinds[looks])


@settings(max_examples=300)
@given(
    st.lists(st.tuples(st.integers(20, 400), st.integers(10, 100)), min_size=1, max_size=9),
    st.integers(1, 150),
)
def test_no_other_set_is_better(rows, length_s):
    lengths_s, scores = (np.array(rows) / [10, 100]).T

    def merit(chosen):
        sum_s = lengths_s[chosen].sum()
        worth = (lengths_s[chosen] * 2 ** (10 * scores[chosen])).sum() / max(sum_s, length_s)
        return sum_s >= 0.95 * length_s - 1e-9, worth

    sets = (list(each) for k in range(len(rows)) for each in itertools.combinations(range(len(rows)), k + 1))
    allowed = [each for each in sets if lengths_s[each].sum() <= 1.05 * length_s + 1e-9]
    chosen = [pick.row for pick in choose(rallies(lengths_s, scores), length_s)]
    if allowed:
        fitting, worth = max(map(merit, allowed))
        assert chosen in allowed
        assert merit(chosen) == (fitting, pytest.approx(worth))
    else:
        assert chosen == [scores.argmax()]


def test_a_few_great_rallies_beat_many_short_ones():
    picks = choose(rallies([5] * 40 + [30, 29], [0.7] * 40 + [0.8, 0.9]), 60)
    assert [pick.row for pick in picks] == [40, 41]


@pytest.mark.parametrize("length_s", [20, 180, 3600, 36_000])
def test_a_whole_library_gives_its_best_at_the_right_length(length_s):
    rng = np.random.default_rng(1)
    material = rallies(rng.uniform(5, 40, 100_000), rng.uniform(0.1, 1, 100_000))
    picks = choose(material, length_s)
    assert total_s(picks) == pytest.approx(length_s, rel=0.05)
    assert min(pick.score for pick in picks) >= np.sort(material.scores)[-len(picks) - 30]


def test_the_only_clip_that_makes_the_length_is_found_however_low():
    picks = choose(rallies([10] * 5000 + [5], [0.9] * 5000 + [0.1]), 25)
    assert [pick.row for pick in picks] == [0, 1, 5000]


@given(
    st.lists(
        st.tuples(st.integers(0, 2), st.floats(0, 99), st.floats(0, 30), st.floats(0.1, 1)), max_size=25
    ),
    st.none() | st.floats(1, 200),
    st.sets(st.integers(0, 24)),
)
def test_no_second_is_shown_twice_and_no_filtered_row_at_all(rows, length_s, filtered):
    videos, starts_s, lengths_s, scores = np.array(sorted(rows)).reshape(-1, 4).T
    scores[[row for row in filtered if row < len(rows)]] = np.nan
    picks = choose(Material(np.c_[starts_s, starts_s + lengths_s], scores, videos.astype(int)), length_s)
    assert not filtered & {pick.row for pick in picks}
    for pick in picks:
        assert starts_s[pick.row] <= pick.span.start_s < pick.span.end_s <= (starts_s + lengths_s)[pick.row]
    for one, other in itertools.pairwise(picks):
        assert (one.video, one.span.end_s) <= (other.video, other.span.start_s)


def test_neighbours_share_the_pause_and_no_clip_shows_a_replay():
    spans_s = np.array([[0, 12], [10, 25], [28, 40], [0, 9]])
    replays_s = np.array([[np.nan, np.nan], [22, 30], [50, 55], [np.nan, np.nan]])
    picks = choose(Material(spans_s, np.full(4, 0.5), np.array([0, 0, 0, 1]), replays_s), None)
    assert [pick.span for pick in picks] == [Span(0, 11), Span(11, 22), Span(30, 40), Span(0, 9)]


def test_a_countdown_of_several_matches_ends_on_the_best():
    scores = [np.array([0.5, 0.9, 0.2]), np.array([0.3, 0.7])]
    material = Material.of([analysed_match(0, 3), analysed_match(1, 2)], scores)
    assert [(pick.video, pick.row) for pick in choose(material, 45)] == [(0, 0), (0, 1), (1, 4)]
    assert [pick.score for pick in choose(material, 45, "countdown")] == [0.5, 0.7, 0.9]


def test_general_video_goes_by_moments_that_do_not_look_alike():
    scores = [0.9, 0.95, 0.1, 0.94, 0.1, 0.6, 0.1, 0.1]
    picks = choose(pieces(scores, [0, 1, 2, 1, 2, 3, 2, 2]), 12)
    assert [pick.span for pick in picks] == [Span(0, 8), Span(20, 24)]
    long = choose(pieces([0.9] * 30, list(range(30))), 48)
    assert [pick.span.length_s for pick in long] == [LONGEST_S] * 3


@given(st.lists(st.floats(0.1, 1), min_size=30, max_size=30), st.floats(2, 60))
def test_moments_are_shortened_where_whole_ones_miss_the_length(scores, length_s):
    picks = choose(pieces(scores, list(range(30))), length_s)
    assert total_s(picks) == pytest.approx(length_s, rel=0.0501)
    assert all(pick.span.start_s < 4 * pick.row + 2 < pick.span.end_s for pick in picks)
    assert all(one.span.end_s <= other.span.start_s for one, other in itertools.pairwise(picks))


def test_all_of_general_video_is_cut_only_where_something_is_left_out():
    picks = choose(pieces([0.2, 0.5, np.nan, 0.3, 0.1], [0] * 5), None)
    assert [(pick.row, pick.span) for pick in picks] == [(1, Span(0, 8)), (3, Span(12, 20))]


@pytest.mark.parametrize(
    ("length_s", "order"), [(0, "match"), (np.nan, "match"), (np.inf, "match"), (9, "up")]
)
def test_a_bad_length_or_order_is_refused(length_s, order):
    with pytest.raises(BadInput):
        choose(rallies([5], [0.5]), length_s, order)


def test_rows_out_of_order_are_refused():
    with pytest.raises(BadInput, match="order of play"):
        Material(np.array([[9, 12], [0, 5]]), np.array([0.5, 0.5]))


def test_lengths_are_read_as_people_type_them():
    typed = {"3m": 180, "90s": 90, "90": 90, "2:30": 150, "1m30": 90, "1M 30S": 90, "1.5 minutes": 90}
    typed |= {"1h15": 4500, "1h15s": 3615, "1:02:03": 3723, "90:00": 5400, " 5 min ": 300}
    assert {text: parse_length(text) for text in typed} == typed


@pytest.mark.parametrize("text", ["", "0", "-3m", "m", "3x", "2:75", "1:75:00", "2:3", "nan", "1e9", "30s1m"])
def test_what_is_no_length_is_refused(text):
    with pytest.raises(BadInput, match="not a length"):
        parse_length(text)


def test_choosing_and_listing_load_nothing_heavy():
    code = "import sys, reelrank.reels.choosing, reelrank.reels.exports.formats; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded
    assert not {"torch", "librosa", "cv2", "av", "sklearn", "scipy", "opentimelineio"} & set(loaded)
