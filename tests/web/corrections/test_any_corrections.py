"""What holds after any run of corrections."""

from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from library.corrections.spans import corrected
from library.rows import row_at
from reelrank.given_spans import SHORTEST_S

DURATION_S = 400
FOUND = [(30.0 * row + 5, 30.0 * row + 9 + 2 * row) for row in range(8)]

steps = st.lists(
    st.tuples(
        st.sampled_from(["start", "end", "split", "merge", "add"]), st.integers(0, 99), st.floats(0.02, 0.98)
    ),
    max_size=12,
)


@pytest.fixture(autouse=True)
def _database():
    """None is needed."""


class Change(NamedTuple):
    start_s: float
    end_s: float
    spans_s: list


def worked(steps):
    """As a user would, on what they see. Yields the changes so far, and the rallies before and after."""
    rallies, changes = list(FOUND), []
    for kind, row, share in steps:
        row %= len(rallies)
        (start_s, end_s), taken = rallies[row], 1
        last_s = rallies[row - 1][1] if row else 0
        next_s = rallies[row + 1][0] if rallies[row + 1 :] else DURATION_S
        if kind == "start":
            new = [(round(last_s + share * (end_s - last_s), 3), end_s)]
        elif kind == "end":
            new = [(start_s, round(start_s + share * (next_s - start_s), 3))]
        elif kind == "split":
            new = [(start_s, at_s := round(start_s + share * (end_s - start_s), 3)), (at_s, end_s)]
        elif kind == "merge":
            new, taken = [(start_s, rallies[row : row + 2][-1][1])], 2
        else:
            new, taken = [(round(last_s + share * (start_s - last_s), 3), start_s)], 0
        if all(round(b - a, 3) >= SHORTEST_S for a, b in new):
            edges_s = np.ravel(rallies[row : row + taken] + new)
            changes.append(Change(edges_s.min(), edges_s.max(), new))
            before, rallies = rallies, rallies[:row] + new + rallies[row + taken :]
            yield list(changes), before, rallies


def row_of(span, rallies, changes):
    return row_at(np.array(rallies), range(len(rallies)), changes, *span)


@given(steps)
def test_the_rallies_are_those_that_the_user_drew(steps):
    for changes, _, meant in worked(steps):
        assert corrected(FOUND, changes, DURATION_S) == meant


@given(steps)
def test_no_correction_and_no_undoing_of_one_loses_an_entry(steps):
    for changes, before, after in worked(steps):
        for span in before:
            row = row_of(span, after, changes)
            assert min(after[row][1], span[1]) > max(after[row][0], span[0])
            assert span not in after or after[row] == span
            assert before[row_of(span, before, changes)] == span
        assert None not in [row_of(span, after, changes) for span in FOUND]
        # What is entered on a corrected rally stays in use when the correction is undone.
        for span in after:
            if any(start_s < span[1] and span[0] < end_s for start_s, end_s in before):
                assert row_of(span, before, changes) is not None


@given(
    steps, st.lists(st.floats(-0.9, 0.9), min_size=16, max_size=16), st.sets(st.integers(0, 7)), st.booleans()
)
def test_corrections_outlast_an_analysis_that_differs(steps, moves_s, missed, one_more):
    moved = (np.array(FOUND) + np.reshape(moves_s, (8, 2))).round(3).tolist()
    again = [tuple(span) for row, span in enumerate(moved) if row not in missed] + one_more * [(380.0, 390.0)]
    for changes, _, meant in worked(steps):
        rallies = corrected(again, changes, DURATION_S)
        drawn = {span for each in changes for span in each.spans_s}
        assert drawn & set(meant) <= set(rallies)
        assert (np.diff(np.ravel(rallies)) >= 0).all()
        assert all(round(end_s - start_s, 3) >= SHORTEST_S for start_s, end_s in rallies)
        assert sum(start_s < 380 for start_s, _ in rallies) <= len(meant)


def test_a_rally_that_a_new_analysis_joins_to_a_corrected_one_stays():
    assert corrected([(5, 45)], [Change(5, 30, [(6, 20)])], DURATION_S) == [(6, 20), (30, 45)]


def test_an_entry_stays_off_a_neighbour_that_only_reached_into_its_rally():
    pushed = [Change(5, 45, [(5, 38), (38, 45)])]
    assert row_at(np.array(pushed[0].spans_s), [0], pushed, 35, 45) == 1  # which is deleted
    added_and_undone = [Change(20, 26, []), Change(5, 21, [(5, 21)])]
    assert row_at(np.array([(5, 21)]), [0], added_and_undone, 20, 26) is None


def test_an_entry_that_no_correction_touched_still_needs_half():
    assert row_at(np.array([[5.0, 8.0]]), [0], [(50, 60, [])], 5, 15) is None
