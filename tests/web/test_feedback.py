import uuid

import numpy as np
import pytest

from feedback.models import Entry
from reelrank import Ranker, Taste
from tests.stocked import analyse, restart

EQUAL = pytest.approx([1 / 3] * 3)


def longest(video, count=5):
    return np.argsort(-video.analysis.measures.features[:, 4])[:count].tolist()


@pytest.mark.parametrize("method", ["bayes", "subspace"])
def test_a_round_ranks_as_the_python_library_does(owner, method):
    video, unseen = owner.stock(), owner.stock(seed=1)
    liked, taste = longest(video), Taste(Ranker(), method)
    disliked = [row for row in owner.standing(video)["listed"] if row not in liked][:3]
    owner.send("/profile/settings/", method=method)
    owner.submit(video, liked, disliked)

    taste.update(video.analysis.measures, dict.fromkeys(liked, True) | dict.fromkeys(disliked, False))
    assert owner.weights() == pytest.approx(list(taste.weights.values()))
    assert owner.weights() != EQUAL
    assert (
        owner.standing(unseen)["listed"] == np.argsort(-taste.score(unseen.analysis.measures))[:20].tolist()
    )


def test_marks_move_nothing_until_the_round_ends_and_then_only_for_their_viewer(owner, other):
    video = owner.stock(audience="members")
    owner.send("/profile/settings/", rerank="round")
    before = owner.standing(video)
    for row in longest(video):
        owner.enter(video, "marks", row, satisfying="true")
    assert owner.standing(video)["scores"] == before["scores"]
    owner.submit(video)
    assert owner.standing(video)["scores"] != before["scores"]
    assert other.standing(video)["cards"] == before["cards"]


def test_a_taste_built_round_by_round_equals_one_read_from_the_start(owner):
    videos, rng = [owner.stock(seed=seed) for seed in range(3)], np.random.default_rng(0)
    for video in videos * 2:
        owner.enter(video, "plays", rng.integers(40))
        owner.submit(video, rng.integers(40, size=3), rng.integers(40, size=2))
        built = owner.standing(videos[0])
    restart()
    assert owner.standing(videos[0]) == built


def test_a_rally_played_and_left_unmarked_sinks(owner):
    video = owner.stock()
    before = owner.standing(video)
    best = before["listed"][0]
    owner.enter(video, "plays", best)
    owner.submit(video)
    assert owner.standing(video)["scores"][best] < before["scores"][best]


def test_changing_the_method_loses_nothing(owner):
    video = owner.stock()
    owner.submit(video, longest(video))
    under_bayes = owner.weights()
    owner.send("/profile/settings/", method="subspace")
    assert owner.weights() != under_bayes
    owner.send("/profile/settings/", method="bayes")
    assert owner.weights() == under_bayes


def test_the_page_gives_ra_and_says_when_it_has_converged(owner):
    video = owner.stock()
    owner.send("/profile/settings/", method="subspace", m=4, conf=0.1, thres=1)
    owner.submit(video, owner.standing(video)["listed"][:3])
    page = owner.get(video.get_absolute_url()).text
    assert "75% (3 of 4)" in page
    assert "Converged" not in page
    owner.submit(video)
    assert "Converged" not in owner.get(video.get_absolute_url()).text  # nothing was played or marked
    owner.submit(video, owner.standing(video)["listed"][:3])
    assert "Converged" in owner.get(video.get_absolute_url()).text


def test_the_list_is_never_empty_when_nothing_passes(owner):
    video = owner.stock()
    owner.send("/profile/settings/", conf=1)
    assert len(owner.standing(video)["listed"]) == 20
    assert "None scores 1.0 or more" in owner.get(video.get_absolute_url()).text


def test_a_mark_sent_twice_counts_once_and_a_change_is_appended(owner):
    video, client_id = owner.stock(), uuid.uuid4()
    owner.enter(video, "marks", 2, satisfying="true", client_id=client_id)
    owner.enter(video, "marks", 2, satisfying="false")
    owner.enter(video, "marks", 2, satisfying="true", client_id=client_id)
    assert owner.standing(video)["marks"] == {"2": False}
    assert [entry.value["satisfying"] for entry in Entry.objects.all()] == [True, False]


def test_a_mark_taken_back_is_unlearned(owner):
    video = owner.stock()
    owner.submit(video, liked=[7])
    owner.enter(video, "marks", 7, satisfying="")
    owner.submit(video)
    assert owner.weights() == EQUAL


def test_marks_follow_their_span_through_new_analyses(owner):
    video = owner.stock()
    owner.submit(video, liked=[7])
    learned = owner.weights()
    analyse(video, shift_s=6)  # covers under half of the marked span
    assert (owner.standing(video)["marks"], owner.weights()) == ({}, EQUAL)
    analyse(video, shift_s=4)
    assert (owner.standing(video)["marks"], owner.weights()) == ({"7": True}, learned)


def test_a_reset_starts_afresh_and_keeps_the_settings_and_the_log(owner):
    video = owner.stock()
    owner.send("/profile/settings/", m=5)
    before = owner.standing(video)
    owner.submit(video, longest(video))
    owner.send("/profile/reset/")
    assert owner.standing(video) == before
    assert Entry.objects.filter(kind="mark").count() == 5


@pytest.mark.parametrize(
    "fields",
    [{"start_s": "nan"}, {"end_s": 1}, {"start_s": -1}, {"satisfying": "maybe"}, {"client_id": "7"}],
)
def test_a_bad_mark_is_refused_in_words(owner, fields):
    response = owner.send(f"/videos/{owner.stock().id}/marks/", **{"start_s": 5, "end_s": 15, **fields})
    assert (response.status_code, bool(response.text)) == (400, True)
    assert not Entry.objects.exists()


@pytest.mark.parametrize(("rallies", "words"), [(0, "No rallies found"), (1, "1 rally in")])
def test_a_video_with_next_to_nothing_in_it_still_has_its_pages(admin, rallies, words):
    video = admin.stock(rallies=rallies)
    admin.submit(video)
    assert words in admin.get(video.get_absolute_url()).text
    assert admin.get(f"/videos/{video.id}/score/").status_code == 200
    assert admin.weights() == EQUAL
