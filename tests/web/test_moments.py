"""Lists of general video show moments, not the pieces that it is cut into."""

import pytest

from tests.web.rides import AGAIN, JUMP, TRICK, stock_ride


@pytest.fixture
def ride(owner):
    return stock_ride(owner)


def extents(standing):
    return {card["key"]: card.get("moment", card["span"]) for card in standing["cards"]}


def test_high_neighbours_are_one_moment_and_a_near_duplicate_gives_way(owner, ride):
    standing = owner.standing(ride)
    assert standing["listed"][:2] == [JUMP[1], TRICK]
    assert standing["cards"][0]["moment"] == [40, 52]
    assert not {JUMP[0], JUMP[2], AGAIN} & set(standing["listed"])
    assert "of the video" in standing["cards"][0]["why"]
    assert all(standing["scores"])


def test_the_rest_of_an_unwanted_moment_does_not_come_back(owner, ride):
    owner.enter(ride, "marks", JUMP[1], satisfying="false")
    assert not set(JUMP) & set(owner.standing(ride)["listed"][:5])


def test_across_the_library_a_watched_moment_goes_whole_and_rallies_stay_single(owner, ride):
    owner.stock(rallies=5, seed=1)
    owner.send("/profile/settings/", m=70)

    def cards():
        return [card for card in owner.standing("/")["cards"] if card["group"] != "seen"]

    assert [card["moment"] for card in cards() if card["span"] == [44, 48]] == [[40, 52]]
    assert ["moment" in card for card in cards() if card["video"] != str(ride.id)] == [False] * 5
    owner.send("/for-you/plays/", video=ride.id, start_s=44, end_s=48)
    assert not [card for card in cards() if card["video"] == str(ride.id) and 40 <= card["span"][0] < 52]
    seen = [card["moment"] for card in owner.standing("/")["cards"] if card["group"] == "seen"]
    assert seen == [[40, 52]]


def test_the_list_is_numbered_without_gaps(owner, ride):
    standing = owner.standing(ride)
    assert [standing["places"][row] for row in standing["listed"]] == list(range(1, 21))
    assert [standing["places"][row] for row in JUMP] == [1, 1, 1]


def test_disliking_the_run_up_does_not_hide_the_jump(owner, ride):
    owner.enter(ride, "marks", JUMP[0] - 1, satisfying="false")
    assert extents(owner.standing(ride))[JUMP[1]] == [40, 52]


def test_a_liked_moment_under_the_divider_stays_whole(owner, ride):
    standing = owner.standing(ride)
    card = next(each for each in standing["cards"] if "moment" in each and each["score"] < 0.6)
    owner.enter(ride, "marks", card["key"], satisfying="true")
    assert extents(owner.standing(ride))[card["key"]] == card["moment"]


def test_a_moment_shows_the_like_on_any_of_its_segments(owner, ride):
    owner.send("/profile/settings/", method="subspace")
    owner.enter(ride, "marks", JUMP[0], satisfying="true")
    marked = [card["moment"] for card in owner.standing(ride)["cards"] if card["mark"]]
    assert marked == [[40, 52]]
