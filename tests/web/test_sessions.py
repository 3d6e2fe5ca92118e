"""Sessions, re-ranking at each mark, and undoing."""

import re
import uuid
from unittest.mock import Mock

import pytest
from django.db import OperationalError
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from feedback.lists import listing
from feedback.log import active_profile
from feedback.models import Entry
from feedback.replay import history_of
from feedback.sessions import LIBRARY, on_match
from ranking.live_model import live_model
from ranking.snapshot import Snapshot
from reelrank import Ranker, Taste
from reelrank.taste.rounds import Feedback
from tests.stocked import restart


def history(visitor):
    return history_of(active_profile(visitor.user), live_model())


def post(visitor, video, what, **fields):
    response = visitor.send(f"/videos/{video.id}/{what}/", **fields)
    assert response.status_code == 204, response.text


def test_a_mark_re_ranks_at_once_and_goes_on_counting_when_the_viewer_waits_for_rounds(owner):
    video, unseen, taste = owner.stock(), owner.stock(seed=1), Taste(Ranker())
    before = owner.standing(unseen)["scores"]
    for row, satisfying in ((3, True), (4, False)):
        owner.enter(video, "marks", row, satisfying=str(satisfying).lower())
        taste.mark(video.analysis.measures, {row: satisfying})
    at_once = owner.standing(unseen)["scores"]
    assert at_once != before
    assert at_once == pytest.approx(taste.score(unseen.analysis.measures) - 0.005, abs=0.005)
    post(owner, video, "settings", rerank="round")
    owner.enter(video, "marks", 5, satisfying="true")
    assert owner.standing(unseen)["scores"] == at_once
    post(owner, video, "settings", rerank="mark")
    taste.mark(video.analysis.measures, {5: True})
    later = owner.standing(unseen)["scores"]
    assert at_once != later == pytest.approx(taste.score(unseen.analysis.measures) - 0.005, abs=0.005)


def test_a_switch_to_subspace_learns_from_the_marks_of_every_open_round(owner):
    videos, taste = [owner.stock(seed=seed) for seed in range(2)], Taste(Ranker(), "subspace")
    liked = {video: owner.standing(video)["listed"][:4] for video in videos}
    for video, rows in liked.items():
        for row in rows:
            owner.enter(video, "marks", row, satisfying="true")
    taste.end_round(Feedback(each.analysis.measures, dict.fromkeys(liked[each], True)) for each in videos)
    under_bayes = owner.standing(videos[0])
    owner.send("/profile/settings/", method="subspace")
    assert owner.weights() == pytest.approx(list(taste.weights.values()))
    assert owner.weights() != pytest.approx([1 / 3] * 3)
    owner.send("/profile/settings/", method="bayes")
    assert owner.standing(videos[0]) == under_bayes

    owner.enter(videos[0], "marks", 0, satisfying="true")
    owner.send("/profile/weights/", visual=1, audio=0, temporal=0)
    owner.send("/profile/settings/", method="subspace")
    assert owner.weights() == [1, 0, 0]


def test_a_rally_liked_on_another_page_is_no_dislike_for_being_played(owner):
    video = owner.stock()
    owner.send("/profile/settings/", rerank="round", m=3)
    before = owner.standing(video)
    row = before["places"].index(10)
    start_s, end_s = video.analysis.spans_s[row]
    owner.send("/for-you/marks/", video=video.id, start_s=start_s, end_s=end_s, satisfying="true")
    owner.enter(video, "plays", row)
    owner.submit(video)
    assert owner.standing(video)["scores"] == before["scores"]


def test_an_undo_counts_though_the_first_reading_of_it_failed(owner, monkeypatch):
    video, client_id = owner.stock(), uuid.uuid4()
    owner.enter(video, "marks", 1, satisfying="true", client_id=client_id)
    owner.standing(video)
    owner.send("/profile/undo/", undoes=client_id)
    owner.enter(video, "marks", 2, satisfying="true")
    with monkeypatch.context() as patch:
        patch.setattr(Snapshot, "load", Mock(side_effect=OperationalError("database is locked")))
        assert owner.get(video.get_absolute_url()).status_code == 503
    assert owner.standing(video)["marks"] == {"2": True}


