from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import SVR
from threadpoolctl import threadpool_limits

from reelrank import BadInput, Ranker
from reelrank.models import held_out
from reelrank.models.folds import FOLDS, folds_of, splits_by_video
from reelrank.models.held_out import Rated, cross_validated
from reelrank.models.metrics import dif, pairwise_accuracy
from tests.simulated import TYPICAL, match

AMMV, DSR, ACE, APES, HD, CD, ESD = range(7)
SOUND = [ACE, APES, CD, ESD]


def rated(seed, rallies=40, noise=0.05, bias=0.0):
    """By a panel that loves length and motion, and dislikes noise."""
    features, latent = match(seed, rallies)
    truth = 0.55 + 0.1 * (latent[:, HD] + latent[:, AMMV] - latent[:, ACE]) + bias
    truth = np.clip(truth + np.random.default_rng([seed, 2]).normal(0, noise, rallies), 0.1, 1)
    return Rated(features, truth, truth[None])


def fit(videos):
    return Ranker.fit((each.video, each.truth) for each in videos)


def combined(tested):
    return np.concatenate([each.assessment.combined() for each in tested])


def truth_of(videos):
    return np.concatenate([each.truth for each in videos])


UNSEEN = rated(99, 300, noise=0)


@given(st.lists(st.integers(0, 30), min_size=1, max_size=9).filter(lambda counts: sum(counts) >= 8))
def test_folds_are_whole_videos_or_stretches_and_leave_enough_to_train_on(counts):
    videos = np.repeat(np.arange(len(counts)), counts)
    folds = folds_of(videos)
    sizes = np.bincount(folds)
    assert 2 <= len(sizes) <= FOLDS
    assert sizes.all()
    assert len(videos) - sizes.max() >= 4
    if splits_by_video(videos):
        assert len(set(zip(videos, folds, strict=True))) == len(set(videos))
    else:
        assert (np.diff(folds) >= 0).all()


@pytest.mark.parametrize(
    ("counts", "by_video"),
    [([50], False), ([90, 5, 5], False), ([6, 2], False), ([4, 4], True), ([1] * 8, True)],
)
def test_videos_are_held_out_whole_unless_one_has_nearly_all_labels(counts, by_video):
    assert splits_by_video(np.repeat(np.arange(len(counts)), counts)) == by_video


def test_the_single_model_is_as_accurate_as_an_exact_svr():
    videos = [rated(seed, 150, noise=0.1) for seed in range(4)]
    (tested,) = held_out.tested_on(videos, [UNSEEN])
    standard = np.vstack([Ranker().assess(each.video).standard[:, :7] for each in videos])
    exact = SVR(gamma=0.02, epsilon=0.04).fit(standard, truth_of(videos)).predict(tested.standard[:, :7])
    assert dif(tested.single, UNSEEN.truth) < 1.05 * dif(exact, UNSEEN.truth)


def test_the_search_finds_a_bend_where_the_panel_likes_middling_lengths():
    def middling(seed):
        features, latent = match(seed, 100)
        return Rated(features, 0.2 + 0.7 * np.exp(-2 * latent[:, HD] ** 2), np.empty((0, 100)))

    unseen = middling(9)
    assert pairwise_accuracy(fit(map(middling, range(3))).score(unseen.video), unseen.truth) > 0.8


def test_raters_who_are_harsher_on_one_video_do_little_harm():
    fair = [rated(seed, 12) for seed in range(6)]
    biased = [rated(seed, 12, bias=0.2 * (-1) ** seed) for seed in range(6)]
    assert dif(fit(biased).score(UNSEEN.video), fit(fair).score(UNSEEN.video)) < 0.03


def test_scoring_only_the_best_of_one_video_and_the_worst_of_another_teaches_the_difference():
    def only(video, rows):
        return replace(video, truth=np.where(rows(video.truth.argsort().argsort()), video.truth, np.nan))

    ranker = fit([only(rated(0, 60), lambda rank: rank >= 45), only(rated(1, 60), lambda rank: rank < 15)])
    assert pairwise_accuracy(ranker.score(UNSEEN.video), UNSEEN.truth) > 0.75


def test_a_model_does_not_grow_with_its_labels():
    few, many = (fit(rated(seed, rallies) for seed in range(3)) for rallies in (30, 900))
    assert len(many.to_bytes()) == len(few.to_bytes()) < 8000
    assert pairwise_accuracy(Ranker.from_bytes(many.to_bytes()).score(UNSEEN.video), UNSEEN.truth) > 0.8


