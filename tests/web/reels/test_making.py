"""Making a reel and changing its clips."""

import uuid

from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from library.models import Collection
from reels.choosing import unseen_part
from reels.models import Clip, Reel
from tests.stocked import analyse
from tests.web.reels.steps import clips, do, make, starts
from tests.web.rides import TRICK, stock_ride


def best_starts(visitor, video, count):
    scores = visitor.standing(video)["places"]
    return [30 * row + 3 for row in sorted(range(len(scores)), key=scores.__getitem__)[:count]]


def test_a_reel_holds_the_best_by_its_makers_taste_in_either_order(owner, other):
    video = owner.stock(audience="members")
    best = best_starts(owner, video, 8)
    assert starts(owner, make(owner, video, length="2m")) == sorted(best)
    assert starts(owner, make(owner, video, length="2:00", order="countdown")) == best[::-1]

    disliked = [(start_s - 3) // 30 for start_s in best]
    other.submit(video, liked=[row for row in range(40) if row not in disliked][-8:], disliked=disliked)
    assert (
        starts(other, make(other, video, length="2m")) == sorted(best_starts(other, video, 8)) != sorted(best)
    )


def test_one_click_gives_a_third_of_the_play_and_a_repeat_makes_no_second_reel(owner):
    video, once = owner.stock(rallies=12), uuid.uuid4()
    reel = make(owner, video, length="", client_id=once)
    assert "4 clips · 1:00" in owner.get(reel).text
    assert make(owner, video, length="", client_id=once) == reel
    assert owner.get("/reels/").text.count("Best of Final") == 1


def test_a_reel_takes_many_matches_or_a_filter_but_no_video_of_someone_else(owner, other):
    first, second, theirs = owner.stock(rallies=4), owner.stock(rallies=3, seed=1), other.stock()
    shown = [clip["video"] for clip in clips(owner, make(owner))]
    assert shown == [str(first.id)] * 4 + [str(second.id)] * 3
    owner.submit(second, liked=[1])
    assert starts(owner, make(owner, query="mark=satisfying")) == [33]
    owner.submit(second, disliked=[2])
    assert starts(owner, make(owner, second, length="45s")) == [3, 33]
    assert "No rally fits" in owner.send(f"/reels/new/?video={theirs.id}").text


def test_general_video_goes_by_moments(owner):
    ride = stock_ride(owner)
    shown = [
        (clip["name"][:6], clip["start_s"], clip["end_s"]) for clip in clips(owner, make(owner, length="12"))
    ]
    assert shown == [("Moment", 40, 52)]
    do(owner, "/reels/start/", client_id=(made := uuid.uuid4()), video=ride.id, start_s=40, end_s=52)
    assert [(clip["start_s"], clip["end_s"]) for clip in clips(owner, f"/reels/{made}/")] == [(40, 52)]

    def offered():
        cards = owner.get(f"/reels/{made}/suggestions/").json()["cards"]
        return [(card["start_s"], card["end_s"]) for card in cards]

    assert offered()[0] == (4 * TRICK, 4 * TRICK + 4)  # and not the same view of the jump once more
    do(owner, f"/reels/{made}/drop/", key=clips(owner, f"/reels/{made}/")[0]["key"])
    assert offered()[:2] == [(40, 52), (4 * TRICK, 4 * TRICK + 4)]


def test_bad_input_names_its_cause(owner):
    owner.stock(rallies=3)
    cases = ("", "soon", "is not a length"), ("", "13h", "up to 12 hours"), ("min_hd=long", "1m", "a number")
    for query, length, cause in cases:
        response = owner.send(f"/reels/new/?{query}", length=length)
        assert (response.status_code, Reel.objects.count()) == (400, 0)
        assert cause in response.text


def test_each_player_gets_a_reel_without_the_rallies_that_they_lost(owner):
    video = owner.stock(rallies=4, players=["Ann", "Bo"])
    for row, side in enumerate([1, 2, 1]):
        owner.enter(video, "notes/winner", row, side=side)
    assert make(owner, video, for_players="") == "/reels/"
    made = {reel.title.partition(":")[0]: reel.get_absolute_url() for reel in Reel.objects.all()}
    assert {name: starts(owner, reel) for name, reel in made.items()} == {"Ann": [3, 63, 93], "Bo": [33, 93]}


def test_clips_are_moved_dropped_and_added_and_each_step_is_undone_once(owner):
    video = owner.stock(rallies=4)
    reel = make(owner, video)
    keys = [clip["key"] for clip in clips(owner, reel)]
    do(owner, f"{reel}drop/", key=keys[1])
    (offered,) = owner.get(f"{reel}suggestions/").json()["cards"]
    assert offered["start_s"] == 33
    do(owner, f"{reel}add/", video=video.id, start_s=35, end_s=45)
    assert starts(owner, reel) == [3, 33, 63, 93]
    assert "already" in owner.send(f"{reel}add/", video=video.id, start_s=35, end_s=45).text
    do(owner, f"{reel}move/", key=keys[0], place=2)
    assert starts(owner, reel) == [33, 63, 3, 93]
    do(owner, f"{reel}choose/", length="15s")
    assert starts(owner, reel) == best_starts(owner, video, 1)

    for before in ([33, 63, 3, 93], [3, 33, 63, 93], [3, 63, 93], [3, 33, 63, 93], [3, 33, 63, 93]):
        once = uuid.uuid4()
        for _ in range(2):
            do(owner, f"{reel}undo/", client_id=once)
        assert starts(owner, reel) == before


def test_clips_outlive_a_new_analysis(owner):
    video = owner.stock(rallies=3)
    reel = make(owner, video)
    analysis = analyse(video, rallies=2, shift_s=30)
    after = clips(owner, reel)
    assert [(clip["start_s"], clip["name"]) for clip in after] == [
        (3, "Clip at 0:03"),
        (33, "Rally 1"),
        (63, "Rally 2"),
    ]
    assert all(str(analysis.id) in clip["picture"] for clip in after)


def test_a_clip_is_withheld_while_its_video_is_not_the_owners_to_see(owner, other):
    theirs, own = owner.stock(title="Their final", rallies=2, audience="members"), other.stock(rallies=1)
    reel = make(other)
    Collection.objects.filter(videos=theirs).update(audience="private")
    assert [set(clip) == {"key"} for clip in clips(other, reel)] == [True, True, False]
    for path in (reel, "/reels/", f"{reel}suggestions/", f"{reel}share/"):
        assert str(theirs.id) not in other.get(path).text
    assert str(own.id) in other.get("/reels/").text
    assert other.send(f"{reel}add/", video=theirs.id, start_s=5, end_s=15).status_code == 404
    Collection.objects.filter(videos=theirs).update(audience="members")
    assert starts(other, reel) == [3, 33, 3]


def test_a_rater_gets_no_reel_of_a_video_that_they_have_yet_to_score(owner, rater, admin):
    video = owner.stock(rallies=6, audience="members")
    assert rater.send(f"/reels/new/?video={video.id}", length="30s").status_code == 400
    reel = make(admin, video, length="30s", order="countdown")
    admin.enter(video, "labels", 0, score=0.5)
    assert starts(admin, reel) == [None, None]
    assert admin.get(f"{reel}suggestions/").json() == {"cards": []}
    assert admin.send(f"{reel}files/csv/make/").status_code == 400


def test_a_reel_does_not_exist_for_anyone_else(owner, admin):
    reel = make(owner, owner.stock(rallies=2, audience="members"))
    for path in ("", "share/", "suggestions/", "files/mp4"):
        assert admin.get(reel + path).status_code == 404
    for path in ("drop/", "delete/", "links/", "files/mp4/make/", "uploads/logo/"):
        assert admin.send(reel + path).status_code == 404
    assert admin.send("/reels/new/", client_id=reel.split("/")[2]).status_code == 404


def test_pages_ask_no_more_of_the_database_for_more_reels_and_matches(owner):
    counts = []
    for matches in (2, 3):
        for _ in range(matches):
            owner.stock(rallies=2)
            reel = make(owner)
        with CaptureQueriesContext(connection) as queries:
            assert owner.get(reel).status_code == owner.get("/reels/").status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(1, 20)), max_size=12))
def test_added_clips_never_show_a_moment_twice(spans):
    held = []
    for start_s, length_s in spans:
        held += filter(None, [unseen_part(Clip("", "video", start_s, start_s + length_s), held)])
    seconds = [second for clip in held for second in range(clip.start_s, clip.end_s)]
    assert len(seconds) == len(set(seconds)) >= len(held) >= bool(spans)