def test_a_new_session_takes_the_latest_settings_and_a_reset_keeps_each_sessions_own(owner):
    first, second = owner.stock(), owner.stock(seed=1)
    post(owner, first, "settings", m=3)
    owner.submit(first, liked=[1])
    post(owner, second, "settings", m=7)
    post(owner, first, "sessions")
    assert len(owner.standing(first)["cards"]) == 7
    post(owner, second, "settings", m=4)
    owner.send("/profile/reset/")
    assert [len(owner.standing(each)["cards"]) for each in (first, second)] == [7, 4]


@pytest.mark.parametrize("removed", [0, 1])
def test_a_round_keeps_its_ra_when_one_of_its_videos_is_removed(owner, removed):
    videos = [owner.stock(seed=seed) for seed in range(2)]
    owner.send("/profile/settings/", rerank="round", m=8, conf=0.1)
    cards = owner.standing("/")["cards"]
    liked = [card for card in cards if card["video"] == str(videos[0].id)]
    assert 0 < len(liked) < 8
    for card in liked:
        start_s, end_s = card["span"]
        owner.send("/for-you/marks/", video=card["video"], start_s=start_s, end_s=end_s, satisfying="true")
    owner.send("/for-you/rounds/")
    owner.send(f"/videos/{videos[removed].id}/remove/")
    assert f"({len(liked)} of 8)" in owner.get("/sessions/").text


def test_a_rally_that_was_listed_but_never_played_is_no_dislike(owner):
    video = owner.stock()
    before = owner.standing(video)["scores"]
    owner.submit(video)
    assert owner.standing(video)["scores"] == before


def test_a_dislike_that_sank_off_the_list_still_counts_against_ra(owner):
    video = owner.stock()
    post(owner, video, "settings", m=4, conf=0.1)
    first, *others = owner.standing(video)["listed"]
    owner.enter(video, "marks", first, satisfying="false")
    assert first not in owner.standing(video)["listed"]
    owner.submit(video, liked=others)
    assert "75% (3 of 4)" in owner.get(video.get_absolute_url()).text


def test_a_session_keeps_its_settings_and_new_ones_begin_with_the_latest(owner):
    first, second, third = (owner.stock(seed=seed) for seed in range(3))
    post(owner, first, "settings", m=3)
    post(owner, second, "settings", m=5, method="subspace")
    assert [len(owner.standing(each)["cards"]) for each in (first, second, third)] == [3, 5, 5]
    owner.send(f"/videos/{second.id}/remove/")
    restart()
    assert history(owner).settings[:3] == ("subspace", "mark", 5)
    owner.send("/profile/settings/", m=7)
    assert [len(owner.standing(each)["cards"]) for each in (first, third)] == [7, 7]


