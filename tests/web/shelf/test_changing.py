import html
import re
from datetime import date

from library.access import shareable_videos
from library.models import Collection, Job
from tests.web.shelf.shelving import act, stored, titles


def settle(visitor, video, **fields):
    known = {"title": video.title, "collection": video.collection_id}
    return visitor.post(f"/videos/{video.id}/edit/", known | fields)


def test_settings_keep_one_spelling_of_a_name_and_the_match_links_to_the_library(owner, other):
    other.stock(rallies=2, title="Unseen", players=["ANN & BO"])
    owner.stock(rallies=2, title="First", players=["Iga Świątek"], event="Rome")
    video = owner.stock(rallies=2, title="Second")
    facts = {"event": "ROME", "played_on": "2024-05-18", "tags": "final", "sport": "Tennis"}
    assert settle(owner, video, players=" iga  ŚWIĄTEK,, ann & bo , Ann & Bo", **facts).status_code == 302
    assert (stored("players")["Second"], stored("event")["Second"]) == (["Iga Świątek", "ann & bo"], "Rome")
    assert 'value="Iga Świątek, ann &amp; bo"' in owner.get(f"/videos/{video.id}/edit/").text
    settle(owner, video, players="Iga Świątek, Ann & Bo", **facts)
    assert stored("players")["Second"] == ["Iga Świątek", "Ann & Bo"]

    links = re.findall(r'class="chip" href="(/library/.*?)"', owner.get(video.get_absolute_url()).text)
    counts = [re.search(r'id="found">(\d+)', owner.get(html.unescape(link)).text)[1] for link in links]
    assert counts == ["2", "1", "2", "1", "1", "1"]

    assert "at most 100 characters" in settle(owner, video, title="Lost", tags="x" * 101).text
    assert (
        "more than 200 tags" in settle(owner, video, title="Lost", tags=",".join(map(str, range(201)))).text
    )
    assert stored("tags")["Second"] == ["final"]
    settle(owner, video, players="", played_on="")
    assert (stored("players")["Second"], stored("played_on")["Second"]) == ([], None)
    assert not Job.objects.exists()


def test_a_bulk_edit_changes_only_what_was_filled_in_and_only_the_selection(owner):
    videos = [owner.stock(rallies=2, title=name, players=["ann", name], event="Cup") for name in "ABC"]
    change = {"add_tags": "Clay, night", "remove_players": "a, ANN", "played_on": "2020-02-29"}
    assert act(owner, "change", videos[:2], **change, sport="Padel").status_code == 204
    assert stored("players") == {"A": [], "B": ["B"], "C": ["ann", "C"]}
    assert stored("played_on") == {"A": date(2020, 2, 29), "B": date(2020, 2, 29), "C": None}
    act(owner, "change", videos[1:], add_tags="CLAY", remove_tags="night", clear_event="on")
    assert stored("tags") == {"A": ["Clay", "night"], "B": ["Clay"], "C": ["Clay"]}
    assert (stored("event"), stored("sport")["B"]) == ({"A": "Cup", "B": "", "C": ""}, "padel")
    act(owner, "change", videos, add_tags="clay")
    assert stored("tags") == {"A": ["clay", "night"], "B": ["clay"], "C": ["clay"]}
    act(owner, "analyse", videos[1:])
    assert {job.video for job in Job.objects.all()} == set(videos[1:])


def test_moving_videos_changes_who_sees_them_and_who_may_share_them(owner, other):
    videos = [owner.stock(rallies=2, title=name) for name in "AB"]
    club = Collection.objects.create(owner=owner.user, name="Club", audience="members")
    foreign = Collection.objects.create(owner=other.user, name="Theirs", audience="members")
    assert act(owner, "change", videos, collection=foreign.id).status_code == 400
    act(owner, "change", videos[:1], collection=club.id)
    assert (titles(other), list(shareable_videos(other.user))) == (["A"], [])
    owner.post(f"/collections/{club.id}/", {"name": "Club", "audience": "members", "viewers_share": "on"})
    assert (list(shareable_videos(other.user)), shareable_videos(owner.user).count()) == (videos[:1], 2)


def test_a_bulk_action_changes_all_or_nothing_and_says_why(owner, other, rater):
    own = owner.stock(rallies=2, title="Own")
    full = owner.stock(rallies=2, title="Full", tags=list(map(str, range(200))))
    seen, hidden = other.stock(rallies=2, title="Seen", audience="members"), rater.stock(rallies=2)
    for action in ("change", "analyse", "remove"):
        assert "an admin can change “Seen”" in act(owner, action, [own, seen], add_tags="x").text
        assert "1 of them is no longer in the library" in act(owner, action, [own, hidden], add_tags="x").text
        assert "Select some first" in act(owner, action, []).text
    assert "“Full” would have more than" in act(owner, "change", [own, full], add_tags="x").text
    assert "Fill in what" in act(owner, "change", [own], add_tags=" , ").text
    assert "not both" in act(owner, "change", [own], event="Cup", clear_event="on").text
    assert (stored("tags")["Own"], stored("event")["Own"], Job.objects.count()) == ([], "", 0)
