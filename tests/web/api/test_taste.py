"""Ranking, marks, rounds, profiles and labels."""

import uuid

import pytest

from accounts import push
from feedback.models import Entry
from library.models.words import Description, SearchSwitch
from reelrank.search.sketch import SEARCH_VERSION
from tests.web.api.steps import Program, named, span_of


def order(program, path):
    return [(each["row"], each["score"]) for each in program.all(path)]


def test_the_ranking_is_the_pages_with_their_filters(owner):
    program, video = Program(owner), owner.stock(rallies=20)
    owner.stock(title="Other", rallies=20, seed=1)
    owner.submit(video, liked=[1, 2], disliked=[3])
    ranked, page = program.all(f"/videos/{video.id}/ranking?limit=7"), owner.standing(video)
    assert [each["place"] for each in ranked] == list(range(1, 21))
    assert all(
        (page["scores"][each["row"]], page["places"][each["row"]]) == (each["score"], each["place"])
        for each in ranked
    )
    assert [each["row"] for each in program.get(f"/session?video={video.id}")["rallies"]] == page["listed"]

    best, path = ranked[0], f"/videos/{video.id}"
    program.post(f"{path}/players", start_s=0, end_s=9999, sides=[["Ann"], ["Ben", "Cy"]])
    program.post(f"{path}/winners", **span_of(best), side=2)
    program.post(f"{path}/remarks", **span_of(best), tags=["lob"], text="Deep")
    noted = {"sides": [["Ann"], ["Ben", "Cy"]], "winner": 2, "tags": ["lob"], "texts": ["Deep"]}
    assert [each["notes"] for each in program.all("/rallies?won_by=cy")] == [noted]
    remark = program.all(f"{path}/notes")[best["row"]]["remarks"][0]
    for query in ("", "min_hd=8&sort=-hd", "mark=satisfying", "q=other&sort=time", "rally_tag=lob"):
        cards = [
            (card["video"], card["span"][0], card["score"])
            for card in owner.standing(f"/rallies/?{query}")["cards"]
        ]
        assert cards
        assert [
            (each["video"], each["start_s"], each["score"]) for each in program.all(f"/rallies?{query}")
        ] == cards
    program.post(f"{path}/remarks", **span_of(best), replaces=[remark["id"]])
    assert program.all("/rallies?rally_tag=lob") == []


def test_a_search_that_has_not_run_is_no_empty_list(owner):
    program = Program(owner)
    video = owner.stock(rallies=3)
    assert program.refused("GET", "/rallies?words=crowd") == (409, "Search by words is off on this server.")
    SearchSwitch.objects.create(on=True)
    assert program.get("/rallies?words=crowd")["undescribed"] == 1
    Description.objects.create(video=video, version=SEARCH_VERSION, fingerprint=video.analysis.fingerprint)
    assert "still running" in program.refused("GET", "/rallies?words=crowd")[1]


def test_a_mark_counts_once_is_pushed_and_is_undone(owner, monkeypatch):
    program, video, pushed = Program(owner), owner.stock(rallies=20), []
    path = f"/videos/{video.id}/ranking"
    before, last = order(program, path), program.all(path)[-1]
    monkeypatch.setattr(push, "notify", lambda *topics: pushed.extend(topics))
    mark = named(last) | {"satisfying": True, "client_id": str(uuid.uuid4())}
    receipt = {"client_id": mark["client_id"], "row": last["row"]}
    assert program.post("/marks", **mark) == program.post("/marks", **mark) == receipt
    assert (Entry.objects.count(), set(pushed)) == (1, {push.user_topic(owner.user.pk)})
    assert owner.standing(video)["marks"] == {str(last["row"]): True}
    assert program.all("/marks") == [mark | {"row": last["row"]}]
    marked = order(program, path)
    assert marked != before

    undo = program.post("/undo", undoes=mark["client_id"])
    assert (order(program, path), program.all("/marks")) == (before, [])
    program.post("/undo", undoes=undo["client_id"])
    assert order(program, path) == marked
    assert program.post("/marks", video=video.id, start_s=0, end_s=0.01, satisfying=False)["row"] is None
    assert program.refused("POST", "/marks", **mark | {"end_s": 0}) == (
        422,
        "The span must end after it starts.",
    )
    assert program.refused("POST", "/undo", undoes=uuid.uuid4())[0] == 422


