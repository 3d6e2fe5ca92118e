from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelrank import BadInput, Ranker, Taste
from reelrank.models.ranker import Assessment
from reelrank.records import EXTRAS
from tests.simulated import analysed_match, match

methods = pytest.mark.parametrize("method", ["bayes", "subspace"])


def scored(*subspaces):
    """A video whose submodel scores are given outright."""
    return Assessment(np.zeros((len(subspaces), 10)), np.array(subspaces))


@methods
def test_a_new_taste_ranks_as_the_ranker_does(method):
    features, _ = match(0)
    taste = Taste(Ranker(), method)
    assert taste.score(features) == pytest.approx(Ranker().score(features))
    assert list(taste.weights.values()) == pytest.approx([1 / 3] * 3)


def test_algorithm_1_gives_each_subspace_its_share_of_p_q_and_r():
    video = scored([0.9, 0.8, 0.6], [0.7, 0.5, 0.95], [0.9, 0.69, 0.6], [0.9, 0.9, 0.9], [0.2, 0.2, 0.2])
    taste = Taste(Ranker(), "subspace")
    result = taste.update(video, {0: True, 1: True, 2: True, 3: False})
    assert taste.weights == pytest.approx({"visual": 3 / 5, "audio": 1 / 5, "temporal": 1 / 5})
    assert taste.score(video) == pytest.approx(video.subspaces @ [0.6, 0.2, 0.2])
    assert result.ra == 3 / 4  # only four passed conf


def test_algorithm_1_keeps_its_weights_when_no_submodel_passes():
    video = scored([0.9, 0.2, 0.2], [0.3, 0.3, 0.3])
    taste = Taste(Ranker(), "subspace")
    assert taste.update(video, {0: True}).ra is None
    taste.update(video, {1: True})
    assert taste.weights == {"visual": 1, "audio": 0, "temporal": 0}


def test_a_taste_for_sound_alone_still_ranks_a_mute_match():
    taste = Taste(Ranker(), "subspace")
    taste.update(scored([0.2, 0.9, 0.2]), {0: True})
    assert taste.score(scored([0.8, np.nan, 0.6], [0.2, np.nan, 0.4])) == pytest.approx([0.7, 0.3])


def test_feedback_has_converged_when_ra_moves_by_no_more_than_thres():
    video, taste = scored(*[[0.9] * 3] * 30), Taste(Ranker(), "subspace")
    rounds = [taste.update(video, dict.fromkeys(range(liked), True)) for liked in (15, 18, 19)]
    assert [(each.ra, each.converged) for each in rounds] == [(0.75, False), (0.9, False), (0.95, True)]


@pytest.mark.parametrize("marks_dislikes", [True, False])
def test_bayes_carries_a_like_and_a_dislike_to_an_unseen_match(marks_dislikes):
    def viewed(seed):
        features, latent = match(seed)
        liking = latent[:, 4] - latent[:, 2]
        return features, liking > np.quantile(liking, 0.75)

    def top(taste, features):
        return np.argsort(-taste.score(features))[:20]

    before, after = [], []
    for viewer in range(10):
        taste, (unseen, enjoyed) = Taste(Ranker()), viewed(100 + viewer)
        before.append(enjoyed[top(taste, unseen)].mean())
        for seed in (2 * viewer, 2 * viewer + 1):
            features, liked = viewed(seed)
            rows = top(taste, features)
            taste.update(features, {r: liked[r] for r in rows if liked[r] or marks_dislikes}, played=rows)
        after.append(enjoyed[top(taste, unseen)].mean())
        assert taste.weights["temporal"] > taste.weights["audio"]
    assert np.mean(before) < 0.5
    assert np.mean(after) > 0.9


a_match = cache(analysed_match)


def precision_after_two_rounds(liking, given, viewers=20):
    """On an unseen match, for viewers who enjoy a quarter of the rallies and slip one click in twenty."""
    precisions = []
    for viewer in range(viewers):
        rng, taste = np.random.default_rng(viewer), Taste(Ranker())
        for seed in range(3 * viewer, 3 * viewer + 3):
            analysis = a_match(seed)
            drawn = liking(analysis, viewer)
            drawn = drawn / drawn.std() + 0.3 * rng.normal(size=len(drawn))
            enjoyed = drawn > np.quantile(drawn, 0.75)
            video = taste.ranker.assess(given(analysis))
            top = np.argsort(-taste.score(video))[:20]
            taste.update(video, {row: enjoyed[row] ^ (rng.random() < 0.05) for row in top})
        precisions.append(enjoyed[top].mean())
    return np.mean(precisions)


def with_and_without_extras(liking):
    both = [precision_after_two_rounds(liking, given) for given in (lambda a: a, lambda a: a.features)]
    print("precision at 20: {:.2f} with the extras, {:.2f} without".format(*both))
    return both


