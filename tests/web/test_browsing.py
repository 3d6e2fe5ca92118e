"""The page of all rallies: its filters, its orders, and what it keeps from whom."""

import html
import random
import re
from urllib.parse import urlencode

from django.db import connection
from django.http import QueryDict
from django.test.utils import CaptureQueriesContext

from feedback.browse.filters import matching
from feedback.browse.measures import MEASURES
from feedback.browse.pages import PAGE_SIZE
from library.notes import reading
from reelrank.records import EXTRAS, FEATURES
from tests.noted import name_players, remark, say_winner, span_of


def cards(visitor, **query):
    return visitor.standing(f"/rallies/?{urlencode(query)}")["cards"]


def rows(visitor, **query):
    return [int(card["key"].rpartition("-")[2]) for card in cards(visitor, sort="time", **query)]


def value(card, name):
    return ({"score": card["score"]} | card["features"] | card["extras"])[name]


def test_any_limits_and_order_agree_with_the_cards_own_values(owner):
    for seed in range(2):
        owner.stock(rallies=15, seed=seed)
    every, chance = cards(owner, sort="time"), random.Random(7)
    assert len(every) == 30

    def shown(card, name):
        return None if value(card, name) is None else round(value(card, name), MEASURES[name].decimals)

    for name in ("score", *FEATURES, *EXTRAS):
        least, most = sorted(shown(card, name) or 0 for card in chance.sample(every, 2))
        by, sign = chance.choice([*FEATURES, *EXTRAS]), chance.choice(["", "-"])
        wanted = [
            card for card in every if shown(card, name) is not None and least <= shown(card, name) <= most
        ]
        wanted.sort(key=lambda card: (value(card, by) is None, (value(card, by) or 0) * int(f"{sign}1")))
        found = cards(owner, sort=sign + by, **{f"min_{name}": least, f"max_{name}": most})
        assert [card["key"] for card in found] == [card["key"] for card in wanted], (name, by)
        assert all(card["why"].startswith(f"{MEASURES[by].label}: ") for card in found)


def test_one_matchs_rallies_have_the_scores_of_its_page_and_link_to_their_moments(owner):
    video, _ = owner.stock(rallies=8, warm_up=2), owner.stock(rallies=5, seed=1)
    owner.enter(video, "marks", 4, satisfying="true")
    found = cards(owner, video=video.id)
    assert [card["score"] for card in found] == sorted(owner.standing(video)["scores"][2:], reverse=True)
    for card in found:
        page, _, moment = card["url"].partition("#t=")
        assert (page, 0 <= float(moment) - card["span"][0] + 1e-9 < 0.011) == (video.get_absolute_url(), True)


def test_marks_and_plays_are_the_viewers_own(owner, other):
    video = owner.stock(rallies=4, audience="members")
    owner.enter(video, "marks", 0, satisfying="true")
    owner.enter(video, "marks", 1, satisfying="false")
    owner.enter(video, "plays", 2)
    assert [rows(owner, mark=mark) for mark in ("satisfying", "not_for_me", "none")] == [[0], [1], [2, 3]]
    assert [rows(owner, watched=seen) for seen in ("yes", "no")] == [[0, 1, 2], [3]]
    assert rows(other, watched="yes") == []
    assert list(owner.standing("/rallies/?sort=time")["marks"].values()) == [True, False, None, None]


def test_players_and_winners(owner):
    video = owner.stock(rallies=6, players=["Ann", "Bob"])
    name_players(owner, video, 3, player_1="Cy", partner_1="Di", player_2="Ann", partner_2="Eve")
    for row, side in {0: 1, 1: 2, 3: 1, 4: 2}.items():
        say_winner(owner, video, row, side)
    assert rows(owner, playing="bob") == [0, 1, 2]
    assert rows(owner, won_by="ANN") == [0, 4]
    assert rows(owner, not_lost_by="Ann") == [0, 2, 4, 5]
    assert rows(owner, not_lost_by="Di") == [3, 5]
    assert rows(owner, won_by="Nobody") == []
    assert [card["why"] for card in cards(owner, won_by="Di")] == ["Cy & Di won"]
    assert matching(owner.user, QueryDict("won_by=Bob")).players() == ["Ann", "Bob"]
    assert matching(owner.user, QueryDict("")).players() == ["Ann", "Bob", "Cy", "Di", "Eve"]


