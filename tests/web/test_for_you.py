"""Lists across the library: the home page and the taste test."""

import numpy as np
import pytest

from feedback.models import Entry
from reelrank import Catalogue, Feedback, Ranker, Taste
from tests.stocked import analyse

HOME, TEST = "/", "/taste-test/"


def cards(visitor, path=HOME, seen=False):
    return [card for card in visitor.standing(path)["cards"] if (card["group"] == "seen") == seen]


def keys(visitor, path=HOME, seen=False):
    return [card["key"] for card in cards(visitor, path, seen)]


def enter(visitor, path, card, **fields):
    response = visitor.send(
        path, video=card["video"], start_s=card["span"][0], end_s=card["span"][1], **fields
    )
    assert response.status_code == 204, response.text


def best(taste, videos, watched=()):
    scores = taste.score(Catalogue.of(Ranker().assess(video.analysis.measures) for video in videos))
    every = [f"{video.analysis.id}-{row}" for video in videos for row in video.analysis.kept]
    return [every[index] for index in np.argsort(-scores) if every[index] not in watched][:20]


def test_the_home_page_lists_the_best_rallies_that_are_not_watched(owner):
    videos = [owner.stock(seed=seed, warm_up=5 * seed) for seed in range(3)]
    assert keys(owner) == best(Taste(Ranker()), videos)
    first, second = cards(owner)[:2]
    video = next(each for each in videos if str(each.id) == first["video"])
    row = int(first["key"].rpartition("-")[2])
    assert video.analysis.rallies[row].items() <= first.items()
    assert owner.get(first["stream"]).status_code == owner.get(first["picture"]).status_code == 200

    owner.enter(video, "plays", row)  # on its match's page
    enter(owner, "/for-you/plays/", second)
    assert keys(owner) == best(Taste(Ranker()), videos, watched=[first["key"], second["key"]])
    assert keys(owner, seen=True) == [second["key"]]


@pytest.mark.parametrize("method", ["bayes", "subspace"])
def test_a_round_across_the_library_learns_as_the_python_library_does(owner, method):
    videos, taste = [owner.stock(seed=seed) for seed in range(2)], Taste(Ranker(), method)
    owner.send("/for-you/settings/", method=method, rerank="round")
    shown, feedback = cards(owner), []
    for video in videos:
        own = [card for card in shown if card["video"] == str(video.id)][:3]
        marks = dict(
            zip((int(card["key"].rpartition("-")[2]) for card in own), (True, True, False), strict=True)
        )
        feedback.append(Feedback(video.analysis.measures, marks))
        for card, mark in zip(own, marks.values(), strict=True):
            enter(owner, "/for-you/marks/", card, satisfying=str(mark).lower())
        assert owner.standing(video)["marks"] == {str(row): mark for row, mark in marks.items()}
    marked = keys(owner, seen=True)
    marks = owner.standing(HOME)["marks"]
    owner.send("/for-you/rounds/")
    assert (owner.standing(HOME)["marks"], set(marks)) == (marks, set(marked))  # one of them may still play
    taste.end_round(feedback)
    assert (keys(owner), keys(owner, seen=True)) == (best(taste, videos, marked), [])
    assert f"(4 of {sum(card['group'] == 'passing' for card in shown)})" in owner.get(HOME).text


def test_losing_access_to_a_video_leaves_no_trace_of_it_on_any_page(owner, other):
    video, own = owner.stock(title="Secret final", audience="members"), other.stock(seed=1, rallies=3)
    card = next(card for card in cards(other) if card["video"] == str(video.id))
    enter(other, "/for-you/marks/", card, satisfying="true")
    other.send("/for-you/rounds/")
    other.submit(video, liked=[1])
    enter(other, "/for-you/marks/", card, satisfying="false")
    paths = [HOME, TEST, "/sessions/", "/sessions/?round=library-1-1", "/sessions/?round=library-1-2"]
    assert all("Secret final" in other.get(path).text for path in paths)

    owner.post(f"/collections/{video.collection_id}/", {"name": "Mine", "audience": "private"})
    for path in paths:
        page = other.get(path).text
        assert not any(str(trace) in page for trace in ("Secret final", video.id, video.analysis.id)), path
    assert {card["video"] for card in cards(other)} == {str(own.id)}
    assert other.send("/for-you/plays/", video=video.id, start_s=5, end_s=15).status_code == 404
    other.send("/for-you/rounds/")
    assert str(video.id) not in str(Entry.objects.last().value)


def test_the_list_follows_the_library_from_empty_to_all_watched(owner):
    assert "Add your first match" in owner.get(HOME).text
    assert "Nothing to ask you about" in owner.get(TEST).text
    assert owner.send("/for-you/rounds/").status_code == 204
    video = owner.stock(rallies=3)
    owner.edit(video, "exclude", 0, 20)
    assert len(keys(owner)) == 2
    analyse(video, rallies=2)
    (card,) = cards(owner)
    enter(owner, "/for-you/marks/", card, satisfying="false")
    assert "You have seen them all" in owner.get(HOME).text
    enter(owner, "/for-you/marks/", card, satisfying="")
    assert keys(owner) == [card["key"]]
    assert "Name the rally's video" in owner.send("/for-you/marks/", start_s=5, end_s=15).text


@pytest.mark.parametrize("rerank", ["mark", "round"])
def test_the_taste_test_asks_the_most_telling_minute_and_teaches_the_home_page(owner, rerank):
    video, taste = owner.stock(), Taste(Ranker())
    owner.send("/profile/settings/", rerank=rerank)
    rows = taste.most_telling(Catalogue.of([Ranker().assess(video.analysis.measures)]), np.full(40, 15.0))
    asked = cards(owner, TEST)
    assert [card["key"] for card in asked] == [f"{video.analysis.id}-{row}" for row in rows]
    assert "Take the one-minute taste test" in owner.get(HOME).text
    for turn, card in enumerate(asked):
        enter(owner, f"{TEST}marks/", card, satisfying=["true", "false"][turn % 2])
        taste.mark(video.analysis.measures, {rows[turn]: not turn % 2})
        assert keys(owner, TEST) == [card["key"] for card in asked]
    assert "4 of 4 answered" in owner.get(TEST).text
    owner.send(f"{TEST}rounds/")
    assert keys(owner) == best(taste, [video], [card["key"] for card in asked])
    assert not set(keys(owner, TEST)) & {card["key"] for card in asked}
    assert "Take the one-minute taste test" not in owner.get(HOME).text
