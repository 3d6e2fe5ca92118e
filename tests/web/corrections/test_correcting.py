"""Trimming, splitting, merging and adding, from the request to the ranked list."""

import uuid

import pytest
from django.http import QueryDict

import reelrank
from feedback.browse.filters import matching
from library import own_spans
from library.jobs import queue
from library.jobs.runner import execute
from library.models import Edit, Job, Video
from library.shelf import bin
from ranking.labels import ratings_of
from ranking.models import Label
from reelrank.remeasure import Remeasurer
from tests.noted import name_players, remark, say_winner, span_of
from tests.simulated import analysed_match
from tests.stocked import analyse
from tests.web.corrections.steps import correct, current, filmed, post, sheet, spans
from tests.web.reels.steps import clips, make

FOUND = [(5, 15), (35, 45), (65, 75), (95, 105)]


@pytest.fixture
def measured(monkeypatch):
    """The spans that are decoded."""
    seen, measure = [], Remeasurer.measure

    def noted(self, span, *rest):
        seen.append((span.start_s, span.end_s))
        return measure(self, span, *rest)

    monkeypatch.setattr(Remeasurer, "measure", noted)
    return seen


def folders(video):
    return {each.name for each in (video.folder / "pictures").iterdir()}


def test_only_what_changed_is_measured_and_undo_brings_back_every_bit(owner, work, measured):
    video = filmed(owner)
    found, scores = current(video), owner.standing(video)["scores"]
    (found.folder / "3.jpg").write_bytes(b"the last")
    split = correct(owner, video, "split", (35, 45), (35, 38), (38, 45))
    added = correct(owner, video, "add", (80, 86), (80, 86))
    wanted = [(5, 15), (35, 38), (38, 45), (65, 75), (80, 86), (95, 105)]
    assert [tuple(each["span"]) for each in sheet(owner, video)["rallies"]] == wanted
    assert spans(video) == FOUND
    work()

    now = current(video)
    assert (spans(video), measured) == (wanted, [(35, 38), (38, 45), (80, 86)])
    assert [now.segments[row] for row in (0, 5)] == [found.segments[row] for row in (0, 3)]
    assert now.segments[3]["features"] == found.segments[2]["features"]
    assert [each["features"]["hd"] for each in now.segments[1:3]] == [3, 7]
    assert now.segments[1]["playback"][1] == 38 == now.segments[2]["playback"][0]
    assert owner.get(f"{now.pictures_url}5.jpg").content == b"the last"
    assert owner.get(f"{now.pictures_url}4.jpg").content.startswith(b"\xff\xd8")
    strokes_s = owner.get(sheet(owner, video)["events"]).json()["strokes"]
    assert {int(each // 30) for each in strokes_s} == {0, 2, 3}
    assert len(owner.standing(video)["scores"]) == 6
    assert "Undo adding 1:20" in owner.get(video.get_absolute_url()).text

    video.source.path.rename(video.folder / "moved")
    for each in (split, added):
        owner.undo(video, each)
    work()
    assert (current(video).segments, owner.standing(video)["scores"]) == (found.segments, scores)
    assert folders(video) == {str(found.id), str(current(video).id)}


def test_all_that_was_entered_follows_its_rally_through_corrections_a_new_analysis_and_undo(admin, work):
    video = filmed(admin, players=["Ann", "Bob"])
    name_players(admin, video, 2, player_1="Cy", player_2="Ann")
    name_players(admin, video, 3, player_1="Di", player_2="Ann")
    for row, liked in enumerate(["true", "false", "true", "true"]):
        admin.enter(video, "marks", row, satisfying=liked)
        remark(admin, video, row, tags=str(row))
        say_winner(admin, video, row, 2 - row % 2)
        scored = {"video": video, "score": 0.2 * row + 0.2, **span_of(video, row)}
        Label.objects.create(user=admin.user, client_id=uuid.uuid4(), **scored)
    reel = make(admin, video)
    cut = [(clip["start_s"], clip["end_s"]) for clip in clips(admin, reel)]
    assert len(cut) == 4

    def entered():
        """Of each rally that counts: its mark, its score, its tags and its winner."""
        work()
        assert [(clip["start_s"], clip["end_s"]) for clip in clips(admin, reel)] == cut
        (ratings,) = ratings_of(Video.objects.all())
        found = matching(admin.user, QueryDict("sort=time"))
        said = [("".join(each.tags), *each.winners) for each in found.notes(found.indices)]
        marks = list(admin.standing("/rallies/?sort=time")["marks"].values())
        assert len(admin.standing(video)["marks"]) == len(marks)
        return list(zip(marks, ratings.truth.round(1).tolist(), said, strict=True))

    before = entered()
    assert [each[2] for each in before] == [("0", "Bob"), ("1", "Ann"), ("2", "Ann"), ("3", "Di")]
    assert [each[:2] for each in before] == [(True, 0.2), (False, 0.4), (True, 0.6), (True, 0.8)]
    made = [
        correct(admin, video, "trim", (5, 15), (13, 15)),
        correct(admin, video, "trim", (76, 105), (76, 105)),  # its middle is now before its old start
        correct(admin, video, "split", (35, 45), (35, 38), (38, 45)),
        admin.edit(video, "exclude", 38, 45),
    ]
    assert (entered(), spans(video)) == (before, [(13, 15), (35, 38), (65, 75), (76, 105)])

    made.append(correct(admin, video, "merge", (13, 38), (13, 38)))
    merged = [(False, 0.4, ("01", "Ann")), *before[2:]]
    assert entered() == merged
    analyse(video, rallies=4, shift_s=0.7)
    assert (entered(), spans(video)) == (merged, [(13, 38), (65.7, 75.7), (76, 105)])
    for each in reversed(made):
        admin.undo(video, each)
    assert (entered(), spans(video)[0]) == (before, (5.7, 15.7))


def test_a_rally_that_is_added_counts_even_where_the_video_is_left_out(owner, work):
    video = filmed(owner, warm_up=2)
    added = correct(owner, video, "add", (33, 40), (33, 40))
    assert spans(video) == FOUND[2:]
    work()
    assert spans(video) == [(33, 40), *FOUND[2:]]
    owner.undo(video, added)
    work()
    assert (spans(video), current(video).spans_s.tolist()) == (FOUND[2:], list(map(list, FOUND)))


def test_a_new_analysis_is_never_shown_without_the_corrections(owner, work, monkeypatch):
    video = filmed(owner)
    trim = correct(owner, video, "trim", (35, 45), (36, 39))
    work()

    def slowly(*_, **__):
        correct(owner, video, "merge", (65, 105), (65, 105))
        execute(queue.claim(Job.objects.get(kind="measure").id))
        assert spans(video) == [(5, 15), (36, 39), (65, 105)]
        return analysed_match(1, 4, shift_s=1.5)

    monkeypatch.setattr(reelrank, "analyse", slowly)
    queue.add("analyse", video)
    execute(queue.claim(Job.objects.get().id))
    assert spans(video) == [(6.5, 16.5), (36, 39), (65, 105)]
    assert (len(folders(video)), Job.objects.filter(kind="measure").count()) == (2, 0)
    owner.undo(video, trim)
    work()
    assert spans(video)[1] == (36.5, 46.5)


@pytest.mark.parametrize("meanwhile", ["corrected", "analysed", "killed"])
def test_whatever_happens_while_it_is_measured_ends_well(owner, admin, work, monkeypatch, meanwhile):
    video, measure = filmed(owner), Remeasurer.measure

    def interrupted(self, *given):
        monkeypatch.setattr(Remeasurer, "measure", measure)
        if meanwhile == "corrected":  # by someone who has not seen the split
            correct(admin, video, "trim", (35, 45), (37, 45))
        elif meanwhile == "analysed":
            analyse(video, rallies=4, shift_s=1)
        else:
            queue.cut_short(Job.objects.get())
        return measure(self, *given)

    monkeypatch.setattr(Remeasurer, "measure", interrupted)
    correct(owner, video, "split", (35, 45), (35, 40), (40, 45))
    work()
    assert (
        spans(video)[:-2]
        == {
            "corrected": [(5, 15), (37, 45)],
            "analysed": [(6, 16), (35, 40), (40, 45)],
            "killed": [(5, 15), (35, 40), (40, 45)],
        }[meanwhile]
    )
    assert not Job.objects.exists()
    assert (current(video).folder / "1.jpg").read_bytes()


def test_without_the_original_a_correction_waits_and_says_why(owner, work):
    video = filmed(owner)
    moved = video.source.path.rename(video.folder / "moved")
    correct(owner, video, "trim", (5, 15), (6, 15))
    work()
    page = owner.get(f"/videos/{video.id}/correct/").text
    assert "The original file is missing" in page
    assert str(video.folder) not in page
    assert spans(video) == FOUND
    moved.rename(video.source.path)
    assert owner.post(f"/videos/{video.id}/corrections/measure/").status_code == 204
    work()
    assert (spans(video)[0], Job.objects.count()) == ((6, 15), 0)
    assert set(owner.get(sheet(owner, video)["frames"]).json()) == {0, 500}


def test_a_video_that_is_binned_meanwhile_is_corrected_when_it_comes_back(owner, work):
    video = filmed(owner)
    correct(owner, video, "trim", (5, 15), (6, 15))
    bin.put(owner.user, [video])
    bin.restore(list(Video.with_binned.all()))
    work()
    assert spans(video)[0] == (6, 15)


def test_imported_spans_are_corrected_like_any_others(owner, work):
    video = filmed(owner, rallies=1, mode="general")
    own_spans.set_spans(owner.user, uuid.uuid4(), video, [(2, 6), (6, 10), (20, 24)])
    work()
    correct(owner, video, "trim", (2, 10), (2, 8), (8, 10))
    work()
    assert (spans(video), current(video).imported) == ([(2, 8), (8, 10), (20, 24)], True)
    assert current(video).signatures[:2].any(axis=1).all()
    own_spans.set_spans(owner.user, uuid.uuid4(), video, [(2, 6), (6, 10), (20, 24)])
    assert not Job.objects.exists()


def test_what_cannot_be_a_rally_is_refused_and_a_repeat_counts_once(owner, other):
    video = owner.stock(rallies=70, audience="members")
    for cause, kind, given in [
        ("too short", "trim", [(5, 5.2)]),
        ("overlaps", "split", [(5, 11), (10, 15)]),
        ("give 2 spans", "split", [(5, 15)]),
        ("past the end", "add", [(5, 9000)]),
        ("30 minutes", "merge", [(5, 2000)]),
        ("must overlap", "trim", [(50, 55)]),
        ("not a start and an end", "add", [("5", None)]),
        ("not a number", "add", [(5, float("nan"))]),
        ("Kind", "exclude", [(5, 15)]),
        ("Spans", "add", []),
    ]:
        response = post(owner, video, kind, (5, 15), *given)
        assert (response.status_code, cause in response.text) == (400, True), response.text
    assert post(other, video, "trim", (5, 15), (6, 15)).status_code == 403
    assert other.get(f"/videos/{video.id}/correct/").status_code == 403
    assert "correct-link" not in other.get(video.get_absolute_url()).text
    assert not Edit.objects.exists()
    for client_id in 2 * [uuid.uuid4()]:
        assert post(owner, video, "trim", (5, 15), (6, 15), client_id=client_id).status_code == 204
    assert Edit.objects.count() == 1


def test_a_rater_who_is_still_scoring_may_correct_and_sees_no_score(rater):
    video = rater.stock(rallies=4)
    Label.objects.create(user=rater.user, client_id=uuid.uuid4(), video=video, start_s=5, end_s=15, score=0.5)
    assert "correct-link" in rater.get(video.get_absolute_url()).text
    assert {key for each in sheet(rater, video)["rallies"] for key in each} == {"span", "out", "drawn"}
