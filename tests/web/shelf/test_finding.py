import re
from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st

from library.models import Collection, Video
from library.shelf import names
from tests.web.shelf.shelving import titles


def finds(query, text):
    return all(word in names.searchable(text) for word in names.plain(query).split())


@pytest.mark.parametrize(
    ("text", "queries", "misses"),
    [
        ("Novak Đoković", ["dokovic", "DJOKOVIC", "đoković novak"], ["dokovic rafa"]),
        ("Djokovic", ["Đoković", "jok"], []),
        ("Świątek, Radwańska i Łukasz", ["swiatek", "ŚWIĄTEK", "lukasz"], []),
        ("ŠTĚPÁNEK", ["štěpánek", "stepanek", "s\u030cte\u030cp"], []),
        ("Τσιτσιπάς", ["ΤΣΙΤΣΙΠΑΣ", "tsitsipas"], []),
        ("Рублёв", ["рублев", "rublev"], []),
        ("İpek Straße", ["ipek strasse"], []),
        ("Auger-Aliassime v O\u2019Connell", ["auger aliassime", "o'connell", "oconnell"], []),
        ("李娜", ["李"], ["丽"]),
        ("Olivia", [], ["李", "%x", "o_q"]),
    ],
)
def test_search_ignores_case_and_accents_in_any_script(text, queries, misses):
    assert [query for query in queries + misses if finds(query, text)] == queries


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.text(max_size=12), st.text(max_size=12))
def test_any_word_of_a_title_finds_it(word, rest):
    assert finds(word, f"{rest} {word}")


def test_filters_narrow_together_and_sorts_put_the_undated_last(owner):
    final = owner.stock(
        title="Round 10",
        rallies=3,
        players=["Iga Świątek", "Coco Gauff"],
        event="Roland-Garros",
        played_on=date(2022, 6, 4),
        sport="tennis",
        tags=["Clay"],
    )
    early = owner.stock(title="round 2", rallies=9, players=["Iga Świątek"], played_on=date(2023, 1, 1))
    owner.stock(title="Évian", rallies=6, tags=["clay court"])
    early.collection = Collection.objects.create(owner=owner.user, name="Šibenik")
    early.save()
    for query, expected in [
        ({"q": "SWIATEK garros clay tennis round"}, ["Round 10"]),
        ({"q": "swiatek sibenik"}, ["round 2"]),
        ({"player": "IGA ŚWIĄTEK"}, ["round 2", "Round 10"]),
        ({"player": "Iga"}, []),
        ({"tag": "clay"}, ["Round 10"]),
        ({"event": "roland-garros", "sport": "Tennis"}, ["Round 10"]),
        ({"from": "2022-06-04", "to": "2022-12-31"}, ["Round 10"]),
        ({"to": "2023-01-01"}, ["round 2", "Round 10"]),
        ({"collection": early.collection_id}, ["round 2"]),
        ({"video": [final.id, early.id], "q": "coco"}, ["Round 10"]),
        ({"sort": "title", "q": " ", "tag": ""}, ["Évian", "round 2", "Round 10"]),
        ({"sort": "date"}, ["round 2", "Round 10", "Évian"]),
        ({"sort": "-date"}, ["Round 10", "round 2", "Évian"]),
        ({"sort": "length"}, ["round 2", "Évian", "Round 10"]),
        ({"sort": "other", "page": "x"}, ["Évian", "round 2", "Round 10"]),
    ]:
        assert titles(owner, **query) == expected, query
    for query, cause in [
        ({"from": "June"}, "From: Enter a valid date"),
        ({"from": "2023-01-01", "to": "2022-01-01"}, "before the first"),
        ({"video": "7"}, "valid UUID"),
        ({"q": "\0"}, "Null characters"),
    ]:
        assert (cause in owner.get("/library/", query).text, titles(owner, **query)) == (True, [])


def test_choices_and_suggestions_come_only_from_videos_that_one_sees(owner, other):
    hidden = owner.stock(rallies=2, players=["Secret A"], tags=["secret"], event="Secret B", sport="secret c")
    own = other.stock(rallies=2, title="Own", players=['<b>"Ann"'])
    for path in ("/library/", f"/videos/{own.id}/edit/", f"/library/?collection={hidden.collection_id}"):
        page = other.get(path).text
        assert ("secret" in page.lower(), "&lt;b&gt;&quot;Ann" in page, '<b>"' in page) == (
            False,
            True,
            False,
        )
    assert titles(other, video=hidden.id) == titles(other, q="secret") == []


def test_pages_keep_the_filter_and_cost_no_more_queries_in_a_larger_library(owner):
    collection, queries = owner.stock(rallies=2).collection, []
    for count in (2, 38):
        Video.objects.bulk_create(
            Video(collection=collection, title="Heat", tags=["a&b"]) for _ in range(count)
        )
        with CaptureQueriesContext(connection) as made:
            page = owner.get("/library/", {"tag": "a&b", "waiting": 1}).text
        queries.append(len(made))
    assert queries[0] == queries[1]
    assert "40 not analysed yet" in owner.get("/library/").text
    assert "?tag=a%26b&amp;waiting=1&amp;page=2" in page
    assert len(re.search('data-matching="(.*?)"', page)[1].split(",")) == 40
    assert len(titles(owner, tag="a&b", waiting=1, page=2)) == 4