def test_tags_and_notes_find_only_what_the_viewer_may_read(owner, other):
    video = owner.stock(rallies=4, audience="members")
    remark(owner, video, 0, tags="Secret", text="Très <b>late</b> backhand")
    remark(owner, video, 2, tags="Lob", text="A late call", shared="true")
    assert (rows(owner, rally_tag="secret"), rows(other, rally_tag="secret")) == ([0], [])
    assert (rows(owner, note="LATE"), rows(other, note="late")) == ([0, 2], [2])
    assert (rows(owner, note="backhand tres"), rows(owner, note="lob"), rows(owner, note="?")) == (
        [0],
        [2],
        [],
    )
    assert "Secret" not in other.get("/rallies/").text
    assert "<b>" not in owner.get("/rallies/?note=<b>").text

    owner.edit(video, "exclude", **span_of(video, 0))
    assert rows(owner, note="late") == [2]


def test_videos_that_are_private_or_still_to_be_scored_are_left_out(owner, other, rater):
    hidden = other.stock(title="Private final", rallies=3, players=["Zed"])
    unscored = owner.stock(title="Open final", rallies=4, audience="members")
    own = rater.stock(rallies=2)
    assert {card["video"] for card in cards(rater)} == {str(own.id)}
    assert "1 video that you have yet to" in rater.get("/rallies/").text
    for video in (hidden, unscored):
        assert cards(rater, video=video.id) == []
    for query in ("", f"video={hidden.id}", f"collection={hidden.collection_id}"):
        assert not re.search("Private final|Zed", owner.get(f"/rallies/?{query}").text)


def test_a_value_that_cannot_be_used_is_named(owner):
    owner.stock(rallies=2)
    for query, cause in {
        "min_hd=long": "Length at least: Enter a number.",
        "max_score=inf": "Score at most: Enter a number.",
        "min_cd=5&max_cd=2": "Cheering at most: 2 is less than the least, 5.",
        "sort=height": "Order: Choose one of",
        "mark=maybe": "Your mark: Choose one of satisfying, not_for_me, none.",
        "video=12": "Video: Enter a valid UUID.",
        "playing=%00": "Playing: Null characters",
    }.items():
        page = owner.get(f"/rallies/?{query}")
        assert (page.status_code, cause in page.text, 'id="standing"' in page.text) == (200, True, False), (
            query
        )


def test_a_filter_is_said_in_words_and_handed_whole_to_a_reel(owner):
    owner.stock(title="Final", rallies=PAGE_SIZE + 5, players=["Ann", "Bob"])
    query = "playing=Ann&min_hd=0.5&max_hd=900&q=final&sort=-hd"
    said = "With Ann, length 0.5 to 900 s, in videos found by “final”"
    assert matching(owner.user, QueryDict(query)).in_words == said
    assert matching(owner.user, QueryDict("")).in_words == "All rallies"

    page = html.unescape(owner.get(f"/rallies/?{query}&page=2&note=").text)
    assert f'href="/reels/new/?{query}"' in page
    assert 'href="/rallies/?playing=Ann&q=final&sort=-hd"' in page
    assert (len(cards(owner)), len(cards(owner, page=2)), len(cards(owner, page="x"))) == (
        PAGE_SIZE,
        5,
        PAGE_SIZE,
    )


def test_the_number_of_queries_does_not_grow_with_the_library(owner):
    def queries(videos):
        for seed in range(videos):
            say_winner(owner, owner.stock(rallies=3, seed=seed, players=["Ann", "Bob"]), 0, 1)
        owner.get("/rallies/")
        with CaptureQueriesContext(connection) as made:
            assert cards(owner, won_by="Ann", player="Bob")
        return len(made)

    assert queries(1) == queries(4)


def test_a_page_reads_the_winners_of_its_own_videos_alone(owner, monkeypatch):
    first, second = (owner.stock(rallies=PAGE_SIZE, seed=seed, players=["Ann", "Bob"]) for seed in range(2))
    say_winner(owner, first, 0, 1)
    say_winner(owner, second, 0, 2)
    read, side_now = [], reading._side_now
    monkeypatch.setattr(
        reading, "_side_now", lambda *sides, **won: read.append(won) or side_now(*sides, **won)
    )
    assert cards(owner, sort="time")[0]["why"] == "Ann won"
    assert read == [{"side": 1, "names": ["Ann"]}]