@pytest.mark.parametrize("session", ["match", "library"])
def test_a_round_is_measured_on_the_list_and_undone_with_or_without_its_marks(owner, session):
    program, video = Program(owner), owner.stock(rallies=20)
    where = {"video": video.id} if session == "match" else {}
    path = f"/session?video={video.id}" if where else "/session"
    program.do("PATCH", "/profile/settings", m=4, conf=0.1, rerank="round")
    listed = program.get(path)["rallies"]
    for rally, satisfying in zip(listed, (True, True, True, False), strict=False):
        program.post("/marks", **named(rally), satisfying=satisfying, session=session)
    ended = program.post("/rounds", **where)["client_id"]
    (past,) = program.all("/rounds")
    assert (past["client_id"], past["scope"], past["ra"], program.get(path)["round"]) == (
        ended,
        session,
        0.75,
        2,
    )
    program.post("/undo", undoes=ended, keep_marks=True)
    assert (program.all("/rounds"), len(program.all("/marks"))) == ([], 4)
    program.post("/undo", undoes=program.post("/rounds", **where)["client_id"])
    assert program.all("/marks") == []
    program.post("/rounds", **where)
    program.post("/session", **where)
    assert program.get(path)["number"] == 2


def test_profiles_keep_their_marks_apart(owner):
    program = Program(owner)
    owner.stock(rallies=6)
    making = {"name": " Coach ", "client_id": uuid.uuid4()}
    coach = program.post("/profiles", **making)
    assert program.post("/profiles", **making) == coach == program.get("/profile")
    first = program.all("/profiles")[0]
    program.post("/marks", **named(program.all("/rallies")[0]), satisfying=True, profile=first["id"])
    assert (program.get("/marks")["count"], program.get(f"/marks?profile={first['id']}")["count"]) == (0, 1)

    program.do("PATCH", "/profile/settings", method="subspace")
    program.do("PUT", "/profile/weights", visual=2, audio=1, temporal=1)
    assert program.get("/profile")["weights"] == pytest.approx(
        {"visual": 0.5, "audio": 0.25, "temporal": 0.25}
    )
    assert program.refused("PUT", "/profile/weights", visual=0, audio=0, temporal=0)[0] == 422
    assert program.post(f"/profiles/{first['id']}/use")["marks"] == 1
    program.post("/profile/reset")
    assert program.get("/profile")["marks"] == 0

    path = f"/profiles/{coach['id']}"
    assert "already" in program.refused("PATCH", path, name=first["name"])[1]
    assert program.refused("DELETE", path)[0] == 422
    assert program.post(f"{path}/remove")["removed"]
    assert not program.post(f"{path}/restore")["removed"]
    program.post(f"{path}/remove")
    program.do("DELETE", path)
    assert [each["in_use"] for each in program.all("/profiles")] == [True]


def test_a_rater_is_blind_until_the_last_label(owner, rater, admin):
    program, video = Program(rater), owner.stock(rallies=4, audience="members")
    path, operator = f"/videos/{video.id}", Program(admin)
    assert [each["blind"] for each in program.all("/scoring")] == [True]
    desk = program.all(f"{path}/scoring")
    assert [each["row"] for each in desk] == [
        each["row"] for each in rater._json(f"{path}/score/", "queue")["rallies"]
    ]
    for rally in desk[:3]:
        last = program.post(f"{path}/labels", **span_of(rally), score=0.7)
    program.post(f"{path}/labels/undo", undoes=last["client_id"])
    assert [bool(each["label"]) for each in program.all(f"{path}/scoring")] == [True, True, False, False]
    assert program.refused("POST", f"{path}/labels", **span_of(desk[2]), kind="grade", score=0.7)[0] == 422

    assert {each["features"] for each in program.all(f"{path}/segments")} == {None}
    assert program.get("/rallies") == {"count": 0, "next": None, "items": [], "withheld": 1, "undescribed": 0}
    assert program.get("/session")["rallies"] == []
    for hidden in (f"{path}/ranking", f"/session?video={video.id}"):
        assert program.refused("GET", hidden) == (
            403,
            "This video's ranking is hidden until you finish scoring it.",
        )
    assert program.refused("POST", f"/reels?video={video.id}")[0] == 422

    assert [each["rater"] for each in operator.all(f"{path}/labels")] == ["rater", "rater"]
    operator.post(f"{path}/labels", **span_of(desk[0]), score=0.2)
    assert [each["score"] for each in operator.all(f"{path}/labels")] == [0.2]
    assert operator.refused("GET", f"{path}/ranking")[0] == 403

    for rally in desk[2:]:
        program.post(f"{path}/labels", **span_of(rally), kind="no_rally")
    assert (program.get(f"{path}/ranking")["count"], program.all("/scoring")) == (4, [])
