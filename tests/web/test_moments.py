"""Lists of general video show moments, not the pieces that it is cut into."""

from dataclasses import replace

import numpy as np
import pytest

from reelrank.moments import SIGNATURE_BYTES
from reelrank.records import Analysis, Segment, Span
from tests.simulated import TYPICAL
from tests.stocked import store

JUMP, AGAIN, TRICK = range(10, 13), 30, 45


@pytest.fixture
def ride(owner):
    """A jump of three pieces, the same view once more, and a lesser trick."""
    rng = np.random.default_rng(0)
    looks = rng.integers(1, 255, (60, SIGNATURE_BYTES), np.uint8)
    looks[AGAIN] = looks[JUMP[1]]
    pieces = [Segment(4 * row, 4 * row + 4, Span(4 * row, 4 * row + 4)) for row in range(60)]
    features = np.full((60, 7), np.nan)
    features[:, :2] = TYPICAL[:2] * rng.uniform(0.4, 0.6, (60, 2))
    features[[*JUMP, AGAIN, TRICK], :2] = TYPICAL[:2] * np.array([[4], [6], [4], [5], [3]])
    video = owner.stock()
    segments = tuple(replace(each, signature=own.tobytes()) for each, own in zip(pieces, looks, strict=True))
    store(video, Analysis(240, "general", segments, features))
    video.refresh_from_db()
    return video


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
