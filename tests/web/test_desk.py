"""The desk's order, its labels, and a rater's way through the videos."""

import uuid

import numpy as np
import pytest

from library.models import Analysis, Video
from ranking.blind import unfinished
from ranking.labels import ratings_of
from ranking.models import Label
from tests.stocked import analyse
from tests.web.conftest import Visitor


def desk(video):
    return f"/videos/{video.id}/score/"


def order(visitor, video, query=""):
    return [rally["row"] for rally in visitor._json(desk(video) + query, "queue")["rallies"]]


def steps(visitor, video):
    return visitor._json(desk(video), "steps")


def undo(visitor, video):
    last = steps(visitor, video)[-1]["id"]
    assert visitor.send(f"/videos/{video.id}/labels/undo/", undoes=last).status_code == 204


def truth(video):
    found = ratings_of(Video.objects.filter(pk=video.pk))
    return {at: score for each in found for at, score in enumerate(each.truth.round(3)) if np.isfinite(score)}


def test_each_rater_has_an_order_of_their_own_that_edits_and_labels_leave_alone(admin, rater):
    video = admin.stock(audience="members")
    own = order(rater, video)
    assert sorted(own) == list(range(40))
    assert own not in (sorted(own), order(admin, video))
    rater.enter(video, "labels", own[0], score=0.4)
    admin.edit(video, "exclude", 0, 150)
    assert order(rater, video) == [row for row in own if row >= 5]


def test_the_least_sure_come_first_whatever_anyone_has_scored_them(admin, rater):
    video, seen = admin.stock(audience="members"), admin.stock(audience="members", seed=1)
    orders = []
    for score in (0.1, 1.0):
        for row in range(10):
            admin.enter(seen, "labels", row, score=score if row % 2 else 0.5)
        orders.append(order(rater, video, "?order=unsure"))
    assert orders[0] == orders[1] != order(rater, video)
    assert sorted(orders[0]) == list(range(40))
    features = np.log(video.analysis.measures.features)
    unusual = np.linalg.norm(features - features.mean(axis=0), axis=1)
    assert unusual[orders[0][:10]].mean() > 1.2 * unusual[orders[0][-10:]].mean()


def test_undo_goes_back_one_step_at_a_time_and_erases_nothing(admin):
    video = admin.stock()
    admin.enter(video, "labels", 3, score=0.2)
    admin.enter(video, "labels", 3, score=0.9)
    admin.enter(video, "labels", 3, kind="skip")
    assert truth(video) == {3: 0.9}
    admin.enter(video, "labels", 3, kind="no_rally")
    for expected in ({}, {3: 0.9}, {3: 0.9}, {3: 0.2}):
        assert truth(video) == expected
        assert video in unfinished(admin.user)
        undo(admin, video)
    assert (truth(video), steps(admin, video), Label.objects.count()) == ({}, [], 8)
    assert admin.standing(video)["cards"]


def test_nobody_undoes_anothers_label_or_an_import(admin, rater):
    video, ids = admin.stock(audience="members"), [uuid.uuid4() for _ in range(3)]
    admin.enter(video, "labels", 0, score=0.2, client_id=ids[0])
    imported = {"video": video, "start_s": 35, "end_s": 45, "score": 0.8, "batch": ids[2]}
    Label.objects.create(user=rater.user, client_id=ids[1], **imported)
    for each in ids:
        assert rater.send(f"/videos/{video.id}/labels/undo/", undoes=each).status_code == 400
    assert truth(video) == {0: 0.2, 1: 0.8}
    assert [(step["row"], step["imported"]) for step in steps(rater, video)] == [(1, True)]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"score": "nan"}, "Score"),
        ({"kind": "undo"}, "Kind"),
        ({"kind": "grade", "score": 0.7}, "0.55 (normal)"),
        ({"kind": "grade"}, "0.55 (normal)"),
        ({"kind": "skip", "score": 0.7}, "takes no score"),
    ],
)
def test_a_bad_label_is_refused_with_its_cause(admin, fields, cause):
    response = admin.send(f"/videos/{admin.stock().id}/labels/", start_s=5, end_s=15, **fields)
    assert (response.status_code, cause in response.text, Label.objects.count()) == (400, True, 0)


