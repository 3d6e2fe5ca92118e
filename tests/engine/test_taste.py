from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reelrank import BadInput, Catalogue, Feedback, Ranker, Taste
from reelrank.models.ranker import Assessment
from reelrank.records import SUBSPACES
from reelrank.taste.taste import METHODS
from tests.simulated import analysed_match, match

methods = pytest.mark.parametrize("method", METHODS)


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


def test_a_round_over_several_videos_is_one_round_of_algorithm_1():
    one, other = (
        scored([0.9, 0.8, 0.6], [0.9, 0.9, 0.9]),
        scored([0.9, np.nan, 0.8], [0.2, np.nan, 0.2], [0.8, np.nan, 0.8]),
    )
    taste = Taste(Ranker(), "subspace")
    parts = [Feedback(one, {0: True, 1: False}, shown=[0, 1]), Feedback(other, {0: True}, shown=[0, 2])]
    assert taste.end_round(parts).ra == 0.5
    assert taste.weights == pytest.approx({"visual": 0.5, "audio": 0.25, "temporal": 0.25})


def test_a_session_converges_on_its_own_rounds_whatever_their_videos():
    taste = Taste(Ranker())
    rounds = [
        taste.end_round([Feedback(match(seed)[0], {0: True}, shown=[0, 1])], session=session)
        for seed, session in enumerate(["library", "other", "library"])
    ]
    assert [each.converged for each in rounds] == [False, False, True]


def test_a_mark_moves_bayes_at_once_and_algorithm_1_only_when_the_round_ends():
    features, taste = match(0)[0], Taste(Ranker())
    marks = dict.fromkeys(np.argsort(-features[:, 2])[:10], True)
    taste.mark(features, marks)
    assert taste.weights["audio"] > 0.35
    taste.method = "subspace"
    assert taste.score(features) == pytest.approx(Ranker().score(features))
    assert taste.rounds == []
    taste.update(features, marks)
    assert taste.weights["audio"] > 0.35


def test_only_a_rally_that_was_played_is_a_dislike_and_a_weak_one():
    features, unseen = match(0)[0], match(1)[0]
    loudest = np.argsort(-features[:, 2])[:10].tolist()
    shown, played, disliked = (Taste(Ranker()) for _ in range(3))
    shown.update(features, {}, shown=loudest)
    played.update(features, {}, played=loudest)
    disliked.update(features, dict.fromkeys(loudest, False))
    assert shown.score(unseen) == pytest.approx(Ranker().score(unseen))
    assert (disliked.score(features) < played.score(features))[loudest].all()
    assert (played.score(features) < shown.score(features))[loudest].all()
    loud_crowd = [each.likings[2].mean for each in (disliked, played, shown)]
    assert loud_crowd[0] < loud_crowd[1] < loud_crowd[2]


VIDEOS = [Ranker().assess(analysed_match(seed, 30)) for seed in range(3)]
some_marks = st.dictionaries(st.integers(0, 29), st.sampled_from([True, False, None]))
some_weights = st.lists(st.integers(0, 100), min_size=3, max_size=3).filter(any)
logs = st.lists(
    st.tuples(st.sampled_from(["mark", "update"]), st.sampled_from(VIDEOS), some_marks)
    | st.tuples(
        st.just("set_weights"), some_weights.map(lambda each: dict(zip(SUBSPACES, each, strict=True)))
    ),
    max_size=6,
)


@settings(max_examples=30)
@given(logs, st.sampled_from(METHODS))
def test_a_taste_depends_on_its_log_alone_however_it_was_asked_copied_and_switched(log, method):
    live, replayed = Taste(Ranker()), Taste(Ranker(), method)
    for turn, (call, *arguments) in enumerate(log):
        live = live.copy()
        live.method = METHODS[turn % 2]
        for taste in (live, replayed):
            getattr(taste, call)(*arguments)
        live.score(VIDEOS[0])
    live.method = method
    assert (live.score(VIDEOS[1]) == replayed.score(VIDEOS[1])).all()
    assert (live.weights, live.likings) == (replayed.weights, replayed.likings)


@settings(max_examples=20)
@given(some_marks)
def test_marks_given_one_by_one_and_again_at_the_end_of_the_round_count_once(marks):
    eager, patient = Taste(Ranker()), Taste(Ranker())
    for row, mark in marks.items():
        eager.mark(VIDEOS[0], {row: mark})
    for taste in (eager, patient):
        taste.update(VIDEOS[0], marks)
    assert (eager.score(VIDEOS[1]) == patient.score(VIDEOS[1])).all()


@settings(max_examples=40)
@given(logs, some_weights)
def test_weights_read_back_as_they_were_set_and_leave_the_likings_alone(log, weights):
    taste = Taste(Ranker())
    for call, *arguments in log:
        getattr(taste, call)(*arguments)
    likings = taste.likings
    taste.set_weights(dict(zip(SUBSPACES, weights, strict=True)))
    assert taste.likings == likings
    for taste.method in METHODS:
        assert [*taste.weights.values()] == pytest.approx(np.divide(weights, sum(weights)), abs=1e-9)


@methods
def test_weights_set_by_hand_rank_the_list_and_later_marks_move_them_on(method):
    video, taste = Ranker().assess(match(0)[0]), Taste(Ranker(), method)
    taste.set_weights({"visual": 0, "audio": 5, "temporal": 0})
    assert np.corrcoef(taste.score(video), video.subspaces[:, 1])[0, 1] > 0.99
    order = np.argsort(video.subspaces[:, 1] - video.subspaces[:, 0])
    taste.update(video, dict.fromkeys(order[:15], True) | dict.fromkeys(order[-15:], False))
    assert taste.weights["visual"] > 0.5


@pytest.mark.parametrize("weights", [(0, 0, 0), (1, -1, 1), (1, np.nan, 1), (1, "much", 1), (1, 1)])
def test_bad_weights_are_refused(weights):
    with pytest.raises(BadInput, match="eight"):
        Taste(Ranker()).set_weights(dict(zip(SUBSPACES, weights, strict=False)))


def test_marks_on_a_catalogue_are_refused():
    with pytest.raises(BadInput, match="one video"):
        Taste(Ranker()).mark(Catalogue.of(VIDEOS), {0: True})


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
