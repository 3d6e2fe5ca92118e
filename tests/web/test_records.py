"""Django's admin."""

import uuid

from accounts.models import User
from library.models import Job, Video
from ranking.models import Cut, Label
from tests.web.teaching import score_short_rallies_high, train


def test_every_kind_of_record_is_found_by_search_and_by_filter(admin, rater, work):
    final, semi = admin.stock(audience="members"), admin.stock(audience="members", title="Semi", seed=1)
    score_short_rallies_high(rater, final)
    rater.enter(semi, "labels", 0, kind="no_rally")
    train(admin, work)
    Job.objects.create(kind="analyse", video=semi, state="failed", error="The disk is full.")

    def found(path):
        listed = admin.get(f"/admin/{path}").context["cl"].result_list
        for each in listed[:1]:
            assert admin.get(f"/admin/{path.split('?')[0]}{each.pk}/change/").status_code == 200
        return len(listed)

    assert [found(f"accounts/user/?{query}") for query in ("", "q=RAT", "role__exact=admin")] == [2, 1, 1]
    assert [found(f"library/video/?{query}") for query in ("q=semi", "analysis__mode=fixed")] == [1, 0]
    assert [found(f"ranking/label/?{query}") for query in ("q=final", "kind__exact=no_rally")] == [20, 1]
    assert [found(f"ranking/modelversion/?{query}") for query in ("q=final", "imported__exact=1")] == [1, 0]
    assert [found(f"library/job/?{query}") for query in ("q=disk", "state__exact=queued")] == [1, 0]

    admin.post("/admin/library/job/", {"action": "try_again", "_selected_action": Job.objects.get().pk})
    assert Job.objects.get().state == "queued"


def test_a_comparison_that_is_tried_again_keeps_its_job_and_the_others_their_cause(admin):
    video = admin.stock()
    jobs = [Job.objects.create(kind="cut", state="failed", error="The disk is full.") for _ in "12"]
    for job in jobs:
        Cut.objects.create(user=admin.user, client_id=uuid.uuid4(), video=video, job=job)
    admin.post("/admin/library/job/", {"action": "try_again", "_selected_action": jobs[0].pk})
    found = Cut.objects.order_by("id").values_list("job__state", "job__error")
    assert list(found) == [("queued", ""), ("failed", "The disk is full.")]


def test_nothing_that_people_entered_can_be_changed_or_deleted(admin, rater):
    video = admin.stock(audience="members")
    rater.enter(video, "labels", 0, score=0.3)
    label = Label.objects.get()
    for path in (f"ranking/label/{label.pk}", f"library/video/{video.pk}", f"accounts/user/{rater.user.pk}"):
        assert admin.post(f"/admin/{path}/delete/", {"post": "yes"}).status_code == 403
    assert admin.post(f"/admin/ranking/label/{label.pk}/change/", {"score": 1}).status_code == 403
    assert (Label.objects.get().score, Video.objects.count()) == (0.3, 1)


def test_a_name_is_all_that_changes_here_and_never_into_someone_elses(admin, other):
    path = f"/admin/accounts/user/{other.user.pk}/change/"
    assert "looks like it" in admin.post(path, {"username": "ADMIN"}).text
    assert admin.post(path, {"username": "Ben", "role": "admin"}).status_code == 302
    assert dict(User.objects.values_list("username", "role")) == {"admin": "admin", "Ben": "member"}


def test_an_admin_who_is_scoring_a_video_sees_no_label_of_it(admin, rater):
    video = admin.stock(audience="members")
    for visitor in (rater, admin):
        visitor.enter(video, "labels", 0, score=0.3)
    assert not admin.get("/admin/ranking/label/").context["cl"].result_list
