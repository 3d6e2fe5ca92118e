from itertools import permutations

import numpy as np
import pytest

from reelrank.models.agreement import against_the_rest, alpha
from reelrank.models.uncertainty import least_sure_first

_ = np.nan


def test_alpha_is_that_of_krippendorffs_worked_example():
    """From "Computing Krippendorff's Alpha-Reliability" (2011): four observers, twelve units."""
    table = [
        [1, 2, 3, 3, 2, 1, 4, 1, 2, _, _, _],
        [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, _, 3],
        [_, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, _],
        [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, _],
    ]
    assert alpha(np.array(table)) == pytest.approx(0.849, abs=5e-4)


@pytest.mark.parametrize("seed", range(10))
def test_alpha_equals_its_definition_over_pairs(seed):
    rng = np.random.default_rng(seed)
    table = np.where(rng.random((4, 15)) < 0.4, _, rng.integers(1, 11, (4, 15)) / 10)
    units = [unit for column in table.T if len(unit := column[np.isfinite(column)]) > 1]
    values = np.concatenate(units)
    observed = sum((a - b) ** 2 / (len(unit) - 1) for unit in units for a, b in permutations(unit, 2))
    expected = sum((a - b) ** 2 for a, b in permutations(values, 2)) / (len(values) - 1)
    assert alpha(table) == pytest.approx(1 - observed / expected)


@pytest.mark.parametrize("table", [[[0.1, 0.9]], [[0.1, _], [_, 0.9]], [[0.3, 0.3], [0.3, 0.3]], [[], []]])
def test_alpha_has_no_value_without_shared_scores_that_vary(table):
    assert np.isnan(alpha(np.array(table)))


def test_a_rater_is_compared_with_the_others_alone():
    rising = np.array([0.2, 0.4, 0.6, 0.8])
    table = np.c_[[rising + 0.1, rising, rising], [1.0, _, _]]
    generous = against_the_rest([table], 0)
    assert (generous.shared, generous.pairwise_accuracy, generous.rank_correlation) == (4, 1, 1)
    assert (generous.dif, generous.bias) == pytest.approx((0.1, 0.1))
    assert against_the_rest([np.array([rising[::-1], rising])], 0).rank_correlation == -1


def test_the_least_sure_are_unlike_what_is_scored_and_unlike_each_other():
    standard = np.zeros((4, 10))
    standard[1, 0], standard[2, 0], standard[3, 1] = 3, 2.9, 2.5
    assert least_sure_first(standard, standard[:0]) == [1, 3, 2, 0]
    assert least_sure_first(standard, standard[[1] * 20])[0] == 3
