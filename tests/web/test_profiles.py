"""The profile page, named profiles, exports, and who sees them."""

import csv
import json
import re
import uuid

import pytest

from feedback.log import active_profile
from feedback.models import Entry, Profile
from feedback.profiles.keeping import MOST_PROFILES

THIRDS = pytest.approx([1 / 3] * 3)


def figures(visitor, path="/profile/"):
    return json.loads(re.search('<script id="figures"[^>]*>(.*?)</script>', visitor.get(path).text)[1])


def create(visitor, name):
    assert visitor.send("/profiles/new/", name=name).status_code == 204
    return active_profile(visitor.user)


def exported(visitor, profile=None):
    return visitor.get(f"/profiles/{(profile or active_profile(visitor.user)).pk}/profile.json").json()


def teach(visitor, video, likes_long=False):
    """One round that marks the ten shortest rallies one way, and the ten longest the other."""
    lengths = [segment["features"]["hd"] for segment in video.analysis.segments]
    rows = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=likes_long)
    visitor.submit(video, liked=rows[:10], disliked=rows[-10:])


def refused(response, words):
    return response.status_code == 400 and words in response.text


@pytest.mark.parametrize("method", ["bayes", "subspace"])
def test_the_charts_show_weights_their_path_and_ra_as_the_rounds_gave_them(owner, method):
    owner.send("/profile/settings/", method=method)
    for seed, liked in enumerate((3, 6)):
        video = owner.stock(seed=seed)
        owner.submit(video, liked=owner.standing(video)["listed"][:liked])
    charts, rounds = figures(owner), exported(owner)["rounds"]
    start, *path = zip(*(line["y"] for line in charts["path"]["data"]), strict=True)
    assert start == THIRDS != path[-1]
    assert path == [tuple(each["weights"].values()) for each in rounds]
    assert owner.weights() == pytest.approx(path[-1])
    assert charts["ra"]["data"][0]["y"] == [3 / rounds[0]["shown"], 6 / rounds[1]["shown"]]


def test_each_liking_is_drawn_under_its_label_with_its_interval_and_its_verdict(owner):
    assert set(figures(owner)["likings"]["data"][-1]["text"]) == {"Unsure"}
    teach(owner, owner.stock())
    _, *traces, labels, verdicts = figures(owner)["likings"]["data"]
    dots = sorted(
        (y, x - below, x, x + above)
        for each in traces
        for y, x, below, above in zip(
            each["y"], each["x"], each["error_x"]["arrayminus"], each["error_x"]["array"], strict=True
        )
    )
    likings = exported(owner)["likings"]
    assert labels["text"] == [each["label"] for each in likings]
    for (y, *interval), label_y, each in zip(dots, labels["y"], likings, strict=True):
        assert 0 < y - label_y < 20
        assert interval == pytest.approx([each["low"], each["mean"], each["high"]])
    assert verdicts["text"][labels["text"].index("Long rallies")] == "Disliked"
    assert "dislikes long rallies" in owner.get("/profiles/").text


@pytest.mark.parametrize("method", ["bayes", "subspace"])
def test_sliders_rank_under_either_method_and_can_be_undone(owner, method):
    video, client_id = owner.stock(), uuid.uuid4()
    owner.send("/profile/settings/", method=method)
    before = owner.standing(video)["listed"]
    owner.send("/profile/weights/", visual=0, audio=10, temporal=30, client_id=client_id)
    assert owner.weights() == pytest.approx([0, 0.25, 0.75], abs=1e-6)
    assert owner.standing(video)["listed"] != before
    assert f'value="{client_id}"' in owner.get("/profile/").text
    owner.send("/profile/undo/", undoes=client_id)
    assert owner.standing(video)["listed"] == before


def test_the_page_says_that_the_sliders_set_the_weights_until_a_round_replaces_them(owner):
    video = owner.stock()
    owner.send("/profile/settings/", method="subspace")
    owner.send("/profile/weights/", visual=1, audio=0, temporal=0)
    owner.submit(video, disliked=[1])
    assert "Set with the sliders" in owner.get("/profile/").text
    owner.submit(video, liked=owner.standing(video)["listed"][:8])
    assert "Set with the sliders" not in owner.get("/profile/").text


