"""The scene as a fourth subspace, and the looks that a `bayes` taste sees."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reelrank import BadInput, Catalogue, Ranker, Taste
from reelrank.scene.components import Components
from tests.simulated import analysed_match

METHODS = ("bayes", "subspace")


def seen(seed, rallies=200):
    rng = np.random.default_rng([seed, 7])
    scene, looks = rng.uniform(0.1, 1, rallies), rng.normal(size=(rallies, 16))
    return replace(analysed_match(seed, rallies), scene=scene, looks=looks)


def top(taste, video):
    return np.argsort(-taste.score(video))[:20]


@pytest.mark.parametrize("method", METHODS)
def test_before_any_mark_the_scene_is_a_quarter_of_the_score(method):
    video, taste = seen(0), Taste(Ranker(), method, scene=True)
    expected = np.c_[Ranker().assess(video).subspaces, video.scene].mean(axis=1)
    assert taste.score(video) == pytest.approx(expected)
    assert taste.weights == pytest.approx(dict.fromkeys(["visual", "audio", "temporal", "scene"], 0.25))


def test_algorithm_1_has_four_counts():
    video, taste = seen(0), Taste(Ranker(), "subspace")
    counts = (np.c_[Ranker().assess(video).subspaces, video.scene][:30] >= 0.7).sum(axis=0)
    taste.update(video, dict.fromkeys(range(30), True))
    assert list(taste.weights.values()) == pytest.approx(counts / counts.sum())


def test_a_video_without_a_scene_is_neutral_beside_one_that_has_it():
    plain, pictured = Ranker().assess(analysed_match(1, 5)), Ranker().assess(seen(0, 5))
    scores = Taste(Ranker(), scene=True).score(Catalogue.of([plain, pictured]))
    assert scores == pytest.approx(np.r_[0.75 * plain.combined() + 0.25 * 0.55, pictured.combined()])


@pytest.mark.parametrize(
    ("likes", "words"),
    [
        (lambda video: video.scene > 0.75, "scene"),
        (lambda video: video.looks[:, :4].sum(axis=1) > 1.2, "looks like what you liked"),
    ],
    ids=["scene", "looks"],
)
def test_a_taste_for_what_only_the_picture_shows_carries_to_another_video(likes, words):
    taste, unseen = Taste(Ranker()), seen(9)
    before = likes(unseen)[top(taste, unseen)].mean()
    for video in map(seen, range(3)):
        taste.update(video, {row: bool(likes(video)[row]) for row in top(taste, video)})
    assert likes(unseen)[top(taste, unseen)].mean() >= max(0.8, before + 0.3)
    assert words in taste.reasons(unseen, top(taste, unseen))[0].words


def pooled_of(seed, change=1.0):
    """Six kinds of sight in one video, as a backbone might see them."""
    rng = np.random.default_rng(seed)
    kinds = rng.integers(6, size=200)
    return kinds, 1 + change * (rng.random((6, 64))[kinds] + rng.random((200, 64)))


def test_twenty_marks_in_one_video_bring_up_the_rest_of_a_kind_of_sight():
    found = []
    for seed in range(8):
        (kinds, pooled), taste, marked = pooled_of(seed), Taste(Ranker()), []
        video = replace(analysed_match(seed), looks=Components.fit([pooled]).of(pooled))
        for _ in range(20):
            marked.append(next(row for row in np.argsort(-taste.score(video)) if row not in marked))
            taste.mark(video, {marked[-1]: bool(kinds[marked[-1]] == 0)})
        unmarked = [row for row in np.argsort(-taste.score(video)) if row not in marked]
        found.append(np.mean(kinds[unmarked[:10]] == 0))
    assert np.mean(found) > 0.8


def test_looks_count_as_much_under_another_videos_components_but_not_in_a_still_video():
    components, spreads = Components.fit([pooled_of(0)[1]]), []
    for seed, change in ((0, 1), (1, 1), (1, 0.001)):
        video = replace(analysed_match(0), looks=components.of(pooled_of(seed, change)[1]))
        spreads.append(Ranker().assess(video).looks.std())
    assert spreads == pytest.approx([0.9, 0.9, 0], abs=0.1)


@given(st.integers(0, 99), st.integers(1, 30), st.sampled_from(METHODS))
def test_the_parts_add_up_to_the_score(seed, rallies, method):
    video, taste = seen(seed, rallies), Taste(Ranker(), method)
    taste.update(video, {row: row % 3 == 0 for row in range(rallies // 2)})
    reasons, scores = taste.reasons(video, range(rallies)), taste.score(video)
    assert ((scores >= 0.1) & (scores <= 1)).all()
    assert [each.base + sum(each.parts.values()) for each in reasons] == pytest.approx(scores)
    assert np.ptp([each.base for each in reasons]) < (1e-6 if method == "subspace" else 0.3)


@pytest.mark.parametrize("method", METHODS)
def test_the_scene_can_be_weighed_by_hand(method):
    video, taste = seen(0), Taste(Ranker(), method, scene=True)
    taste.set_weights({"visual": 0, "audio": 0, "temporal": 0, "scene": 1})
    assert np.corrcoef(taste.score(video), video.scene)[0, 1] > 0.95
    taste.set_weights({"visual": 1, "audio": 2, "temporal": 3})
    assert taste.weights["scene"] == pytest.approx(0.25)


@pytest.mark.parametrize(
    "change", [{"scene": np.zeros(5)}, {"scene": np.ones(4)}, {"looks": np.ones((5, 3))}]
)
def test_unusable_scenes_and_looks_are_refused(change):
    with pytest.raises(BadInput, match="must be"):
        Ranker().score(replace(seen(0, 5), **change))
