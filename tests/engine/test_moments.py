from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from reelrank.moments import LONGEST_S, SIGNATURE_BYTES, Moment, alike, signatures_of, top_moments

LOOKS = np.random.default_rng(0).integers(1, 256, (40, SIGNATURE_BYTES), np.uint8)


def top(scores, looks=None, count=20, **options):
    spans_s = 4.0 * np.arange(len(scores))[:, np.newaxis] + [0, 4]
    looks = LOOKS[: len(scores)] if looks is None else looks
    return top_moments(spans_s, np.array(scores, float), looks, count, **options)


def test_high_neighbours_merge_under_their_best():
    assert top([0.2, 0.75, 0.95, 0.8, 0.3, 0.9], count=2) == [
        Moment(2, range(1, 4), 4, 16),
        Moment(5, range(5, 6), 20, 24),
    ]


def test_nothing_merges_across_a_row_that_is_left_out_a_gap_or_a_new_video():
    assert [m.rows for m in top([0.9, np.nan, 0.8])] == [range(1), range(2, 3)]
    assert len(top([0.9, 0.8], joins=np.array([False, False]))) == 2
    assert len(top_moments(np.array([[0.0, 4], [5, 9]]), np.array([0.9, 0.8]), LOOKS[:2], 5)) == 2


def test_a_near_duplicate_gives_its_place_to_the_next_best():
    looks = LOOKS[[0, 1, 0, 2, 3]]
    looks[2] ^= 2
    assert [moment.best for moment in top([0.9, 0.1, 0.85, 0.1, 0.5], looks, count=2)] == [0, 4]


def test_rows_without_a_signature_are_never_duplicates():
    assert [moment.best for moment in top([0.9, 0.1, 0.8], signatures_of([b""] * 3))] == [0, 2, 1]
    assert top([], signatures_of([])) == top([0.9], count=0) == []


rows = st.lists(st.tuples(st.floats(0.1, 1) | st.just(-np.inf), st.integers(0, 12)), min_size=1, max_size=40)


@given(rows, st.integers(1, 10))
def test_moments_are_in_order_apart_short_and_unlike(drawn, count):
    scores, looks = [score for score, _ in drawn], LOOKS[[look for _, look in drawn]]
    moments, everything = top(scores, looks, count), top(scores, looks, 50)
    assert moments == everything[:count]
    for moment in everything:
        assert np.isfinite([scores[row] for row in moment.rows]).all()
        assert scores[moment.best] == max(scores[row] for row in moment.rows)
        assert moment.end_s - moment.start_s == 4 * len(moment.rows) <= LONGEST_S
    for better, worse in combinations(everything, 2):
        assert scores[better.best] >= scores[worse.best]
        assert not set(better.rows) & set(worse.rows)
        assert not alike(looks[worse.best], looks[better.rows]).any()
    shown = looks[[row for moment in everything for row in moment.rows]]
    assert all(alike(look, shown).any() for look in looks[np.isfinite(scores)])
