import uuid
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts import push
from accounts.models import Event
from library.models import Analysis, Edit, Job, Video
from library.stretches import Stretch, left_out
from ranking.labels import ratings_of
from reelrank import Ranker, Taste
from tests.simulated import analysed_match
from tests.stocked import analyse, restart


def stretches():
    return Analysis.objects.get().left_out


def test_a_break_is_listed_and_takes_no_part_until_it_is_restored(admin):
    video, whole = admin.stock(warm_up=10), analysed_match(0, 40)
    match = replace(whole, segments=whole.segments[10:], features=whole.features[10:])
    scores = admin.standing(video)["scores"]
    assert scores[:10] == [None] * 10
    assert scores[10:] == pytest.approx(Ranker().score(match), abs=0.01)
    page = admin.get(video.get_absolute_url()).text
    assert all(words in page for words in ("30 rallies in", "Warm-up", "0:00 to 5:00 · 10 rallies"))
    assert "30 rallies" in admin.get("/library/").text
    assert "0 of 30 scored" in admin.get(f"/videos/{video.id}/score/").text

    admin.edit(video, "restore", 0, 300)
    assert admin.standing(video)["scores"] == pytest.approx(Ranker().score(whole), abs=0.01)
    assert "40 rallies" in admin.get("/library/").text
    assert not Job.objects.exists()


def test_marks_and_scores_wait_while_their_rally_is_left_out(admin):
    video, unseen = admin.stock(), admin.stock(seed=1)
    admin.enter(video, "labels", 2, score=0.9)
    admin.enter(video, "labels", 20, score=0.3)
    admin.send(f"/videos/{video.id}/labels/finish/")
    admin.submit(video, liked=[2, 20], disliked=[3, 21])
    before = [admin.standing(each) for each in (video, unseen)]

    edit = admin.edit(video, "exclude", 0, 150)
    taste = Taste(Ranker())
    taste.update(Analysis.objects.get(video=video).measures, {15: True, 16: False})
    assert admin.standing(unseen)["scores"] == pytest.approx(taste.score(unseen.analysis.measures), abs=0.01)
    assert admin.standing(video)["marks"] == {"20": True, "21": False}
    (truth,) = (each.truth for each in ratings_of(Video.objects.all()))
    assert (len(truth), np.flatnonzero(np.isfinite(truth)).tolist()) == (35, [15])

    admin.undo(video, edit)
    assert [admin.standing(each) for each in (video, unseen)] == before
    assert "2 of 40 scored" in admin.get(f"/videos/{video.id}/score/").text


def test_a_taste_that_followed_edits_equals_one_read_from_the_start(owner):
    videos = [owner.stock(seed=seed) for seed in range(3)]
    for turn, index in enumerate([0, 1, 0, 2]):
        owner.submit(videos[index], liked=[turn, 10 + turn], disliked=[20 + turn])
    for turn, index in enumerate([2, 0, 1, 1, 0]):
        owner.standing(videos[0])
        owner.edit(videos[index], "exclude", 120 * turn, 120 * turn + 120)
    followed = owner.standing(videos[2])
    restart()
    assert owner.standing(videos[2]) == followed


def test_an_edit_reaches_whoever_sees_the_video_or_has_learned_from_it(owner, other):
    video = owner.stock(audience="members")
    other.submit(video, liked=[1])
    Event.objects.all().delete()
    owner.edit(video, "exclude", 35, 45)
    topics = set(Event.objects.values_list("topic", flat=True))
    assert topics >= {push.video_topic(video.id), push.LIBRARY, push.user_topic(other.user.pk)}
    page = other.get(video.get_absolute_url()).text
    assert ("Left out by hand" in page, "data-restore-stretch" in page) == (True, False)


def test_playback_and_replays_stop_short_of_a_stretch_but_a_rally_stays_whole(owner):
    video = owner.stock()
    row = next(row for row, each in enumerate(video.analysis.segments) if each["replays"])
    at_s = 30 * row
    edit = owner.edit(video, "exclude", at_s + 16, at_s + 34)
    rally, following = owner.rallies(video)[row : row + 2]
    assert (rally["playback"], following["playback"]) == ([at_s + 3, at_s + 16], [at_s + 34, at_s + 48])
    assert (rally["replays"], rally["extras"]["replays"]) == ([], 0)
    owner.undo(video, edit)
    assert owner.rallies(video) == video.analysis.segments

    owner.edit(video, "exclude", 11, 41)  # under half of the first rally, and over half of the second
    first, second = owner.rallies(video)[:2]
    assert (first["playback"], "left_out" in first, "left_out" in second) == ([3, 15], False, True)


def test_an_undo_gives_back_what_was_there_and_every_row_stays(owner):
    video = owner.stock(warm_up=10)
    edit = owner.edit(video, "exclude", 0, 400)
    assert stretches() == [[0, 400, "by hand"]]
    owner.undo(video, edit)
    assert stretches() == [[0, 300, "warm-up"]]
    owner.send(f"/videos/{video.id}/stretches/", kind="exclude", start_s=0, end_s=400, client_id=edit)
    assert stretches() == [[0, 300, "warm-up"]]
    assert [each.kind for each in Edit.objects.all()] == ["exclude", "undo"]


def test_edits_outlive_a_new_analysis_that_moves_the_edges(owner):
    video = owner.stock(warm_up=10)
    owner.edit(video, "restore", 0, 300)
    owner.edit(video, "exclude", 605, 615)
    owner.edit(video, "exclude", 1000, 9999)
    analyse(video, rallies=30, shift_s=2, warm_up=10)
    assert stretches() == [[605, 615, "by hand"]]
    assert [row for row, place in enumerate(owner.standing(video)["places"]) if not place] == [20]


def test_a_video_with_everything_left_out_says_why_and_offers_the_way_back(admin):
    video = admin.stock(rallies=3, warm_up=3)
    page = admin.get(video.get_absolute_url()).text
    assert all(words in page for words in ("Everything is left out", "(warm-up)", "Restore the whole video"))
    admin.submit(video)
    assert admin.get(f"/videos/{video.id}/score/").status_code == 200


@pytest.mark.parametrize(
    ("path", "fields", "cause"),
    [
        ("", {"start_s": 9000, "end_s": 9001}, "before the video ends, at 20:30"),
        ("", {"end_s": 5}, "must end after"),
        ("", {"end_s": "inf"}, "Enter a number"),
        ("", {"kind": "undo"}, "valid choice"),
        ("undo/", {"undoes": uuid.uuid4()}, "no such edit"),
    ],
)
def test_a_bad_edit_is_refused_in_words(owner, path, fields, cause):
    fields = {"kind": "exclude", "start_s": 5, "end_s": 15, **fields}
    response = owner.send(f"/videos/{owner.stock(rallies=40).id}/stretches/{path}", **fields)
    assert (response.status_code, cause in response.text) == (400, True)
    assert not Edit.objects.exists()


@given(st.lists(st.tuples(st.integers(0, 29), st.integers(1, 9), st.booleans()), max_size=8))
def test_of_overlapping_edits_the_latest_speaks(edits):
    expected = np.zeros(40, bool)
    expected[10:15] = True
    for start_s, length_s, excludes in edits:
        expected[start_s : start_s + length_s] = excludes
    found = left_out([Stretch(10, 15, "recap")], [(s, s + length, out) for s, length, out in edits])
    seconds = [second for each in found for second in range(each.start_s, each.end_s)]
    assert seconds == np.flatnonzero(expected).tolist()