def test_a_general_video_takes_three_grades(admin):
    video = admin.stock()
    Analysis.objects.update(mode="general")
    page = admin.get(desk(video)).text
    assert page.count("data-give") == 3
    assert all(f">{name}<" in page for name in ("Highlight", "Normal", "Not a highlight"))
    admin.enter(video, "labels", 1, kind="grade", score=0.55)
    assert truth(video) == {1: 0.55}


def test_work_ends_with_the_last_judgement_and_a_skip_is_none(admin, rater):
    video = admin.stock(audience="members", rallies=3)
    admin.stock(audience="members", title="The other final")
    rater.enter(video, "labels", 0, score=0.5)
    rater.enter(video, "labels", 1, kind="no_rally")
    rater.enter(video, "labels", 2, kind="skip")
    assert video in unfinished(rater.user)
    rater.enter(video, "labels", 2, score=0.6)
    assert video not in unfinished(rater.user)
    assert "Next: The other final" in rater.get(desk(video)).text
    undo(rater, video)
    assert video in unfinished(rater.user)
    admin.edit(video, "exclude", 60, 90)
    assert video not in unfinished(rater.user)


def test_a_repeat_counts_once_and_a_late_label_reopens_nothing(admin):
    video, sent = admin.stock(), uuid.uuid4()
    for _ in range(2):
        admin.enter(video, "labels", 0, score=0.5, client_id=sent)
    admin.send(f"/videos/{video.id}/labels/finish/")
    admin.enter(video, "labels", 1, score=0.5)
    undo(admin, video)
    assert (len(steps(admin, video)), list(unfinished(admin.user))) == (1, [])


def test_labels_follow_their_rallies_into_a_new_analysis(admin):
    video = admin.stock()
    admin.enter(video, "labels", 4, score=0.7)
    assert truth(video) == {4: 0.7}
    analyse(video, shift_s=31)
    assert (truth(video), steps(admin, video)[0]["row"]) == ({3: 0.7}, 3)


def test_an_admin_sees_who_has_come_how_far_and_what_no_rater_can_see(admin, rater, owner):
    video, theirs = admin.stock(), owner.stock()
    page = admin.get("/training/").text
    assert page.count("No rater can see this video") == 2
    assert f'href="/collections/{video.collection_id}/"' in page
    assert f'href="/collections/{theirs.collection_id}/"' not in page
    assert "Invite a rater" in page

    share = {"name": "Club", "audience": "shared", "shared_with": [rater.user.pk]}
    admin.post(f"/collections/{video.collection_id}/", share)
    rater.enter(video, "labels", 0, score=0.5)
    rater.enter(video, "labels", 1, kind="skip")
    outsider = Visitor("outsider", "rater")
    page = admin.get("/training/").text
    assert (page.count("No rater can see"), "rater 1/40" in page, "outsider" in page) == (1, True, False)
    assert "1/40" not in outsider.get("/training/").text


def test_closing_a_video_stops_asking_for_it(admin, rater):
    first, second = (admin.stock(audience="members", seed=seed) for seed in range(2))
    for path in (f"/videos/{first.id}/labels/closed/", "/training/closed/"):
        assert rater.send(path, closed="true").status_code == 403
        assert admin.send(path, closed="perhaps").status_code == 400
    admin.send(f"/videos/{first.id}/labels/closed/", closed="true")
    assert list(unfinished(rater.user)) == [second]
    admin.send("/training/closed/", closed="true")
    assert not unfinished(rater.user)
    admin.send("/training/closed/", closed="false")
    assert "2 videos wait for your scores" in rater.get("/").text
    rater.send("/training/finish/")
    assert not unfinished(rater.user)
    assert "for your scores" not in rater.get("/").text