def test_likings_show_the_marks_that_wait_for_their_round(owner):
    video = owner.stock()
    owner.send("/profile/settings/", method="subspace")
    untaught = exported(owner)["likings"], figures(owner)["likings"]
    owner.enter(video, "marks", 3, satisfying="false")
    assert exported(owner)["likings"] != untaught[0]
    assert figures(owner)["likings"]["data"][1:-2] != untaught[1]["data"][1:-2]


def test_a_switch_that_arrives_again_does_not_switch_back(owner):
    fan, coach, client_id = active_profile(owner.user), create(owner, "Coach"), uuid.uuid4()
    owner.send("/profiles/use/", profile=fan.pk, client_id=client_id)
    assert active_profile(owner.user) == fan
    owner.send("/profiles/use/", profile=coach.pk)
    assert owner.send("/profiles/use/", profile=fan.pk, client_id=client_id).status_code == 204
    assert active_profile(owner.user) == coach


def test_weights_that_mean_nothing_are_refused(owner):
    for visual, words in [
        (0, "above 0"),
        (-1, "Visual"),
        ("nan", "Visual"),
        (1e308, "Visual"),
        ("", "Visual"),
    ]:
        assert refused(owner.send("/profile/weights/", visual=visual, audio=0, temporal=0), words)
    assert not Entry.objects.exists()


def test_a_reset_touches_one_profile_and_can_be_undone(owner):
    video, client_id = owner.stock(), uuid.uuid4()
    teach(owner, video)
    fan = exported(owner)
    first, _ = active_profile(owner.user), create(owner, "Coach")
    teach(owner, video, likes_long=True)
    learned = owner.weights()
    owner.send("/profile/reset/", client_id=client_id)
    assert owner.weights() == THIRDS
    assert exported(owner, first)["marks"] == fan["marks"]
    assert f'value="{client_id}"' in owner.get("/profile/").text
    owner.send("/profile/undo/", undoes=client_id)
    assert owner.weights() == learned


def test_each_profile_ranks_by_its_own_marks_even_those_that_arrive_after_a_switch(owner):
    video = owner.stock()
    untaught, fan = owner.standing(video)["listed"], active_profile(owner.user)
    teach(owner, video)
    taught, coach = owner.standing(video)["listed"], create(owner, "Coach")
    assert owner.standing(video)["listed"] == untaught != taught
    owner.send("/profiles/use/", profile=fan.pk)
    owner.enter(video, "marks", 0, satisfying="true", profile=coach.pk)
    assert owner.standing(video)["listed"] == taught
    assert len(exported(owner, coach)["marks"]) == 1


def test_names_are_checked_and_a_profile_sent_twice_is_made_once(owner):
    first, client_id = active_profile(owner.user), uuid.uuid4()
    for _ in range(2):
        assert owner.send("/profiles/new/", name=" As a\ncoach ", client_id=client_id).status_code == 204
    assert [each.name for each in owner.user.profiles.all()] == [first.name, "As a coach"]
    for path in ("/profiles/new/", "/profiles/rename/"):
        for name, words in [("AS A COACH", "already have"), (" ", "required"), ("x" * 41, "at most 40")]:
            assert refused(owner.send(path, profile=first.pk, name=name), words)
    assert owner.send("/profiles/rename/", profile=first.pk, name=first.name.upper()).status_code == 204
    assert Profile.objects.get(pk=first.pk).name == first.name.upper()
    for number in range(2, MOST_PROFILES):
        create(owner, str(number))
    assert refused(owner.send("/profiles/new/", name="One more"), f"keep {MOST_PROFILES}")


def test_a_profile_is_lost_only_by_removing_it_and_then_deleting_it(owner):
    first, coach = active_profile(owner.user), create(owner, "Coach")
    teach(owner, owner.stock())
    learned = owner.weights()
    assert refused(owner.send("/profiles/delete/", profile=coach.pk), "Only a removed")
    owner.send("/profiles/remove/", profile=coach.pk)
    assert owner.weights() == THIRDS
    assert refused(owner.send("/profiles/remove/", profile=first.pk), "only profile")
    assert refused(owner.send("/profiles/use/", profile=coach.pk), "Restore it first")

    owner.send("/profiles/restore/", profile=coach.pk)
    assert active_profile(owner.user) == first
    owner.send("/profiles/use/", profile=coach.pk)
    assert owner.weights() == learned

    for step in ("remove", "delete"):
        owner.send(f"/profiles/{step}/", profile=coach.pk)
    assert (Profile.objects.get(), Entry.objects.count()) == (first, 0)


