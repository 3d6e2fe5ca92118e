"""No score of a video reaches someone who is still to score it."""

import re

import pytest

from feedback.log import active_profile
from feedback.models import Entry
from tests.web.conftest import Visitor

TELLING = re.compile(r'"(scores?|places|why|parts|features|extras|ammv|replays)\\?":|id=\\?"timeline')


def both_ways(visitor, path):
    """The page, and the regions that its socket is sent."""
    return visitor.get(path).text + visitor.get(path, headers={"Accept": "application/json"}).text


def finish(visitor, video):
    assert visitor.send(f"/videos/{video.id}/labels/finish/").status_code == 204


def test_a_raters_match_page_and_desk_hold_no_score_until_they_finish(admin, rater):
    video = admin.stock(audience="members")
    admin.enter(video, "labels", 0, score=0.37)
    page = video.get_absolute_url()
    for path in (page, f"{page}score/", f"{page}score/?order=unsure", "/training/"):
        text = both_ways(rater, path)
        assert not TELLING.search(text), path
        assert "0.37" not in text
    assert all(words in rater.get(page).text for words in ("Continue scoring", "Finish and show the ranking"))
    finish(rater, video)
    assert TELLING.search(both_ways(rater, page))


def test_members_owners_and_admins_who_have_not_begun_see_the_ranking(admin, rater, other):
    video = rater.stock(audience="members")
    for visitor in (admin, rater, other):
        assert visitor.standing(video)["cards"]
    for visitor in (admin, rater):
        visitor.enter(video, "labels", 0, score=0.5)
        assert not TELLING.search(both_ways(visitor, video.get_absolute_url()))


@pytest.mark.parametrize("path", ["/", "/taste-test/"])
def test_lists_across_the_library_leave_it_out(admin, rater, path):
    hidden, shown = (admin.stock(audience="members", seed=seed) for seed in range(2))
    assert rater.standing(path)["cards"] == []
    finish(rater, shown)
    assert {card["video"] for card in rater.standing(path)["cards"]} == {str(shown.id)}
    assert str(hidden.analysis.id) not in re.search('id="sight">(.*?)<', rater.get(path).text)[1]


def test_a_round_on_it_is_refused_and_a_late_mark_is_kept_unseen(admin, rater):
    video = admin.stock(audience="members")
    rater.enter(video, "marks", 3, satisfying="true")
    response = rater.send(f"/videos/{video.id}/rounds/")
    assert (response.status_code, "until you finish" in response.text) == (400, True)
    rater.send("/for-you/marks/", video=video.id, start_s=5, end_s=15, satisfying="true")
    assert rater.standing("/")["cards"] == []
    assert rater.send("/for-you/rounds/").status_code == 204
    assert Entry.objects.get(kind="round").value == {"passing": [], "next_best": [], "satisfied": {}}
    finish(rater, video)
    assert rater.standing(video)["marks"] == {"0": True, "3": True}


def test_past_rounds_give_no_order_away_not_even_anothers_to_an_admin(admin):
    viewer, video = Visitor("viewer"), admin.stock(audience="members", title="Hidden final")
    admin.stock(audience="members", seed=1)
    paths = ["/sessions/", "/sessions/?round=library-1-1", "/profile/"]
    for visitor in (admin, viewer):
        visitor.submit(video, liked=[1])
        visitor.send("/for-you/marks/", video=video.id, start_s=5, end_s=15, satisfying="true")
        visitor.send("/for-you/rounds/")
        profile = active_profile(visitor.user).pk
        paths.append(f"/people/{visitor.user.pk}/profiles/{profile}/")
        paths += re.findall(r'href="([^"]+\.(?:json|csv))"', visitor.get("/profile/").text)
    assert len(paths) == 9

    def naming():
        return [path for path in paths if re.search(f"{video.id}|Hidden final", admin.get(path).text)]

    assert naming() == paths
    admin.enter(video, "labels", 0, score=0.5)
    assert naming() == []
    finish(admin, video)
    assert naming() == paths


def test_a_profile_whose_rounds_are_all_hidden_still_has_a_place_for_each_chart(admin):
    video = admin.stock()
    admin.submit(video, liked=[1])
    admin.enter(video, "labels", 0, score=0.5)
    page, figures = admin.get("/profile/").text, admin._json("/profile/", "figures")
    assert "ra" in figures
    assert all(f'id="{name}"' in page for name in figures)


def test_a_new_rater_is_told_what_waits(admin, rater):
    assert "Nothing waits for your scores yet" in rater.get("/").text
    video = admin.stock(audience="members")
    assert f'href="/videos/{video.id}/score/"' in rater.get("/").text
    assert "for your scores" not in admin.get("/").text
