"""The feedback benchmark's trials, on fewer viewers."""

import numpy as np
import pytest

from benchmarks import trials
from benchmarks.trials import crowd, learning, three_kinds
from benchmarks.viewers import CALIBRATION, RALLIES, Viewer, panel_ranker, top
from reelrank import Ranker, Taste
from tests.simulated import match

SEED = 1


def test_two_rounds_carry_to_an_unseen_match_even_from_likes_alone():
    both_ways, likes_only = (
        np.array(
            [learning(crowd(kind, 21, SEED, marks_dislikes=marks), "bayes", 2)[2] for kind in CALIBRATION]
        )
        for marks in (True, False)
    )
    assert both_ways.mean() >= 0.95
    assert both_ways.min() >= 0.92
    assert likes_only.mean() >= both_ways.mean() - 0.03


@pytest.mark.parametrize("traits", [{}, {"marks_dislikes": False, "diligence": 0.4}], ids=str)
def test_a_viewer_who_agrees_with_the_panel_loses_next_to_nothing(traits):
    path = learning(crowd("agrees with the panel", 21, SEED, **traits), "bayes", 3)
    assert path[0] - path.min() < 0.02


def test_random_clicks_hardly_move_the_list():
    path = learning(crowd("agrees with the panel", 21, SEED, slips=0.5), "bayes", 2)
    assert path[0] - path.min() < 0.05


def test_marks_on_whole_stretches_of_a_video_count_for_less_than_the_same_marks_apart():
    scattered, agreements = match(0, 20)[0], []
    for features in (scattered, scattered[np.argsort(scattered[:, 2])]):
        taste = Taste(Ranker())
        taste.mark(features, dict(enumerate(features[:, 2] < np.median(features[:, 2]))))
        agreements.append(taste.agreement)
    assert agreements[0] < 0 < 0.7 < agreements[1]


def test_a_viewer_who_marks_few_of_their_likes_is_still_found_to_be_keen():
    viewer, taste = Viewer("one feature", 2, SEED, marks_dislikes=False, diligence=0.4), Taste(panel_ranker())
    for turn in (1, 2, 3):
        rows = list(range(RALLIES))
        taste.update(viewer.video(taste.ranker, turn), viewer.marks(turn, rows), played=rows)
    assert taste.likings[2].mean > 4


@pytest.mark.parametrize("kind", ["many strokes", "fast swinging", "replayed rallies"])
def test_a_liking_for_an_extra_is_learned(kind):
    given, withheld = (
        learning(crowd(kind, 20, SEED, with_extras=each), "bayes", 2)[2] for each in (True, False)
    )
    assert given > max(0.88, withheld + 0.1)


def test_the_extras_cost_a_viewer_who_does_not_care_next_to_nothing():
    given, withheld = (
        learning(crowd("one feature", 21, SEED, with_extras=each), "bayes", 2)[2] for each in (True, False)
    )
    assert given > withheld - 0.02


@pytest.mark.parametrize(
    ("kind", "least_gain"), [("one feature", -0.02), ("the scene", 0.1), ("some of every look", 0.2)]
)
def test_the_picture_serves_those_who_go_by_it_and_costs_others_next_to_nothing(kind, least_gain):
    given, withheld = (
        learning(crowd(kind, 21, SEED, with_scene=each, with_looks=each), "bayes", 2)[2]
        for each in (True, False)
    )
    assert given - withheld > least_gain


@pytest.mark.parametrize(("kind", "count"), [("middling lengths", 84), ("the panel's opposite", 10)])
def test_a_taste_that_more_of_everything_misses_is_learned(kind, count):
    path = learning(crowd(kind, count, SEED), "bayes", 2)
    assert path[0] < 0.4
    assert path[2] > 0.8


def test_a_change_of_mind_is_followed_though_most_marks_are_from_before():
    path = trials.relearning(crowd("one feature", 10, SEED), "bayes", 4, before=12)
    assert path[0] < 0.7
    assert path[2] > 0.9
    assert path[3:].min() > 0.9  # the old taste does not come back


def test_entering_all_the_dislikes_last_is_no_change_of_mind():
    precisions = []
    for viewer in crowd("one feature", 7, SEED):
        taste = Taste(panel_ranker())
        marks = viewer.marks(1, list(range(120)))
        taste.mark(viewer.video(taste.ranker, 1), dict(sorted(marks.items(), key=lambda each: not each[1])))
        precisions.append(viewer.precision(taste))
    assert np.mean(precisions) > 0.95


@pytest.mark.parametrize("number", range(5))
def test_a_few_marks_against_the_panel_do_not_overturn_the_list_and_a_round_of_them_shows(number):
    viewer, taste = Viewer("one feature", number, SEED), Taste(panel_ranker())
    video, unseen = (viewer.video(taste.ranker, turn) for turn in (1, 0))
    best, before = top(taste.score(video)), taste.score(unseen)
    taste.mark(video, dict.fromkeys(best[:3], False))
    assert len({*top(before)} & {*top(taste.score(unseen))}) >= 14
    taste.mark(video, dict.fromkeys(best, False))
    assert taste.agreement < 0
    assert taste.agreement == pytest.approx(np.corrcoef(before, taste.score(unseen))[0, 1], abs=0.15)


def test_the_weights_follow_the_subspace_that_a_viewer_cares_for():
    for viewer in crowd("one subspace", 6, SEED, with_scene=False):
        taste = Taste(panel_ranker())
        for turn in (1, 2, 3):
            viewer.give_round(taste, turn)
        assert [*taste.weights.values()][viewer.number % 3] > 0.5


def test_the_most_telling_rallies_teach_more_than_the_top_or_a_random_choice():
    viewers = three_kinds(42, SEED)
    telling, *others = (
        trials.after_a_taste_test(viewers, choice).mean()
        for choice in ("the most telling", "the top of the list", "a random choice")
    )
    assert telling > max(others)


def test_likings_start_unsure_and_their_intervals_hold_the_truth():
    assert {each.verdict for each in Taste(panel_ranker()).likings} == {"unsure"}
    held, right = trials.honesty(three_kinds(10, SEED), rounds=2)
    assert 0.82 < held < 0.98
    assert right > 0.95