def test_exports_hold_the_marks_and_keep_titles_as_text_and_private(owner, other):
    own, lent = owner.stock(title="=1+1"), other.stock(title="Lent", audience="members")
    profile = create(owner, 'Тренер "A"')
    owner.submit(own, liked=[2])
    owner.enter(lent, "marks", 5, satisfying="false")
    other.post(f"/collections/{lent.collection_id}/", {"name": "Club", "audience": "private"})

    response = owner.get(f"/profiles/{profile.pk}/marks.csv")
    assert re.fullmatch(
        r"attachment; filename\*=utf-8''reelrank-owner-[%\w]+-a-marks.csv", response["Content-Disposition"]
    )
    rows = list(csv.DictReader(response.content.decode("utf-8-sig").splitlines()))
    assert [(row["title"], row["satisfying"]) for row in rows] == [("'=1+1", "True"), ("", "False")]
    assert [float(rows[0]["start_s"]), float(rows[0]["end_s"])] == pytest.approx(
        own.analysis.spans_s[2], abs=1e-3
    )

    whole = exported(owner)
    assert [each["title"] for each in whole["marks"]] == ["=1+1", None]
    assert [each["kind"] for each in whole["log"]] == ["mark", "round", "mark"]
    assert list(whole["weights"].values()) == owner.weights()


def test_admins_see_any_profile_and_nobody_else_does(owner, rater, admin):
    profile = create(owner, "Secret taste")
    teach(owner, owner.stock())
    page, files = f"/people/{owner.user.pk}/profiles/{profile.pk}/", f"/profiles/{profile.pk}/"
    paths = [page, f"/people/profiles/?compare={profile.pk}", f"{files}profile.json", f"{files}marks.csv"]
    assert [rater.get(path).status_code for path in paths] == [403, 403, 404, 404]
    assert [admin.get(path).status_code for path in paths] == [200] * 4
    assert "Secret taste" not in rater.get("/profiles/").text + rater.get("/profile/").text
    assert figures(admin, page) == figures(owner)
    assert "data-send" not in admin.get(page).text

    create(owner, "Second")
    owner.send("/profiles/remove/", profile=profile.pk)
    assert [admin.get(path).status_code for path in paths] == [404, 400, 404, 404]


def test_not_even_an_admin_changes_anothers_profile(owner, admin):
    fields = {"profile": create(owner, "Coach").pk, "name": "Taken", "visual": 1, "audio": 0, "temporal": 0}
    paths = [f"/profiles/{step}/" for step in ("use", "rename", "remove", "restore", "delete")]
    for path in (*paths, "/profile/weights/", "/profile/reset/", "/profile/settings/"):
        assert admin.send(path, **fields).status_code == 404, path
    assert not Entry.objects.exists()


def test_admins_compare_a_few_profiles_whose_names_stay_text(owner, other, admin):
    video, profiles = owner.stock(audience="members"), [create(other, "<b>Long</b>"), create(owner, "Short")]
    teach(other, video, likes_long=True)
    teach(owner, video)

    def path():
        return "/people/profiles/?" + "&".join(f"compare={each.pk}" for each in profiles)

    charts = figures(admin, path())
    assert [bars["y"] for bars in charts["weights"]["data"]] == [other.weights(), owner.weights()]
    long, short, labels, _ = charts["likings"]["data"]
    row = labels["text"].index("Long rallies")
    assert short["x"][row] < 0 < long["x"][row]
    assert long["name"] == "other: &lt;b&gt;Long&lt;/b&gt;"
    for response in (admin.get(path()), other.get("/profile/"), other.get("/profiles/")):
        assert "&lt;b&gt;Long" in response.text
        assert "<b>" not in response.text

    profiles += [create(owner, str(number)) for number in range(4)]
    assert refused(admin.get(path()), "Choose up to 5")
    assert refused(admin.get("/people/profiles/?compare=nonsense"), "is gone")