def test_a_session_is_resumed_converges_and_gives_way_to_a_new_one(owner):
    video, elsewhere = owner.stock(title="Open final"), owner.stock(seed=1)
    post(owner, video, "settings", method="subspace", m=4, conf=0.1, thres=0.3)
    owner.submit(video, owner.standing(video)["listed"][:3])
    owner.submit(elsewhere, liked=[1])
    restart()
    assert "Round 2" in owner.get(video.get_absolute_url()).text
    owner.submit(video, owner.standing(video)["listed"][:3])
    learned = owner.standing(video)["scores"]
    post(owner, video, "sessions")
    page = owner.get(video.get_absolute_url()).text
    assert ("Session 2" in page, "Round 1" in page, "Converged" in page) == (True, True, False)
    assert owner.standing(video)["scores"] == learned
    owner.submit(video)
    assert not history(owner).session(on_match(video.id)).converged

    page = owner.get(f"/sessions/?round={video.id}-1-1").text
    assert all(words in page for words in ("Converged", "M 4, conf 0.1, thres 0.3", "RA 75%", "Visual"))
    assert (page.count('id="listed-'), page.count("Undo this mark") // 2) == (4, 3)


def test_the_last_mark_or_round_is_undone_step_by_step(owner):
    video = owner.stock()
    steps = [owner.standing(video)]
    for mark in ("true", "false"):
        owner.enter(video, "marks", 7, satisfying=mark)
        steps.append(owner.standing(video))
    owner.submit(video)
    for before in reversed(steps):
        client_id, last = uuid.uuid4(), owner.standing(video)["last"]
        for _ in range(2):  # sent twice, it counts once
            post(owner, video, "undo", client_id=client_id, undoes=last["id"])
        assert owner.standing(video) == before
    assert owner.standing(video)["last"] is None
    refused = owner.send(f"/videos/{video.id}/undo/", undoes=uuid.uuid4())
    assert (refused.status_code, refused.text) == (400, "This profile has no such entry to undo.")


def test_an_earlier_round_is_undone_with_its_marks_and_that_is_undone_too(owner, other):
    video, undo_id = owner.stock(), uuid.uuid4()
    owner.submit(video, liked=[1], disliked=[2])
    owner.submit(video, liked=[3])
    both, first = owner.standing(video), re.findall(r'value="(.{36})"', owner.get("/sessions/").text)[-1]
    assert other.send("/profile/undo/", undoes=first).status_code == 400
    owner.send("/profile/undo/", undoes=first, client_id=undo_id)
    assert (owner.standing(video)["marks"], len(history(owner).rounds)) == ({"3": True}, 1)
    owner.send("/profile/undo/", undoes=undo_id)
    assert owner.standing(video) == both


ROWS = st.integers(0, 7)
ACTIONS = st.one_of(
    st.tuples(st.just("marks"), ROWS, st.sampled_from(["true", "true", "false", ""])),
    st.tuples(st.sampled_from(["marks", "plays"]), ROWS, st.just("true")),
    st.tuples(st.sampled_from(["rounds", "rounds", "sessions", "settings", "edit", "undo"]), ROWS, st.none()),
)


def outcome(profile, videos):
    lists = [listing(profile, place) for place in (LIBRARY, *(on_match(video.id) for video in videos))]
    rounds = [
        (each.place, each.session, each.number, each.ra, each.converged) for each in lists[0].history.rounds
    ]
    return rounds, [(each.scores.tolist(), each.passing, each.seen, each.session.settings) for each in lists]


def test_undoing_equals_never_having_entered_however_often_the_log_was_read(owner):
    videos = [owner.stock(rallies=8, seed=seed) for seed in range(2)]

    @settings(max_examples=10, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.tuples(st.sampled_from(videos), st.booleans(), ACTIONS), min_size=24, max_size=30))
    def check(actions):
        profile, undone = owner.user.profiles.create(), []
        for video, in_library, (what, row, mark) in actions:
            path = "/for-you/" if in_library else video.get_absolute_url()
            start_s, end_s = video.analysis.spans_s[row]
            if what == "edit":
                owner.edit(video, "exclude" if in_library else "restore", start_s, end_s)
            elif what != "undo":
                fields = {"start_s": start_s, "end_s": end_s, "satisfying": mark or "", "m": 1 + row}
                fields |= {"video": video.id, "rerank": "round" if row == 0 else "mark"}
                assert owner.send(f"{path}{what}/", **fields).status_code == 204
            elif made := list(profile.entries.exclude(kind="undo")):
                undone.append(made[-1 - 3 * row % len(made)].client_id)
                assert owner.send(f"{path}undo/", undoes=undone[-1]).status_code == 204
            listing(profile, on_match(video.id))

        twin = owner.user.profiles.create()
        rest = list(profile.entries.exclude(kind="undo").exclude(client_id__in=undone))
        for entry in rest:
            entry.pk, entry.profile, entry.client_id = None, twin, uuid.uuid4()
        Entry.objects.bulk_create(rest)
        assert outcome(profile, videos) == outcome(twin, videos)

    check()