@pytest.mark.parametrize("extra", EXTRAS)
def test_bayes_learns_a_liking_for_an_extra_feature(extra):
    column = EXTRAS.index(extra)
    with_extras, without = with_and_without_extras(lambda video, _: np.log1p(video.extras[:, column]))
    assert with_extras > max(0.88, without + 0.1)


def test_the_extras_cost_a_viewer_who_does_not_care_next_to_nothing():
    with_extras, without = with_and_without_extras(lambda video, n: np.log(video.features[:, n % 7]))
    assert with_extras > without - 0.02


def test_neither_the_submodels_nor_algorithm_1_see_the_extras():
    analysis, marks = analysed_match(0, 40), dict.fromkeys(range(10), True)
    truth = np.interp(analysis.extras[:, 0], (2, 12), (0.1, 1))
    scores = []
    for video in (analysis, analysis.features):
        taste = Taste(Ranker.fit([(video, truth)]), "subspace")
        taste.update(video, marks)
        scores.append(taste.score(video))
    assert scores[0] == pytest.approx(scores[1])


def test_a_missing_extra_is_neutral_and_a_mark_holds_with_the_extras_or_without():
    analysis, taste = analysed_match(0, 40), Taste(Ranker())
    worst = int(taste.score(analysis).argmin())
    taste.update(analysis, {worst: True} | dict.fromkeys(np.argsort(-analysis.extras[:, 0])[:8], True))
    bare = [replace(each, strokes_s=(), swing_rate=np.nan, replays=()) for each in analysis.segments]
    assert taste.score(replace(analysis, segments=bare)) == pytest.approx(taste.score(analysis.features))
    assert taste.score(analysis.features)[worst] > 0.7


def test_under_bayes_a_new_mark_replaces_the_old_and_none_takes_it_back():
    features, _ = match(0)
    changed, direct = Taste(Ranker()), Taste(Ranker())
    changed.update(features, {3: True, 5: True})
    changed.update(features, {3: False, 5: None})
    direct.update(features, {3: False})
    assert changed.score(features) == pytest.approx(direct.score(features))
    assert changed.score(features)[3] < Ranker().score(features)[3]


@given(st.integers(0, 99))
def test_under_bayes_marks_are_obeyed_and_the_list_does_not_collapse(seed):
    features, taste = match(seed, 24)[0], Taste(Ranker())
    order = np.argsort(-taste.score(features))
    liked, disliked = order[16:20], order[:3]
    taste.update(features, dict.fromkeys(liked, True) | dict.fromkeys(disliked, False))
    assert taste.score(features)[liked].min() > 0.7
    assert taste.score(features)[disliked].max() < 0.4
    unseen, _ = match(100 + seed)
    assert (taste.score(unseen) >= 0.7).sum() >= 20


def test_rounds_on_different_videos_do_not_converge():
    taste = Taste(Ranker())
    rounds = [taste.update(match(seed)[0], {}) for seed in (0, 1, 0)]
    assert [each.converged for each in rounds] == [False, False, True]


@methods
def test_a_copy_learns_apart_from_its_original(method):
    features, _ = match(0)
    original, untouched = Taste(Ranker(), method), Taste(Ranker(), method)
    original.copy().update(features, dict.fromkeys(range(20), True))
    for taste in (original, untouched):
        taste.update(features, {40: False})
    assert (original.weights, original.rounds) == (untouched.weights, untouched.rounds)


@methods
@given(st.lists(st.dictionaries(st.integers(0, 29), st.sampled_from([True, False, None])), max_size=4))
def test_any_marks_leave_scores_on_the_scale_and_weights_that_sum_to_one(method, rounds):
    taste = Taste(Ranker(), method)
    for seed, marks in enumerate(rounds):
        taste.update(match(seed, 30)[0], marks)
    scores = taste.score(match(9, 30)[0])
    assert ((scores >= 0.1) & (scores <= 1)).all()
    assert min(taste.weights.values()) >= 0
    assert sum(taste.weights.values()) == pytest.approx(1)


@pytest.mark.parametrize("marks", [{5: True}, {-1: True}, {"0": True}, {0: True, 1: "yes"}, [1, 2]])
def test_a_bad_round_is_refused_whole(marks):
    taste = Taste(Ranker())
    with pytest.raises(BadInput):
        taste.update(match(0, 5)[0], marks)
    assert taste.rounds == []


@pytest.mark.parametrize("options", [{"method": "magic"}, {"conf": 70}, {"m": 0}, {"m": 2.5}])
def test_bad_settings_are_refused(options):
    with pytest.raises(BadInput):
        Taste(Ranker(), **options)
