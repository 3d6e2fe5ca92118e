"""Tags, notes, players and winners, as the panel under a rally reads and writes them."""

import pytest

from library.models import Video
from library.models.notes import Note
from tests.noted import name_players, remark, say_winner, span_of
from tests.stocked import analyse


def read(visitor, video):
    return visitor.get(f"/videos/{video.id}/notes/").json()


def remarks(visitor, video):
    rallies = enumerate(read(visitor, video)["rallies"])
    said = {row: [(each["author"], each["text"]) for each in rally["remarks"]] for row, rally in rallies}
    return {row: each for row, each in said.items() if each}


def column(visitor, video, name):
    return [rally[name] for rally in read(visitor, video)["rallies"]]


def test_a_remark_is_its_authors_until_they_show_it(owner, other, admin):
    video = owner.stock(rallies=4, audience="members")
    first = remark(other, video, 1, text="Late on the forehand", tags=" Net,net , drop  shot,")

    assert read(other, video)["rallies"][1]["remarks"][0]["tags"] == ["Net", "drop shot"]
    assert read(other, other.stock(rallies=1))["tags"] == ["drop shot", "Net"]
    for outsider in (owner, admin):
        assert (remarks(outsider, video), read(outsider, video)["tags"]) == ({}, [])

    shown = remark(other, video, 1, text="Early", shared="true", replaces=first)
    assert remarks(owner, video) == {1: [("other", "Early")]}
    remark(owner, video, 1, text="Mine", replaces=shown)
    assert remarks(owner, video) == {1: [("other", "Early"), (None, "Mine")]}

    remark(other, video, 1, replaces=shown)
    assert (remarks(other, video), remarks(owner, video)) == ({}, {1: [(None, "Mine")]})
    assert Note.objects.count() == 4


def test_whoever_manages_a_video_takes_a_shared_remark_off_and_its_author_keeps_it(owner, other, rater):
    video = owner.stock(rallies=2, audience="members")
    rude = remark(other, video, 1, text="Rude", tags="awful", shared="true")
    remark(other, video, 0, text="Kind", shared="true")
    hiding = {"path": f"/videos/{video.id}/notes/hide/", "remark": rude, **span_of(video, 1)}
    assert rater.send(**hiding).status_code == 403
    assert len(remarks(rater, video)) == 2

    assert owner.send(**hiding).status_code == 204
    assert remarks(owner, video) == remarks(rater, video) == {0: [("other", "Kind")]}
    assert "awful" not in owner.get("/rallies/").text
    (kept,) = read(other, video)["rallies"][1]["remarks"]
    assert (kept["text"], kept["shared"], kept["hidden"]) == ("Rude", False, True)


def test_a_repeat_counts_once_and_two_tabs_lose_nothing(owner):
    video = owner.stock(rallies=4)
    sent = remark(owner, video, 0, text="One tab")
    remark(owner, video, 0, text="One tab", client_id=sent)
    remark(owner, video, 0, text="Another")
    assert remarks(owner, video) == {0: [(None, "One tab"), (None, "Another")]}


def test_only_those_who_manage_a_video_say_who_played_and_won(owner, other, admin):
    video = owner.stock(rallies=3, audience="members")
    for kind in ("winner", "players"):
        answer = other.send(f"/videos/{video.id}/notes/{kind}/", side=1, player_1="Me", **span_of(video, 0))
        assert (answer.status_code, "owner" in answer.text) == (403, True)
    say_winner(admin, video, 0, 2)
    say_winner(owner, video, 1, 1)
    say_winner(owner, video, 2, 1)
    say_winner(owner, video, 2, 0)
    assert column(other, video, "winner") == [2, 1, 0]
    assert (read(other, video)["manages"], read(owner, video)["manages"]) == (False, True)


def test_notes_of_a_private_video_are_absent(owner, other):
    video = owner.stock(rallies=3)
    assert other.get(f"/videos/{video.id}/notes/").status_code == 404
    assert other.send(f"/videos/{video.id}/notes/remark/", text="x", **span_of(video, 0)).status_code == 404


@pytest.mark.parametrize(
    ("players", "sides"),
    [("AB", [["A"], ["B"]]), ("ABCD", [["A", "B"], ["C", "D"]]), ("A", [["A"], []]), ("ABC", [[], []])],
)
def test_the_videos_own_players_play_until_others_are_named(owner, players, sides):
    video = owner.stock(rallies=4)
    assert column(owner, video, "sides")[0] == [[], []]
    Video.objects.update(players=list(players))
    name_players(owner, video, 2, player_1="Eve", player_2="Fay", partner_2="Gus")
    assert column(owner, video, "sides") == [sides] * 2 + [[["Eve"], ["Fay", "Gus"]]] * 2


def test_a_win_follows_its_player_to_the_other_side_and_outlasts_a_new_spelling(owner):
    video = owner.stock(rallies=2, players=["Ann", "Bob"])
    say_winner(owner, video, 0, 1)
    name_players(owner, video, 0, player_1="Bob", player_2="ann")
    assert column(owner, video, "winner") == [2, 0]
    name_players(owner, video, 0, player_1="Anne", player_2="Bob")
    assert column(owner, video, "winner") == [1, 0]


def test_notes_outlive_edits_and_new_analyses(owner):
    video = owner.stock(rallies=6)
    remark(owner, video, 3, text="Here")
    say_winner(owner, video, 3, 2)
    name_players(owner, video, 3, player_1="Ann", player_2="Bob")
    before = (remarks(owner, video), column(owner, video, "winner"), column(owner, video, "sides"))

    owner.undo(video, owner.edit(video, "exclude", **span_of(video, 3)))
    analyse(video, 6, shift_s=-0.4)
    assert (remarks(owner, video), column(owner, video, "winner"), column(owner, video, "sides")) == before

    analyse(video, 2)
    assert (remarks(owner, video), column(owner, video, "winner")) == ({}, [0, 0])
    analyse(video, 6)
    assert remarks(owner, video) == {3: [(None, "Here")]}


def test_bad_input_is_refused_with_its_cause(owner):
    video = owner.stock(rallies=2)
    for kind, fields, cause in [
        ("remark", {"text": "x" * 2001}, "at most 2000 characters"),
        ("remark", {"tags": ",".join(map(str, range(21)))}, "at most 20"),
        ("remark", {"tags": "x" * 101}, "at most 100 characters"),
        ("remark", {"replaces": "all"}, "UUID"),
        ("remark", {"start_s": 1e6, "end_s": 2e6}, "before the video ends"),
        ("players", {"player_1": "Ann", "partner_2": "ANN"}, "named twice"),
        ("winner", {"side": 3}, "less than or equal to 2"),
        ("winner", {"side": 1, "end_s": "nan"}, "Enter a number"),
    ]:
        answer = owner.send(f"/videos/{video.id}/notes/{kind}/", **span_of(video, 0) | fields)
        assert (answer.status_code, cause in answer.text) == (400, True), answer.text
    assert not Note.objects.exists()


def test_links_use_the_public_address(owner, settings):
    video = owner.stock(rallies=2)
    settings.PUBLIC_URL = "https://video.example.org"
    assert read(owner, video)["page"] == f"https://video.example.org/videos/{video.id}/"