def test_the_same_labels_give_the_same_bytes_on_any_number_of_threads():
    videos = [rated(seed, 200) for seed in range(2)]
    with threadpool_limits(1):
        first = fit(videos).to_bytes()
    assert fit(videos).to_bytes() == first


def test_a_feature_that_training_never_saw_moves_no_score():
    video = rated(0)
    video.video[:, DSR] = np.nan
    ranker, without = fit([video]), UNSEEN.video.copy()
    without[:, DSR] = np.nan
    assert ranker.score(UNSEEN.video) == pytest.approx(ranker.score(without))


def test_copies_of_one_clip_teach_nothing():
    with pytest.raises(BadInput, match="do not differ"):
        Ranker.fit(([2 * TYPICAL], [score]) for score in np.linspace(0.1, 1, 8))


def test_a_held_out_video_is_scored_without_its_labels():
    videos = [rated(seed, 20) for seed in range(3)]
    before = cross_validated(videos)
    after = cross_validated([replace(videos[0], truth=videos[0].truth[::-1] / 2 + 0.05), *videos[1:]])
    assert (after[0].subspaces == before[0].subspaces).all()
    assert (after[0].single == before[0].single).all()
    assert after[1].subspaces != pytest.approx(before[1].subspaces, abs=0.01)


def test_a_held_out_stretch_is_ordered_without_its_labels():
    video = rated(0, noise=0.15)
    changed = replace(video, truth=np.r_[video.truth[9::-1] / 2 + 0.05, video.truth[10:]])
    (before,), (after,) = cross_validated([video]), cross_validated([changed])
    assert (after.single[:10].argsort() == before.single[:10].argsort()).all()
    assert (after.subspaces[:10].argsort(axis=0) == before.subspaces[:10].argsort(axis=0)).all()


def test_with_nothing_to_learn_from_held_out_scores_do_not_follow_the_labels():
    truth = np.linspace(0.1, 1, 12)
    (tested,) = cross_validated([Rated(np.tile(TYPICAL, (12, 1)), truth, truth[None])])
    assert np.ptp(tested.single) == np.ptp(tested.subspaces) == 0


def test_a_match_whose_scores_only_drift_is_neither_flattered_nor_reversed():
    truth = np.linspace(0.2, 0.9, 120)
    tests = (cross_validated([Rated(match(seed, 120)[0], truth, truth[None])]) for seed in range(4))
    assert 0.4 < np.mean([pairwise_accuracy(combined(tested), truth) for tested in tests]) < 0.6


def test_single_rally_clips_are_tested_against_each_other():
    whole = rated(0, 60)
    clips = [Rated(whole.video[[at]], whole.truth[[at]], whole.raters[:, [at]]) for at in range(60)]
    assert pairwise_accuracy(combined(cross_validated(clips)), whole.truth) > 0.75


@settings(max_examples=8)
@given(
    st.lists(
        st.tuples(st.integers(0, 9), st.booleans(), st.sampled_from(["all", "some", "none", "alike"])),
        max_size=3,
    ),
    st.integers(0, 3),
)
def test_every_rally_of_an_awkward_library_gets_a_held_out_score(kinds, place):
    videos = []
    for seed, (rallies, mute, labels) in enumerate([*kinds[:place], (8, False, "all"), *kinds[place:]]):
        video = rated(seed, rallies)
        video.video[:, SOUND if mute else []] = np.nan
        unscored = {"some": slice(None, None, 2), "none": slice(None)}.get(labels, slice(0))
        video.truth[unscored] = np.nan
        videos.append(replace(video, truth=np.full(rallies, 0.5)) if labels == "alike" else video)
    for video, tested in zip(videos, cross_validated(videos), strict=True):
        assert tested.truth is video.truth
        assert np.isnan(tested.subspaces[:, 1]).all() == np.isnan(video.video[:, ACE]).all()
        for scores in (tested.prior, tested.single, tested.assessment.combined()):
            assert scores.shape == video.truth.shape
            assert ((scores >= 0.1) & (scores <= 1)).all()


def test_unlabelled_and_empty_videos_and_a_fold_of_equal_scores_are_tested_too():
    alike, unlabelled = (replace(rated(1, 8), truth=np.full(8, score)) for score in (0.5, np.nan))
    tested = cross_validated([rated(0, 8), alike, unlabelled, rated(2, 0)])
    assert tested[0].assessment.combined() == pytest.approx(0.5)
    assert [np.isfinite(each.single).sum() for each in tested] == [8, 8, 8, 0]


def test_a_test_with_no_labels_says_how_many_it_needs():
    with pytest.raises(BadInput, match="score 8 more"):
        cross_validated([])
