"""Labels out and in. The stocked rallies run from 5 to 15 s, 35 to 45 s, and so on."""

import csv
import io
import zipfile

import pytest
from click.testing import CliRunner
from openpyxl import load_workbook

from accounts.models import pseudonym
from hlsite import cli
from library import intake
from library.own_spans import spans_of
from ranking.blind import unfinished_ids
from ranking.models import Cut, Label
from ranking.sheets import imports
from reelrank.records import FEATURES
from tests.stocked import analyse
from tests.web.conftest import Visitor
from tests.web.sheets import FILES, bring, confirm, export, preview, rows_of, scores, upload, workbook

HEAD = "video,start,end,rater,score\n"


@pytest.fixture
def video(admin, rater):
    """With every kind of label: changed, taken back, graded, not a rally, left out, and on no segment."""
    video = admin.stock(audience="members")
    for row, score in ((0, 0.2), (0, 0.9), (1, 0.4), (1, ""), (4, 0.6)):
        rater.enter(video, "labels", row, score=score)
    bring(admin, HEAD + "Final,66,74,Ann,highlight\nFinal,95,105,Ann,Not a rally\nFinal,20,28,Ann,0.3")
    admin.edit(video, "exclude", 120, 140)
    return video


def test_an_export_has_the_standing_word_of_each_rater_on_each_segment(admin, video):
    Cut.objects.create(user=admin.user, client_id=video.id, video=video, title="Cut", stretches=[[35, 45]])
    other = admin.stock(title="Other")
    bring(admin, HEAD + "Other,5,15,Bo,0.5")
    assert [list(row.values())[1:] for row in rows_of(export(admin, video=video.id))] == [
        ["Final", "5.0", "15.0", "rater", "0.9", "", "True"],
        ["Final", "20.0", "28.0", "Ann", "0.3", "", "False"],
        ["Final", "65.0", "75.0", "Ann", "1.0", "highlight", "True"],
        ["Final", "95.0", "105.0", "Ann", "", "not a rally", "True"],
        ["Final", "125.0", "135.0", "rater", "0.6", "", "False"],
    ]
    assert rows_of(export(admin))[-1]["video_id"] == str(other.id)


def test_importing_an_export_changes_nothing(admin, video):
    Visitor("ann")  # who is not the guest of that name
    admin.submit(video, liked=[1])
    for format in ("csv", "xlsx"):
        for options in ({}, {"features": "on", "rounds": "on"}):
            shown = preview(admin, export(admin, format, **options))
            assert shown.context["plan"].counts == {"unchanged": 5, "unmatched": 2}
            assert "would change nothing" in shown.text


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_an_export_goes_into_another_library_by_title(admin, video, format):
    video.title = '=SUM(1;-2), "it\'s" ✓'
    video.save()
    content, before = export(admin, format), rows_of(export(admin))
    admin.send(f"/videos/{video.id}/remove/")
    twin = admin.stock(title=video.title)
    admin.edit(twin, "exclude", 120, 140)
    bring(admin, content)
    assert rows_of(export(admin)) == [row | {"video_id": str(twin.id)} for row in before]
    assert scores(twin) == {("rater", 0): 0.9, ("Ann", 2): 1.0, ("Ann", 3): None}


def test_exported_text_is_never_a_formula(admin):
    titles = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "a;=1+1;", "a\t=1", "a\n=1"]
    for title in titles:
        video = admin.stock(title=title, rallies=2)
        bring(admin, f"{HEAD}{video.id},5,15,=cmd(),1")
    for delimiter in ",;\t":
        rows = csv.reader(io.StringIO(export(admin).decode(), newline=""), delimiter=delimiter)
        assert not [cell for row in rows for cell in row if cell.strip().startswith(tuple("=+-@"))]
    sheet = load_workbook(io.BytesIO(export(admin, "xlsx"))).active
    assert [cell.value for cell in sheet["B"][1:]] == titles
    assert {cell.data_type for cell in sheet["B"] + sheet["E"]} == {"s"}


def test_features_and_rounds_come_under_pseudonyms(admin, video, settings):
    viewer = Visitor("Margaret", "rater")
    bring(admin, HEAD + "".join(f"Final,{30 * row + 5},{30 * row + 15},margaret,0.5\n" for row in range(40)))
    viewer.submit(video, liked=[0], disliked=[2])
    archive = zipfile.ZipFile(io.BytesIO(export(admin, features="on", rounds="on")))
    labels, rounds = (rows_of(archive.read(name)) for name in ("labels.csv", "rounds.csv"))
    assert not any(name in str(labels + rounds) for name in ("Margaret", "Ann", "My taste"))
    (name,) = {row["viewer"] for row in rounds}
    assert sum(row["rater"] == name for row in labels) == 40
    marks = {row["start_s"]: row["satisfying"] for row in rounds if row["satisfying"]}
    assert marks == {"5.0": "True", "65.0": "False"}
    assert [float(labels[0][each]) for each in FEATURES] == pytest.approx(
        video.analysis.measures.features[0], rel=1e-5
    )
    assert "Margaret" not in str(rows_of(export(admin, features="on")))
    assert name == pseudonym(viewer.user.pk)
    settings.SECRET_KEY = "of another server"
    assert name != pseudonym(viewer.user.pk)


def test_an_admin_who_is_still_labelling_learns_no_other_score(admin, video, other):
    other.submit(video, liked=[1])
    admin.enter(video, "labels", 7, score=0.5)
    book = load_workbook(io.BytesIO(export(admin, "xlsx", rounds="on")))
    assert [cell.value for cell in book["Labels"]["F"]] == ["score", 0.5]
    assert book["Rounds"].max_row == 1
    assert "still labelling “Final”" in admin.get(FILES).text
    # A right guess, a wrong one, and one where there is nothing to guess.
    for line in ("Final,5,15,rater,0.9", "Final,5,15,rater,0.1", "Final,35,45,rater,0.1"):
        plan = preview(admin, HEAD + line).context["plan"]
        assert (plan.counts, plan.changes, len(plan.to_write)) == ({"uncompared": 1}, [], 1)


def test_the_preview_tells_what_the_import_then_does_once_and_undo_takes_it_back(admin, video):
    before, count = scores(video), Label.objects.count()
    lines = [
        "5,15,RATER,0.5",
        "65,75,ann,highlight",
        "36,44,Bo,0.7",
        "46,60,Bo,0.2",
        "155,165,Bo,",
        "36,44,Bo,.7",
    ]
    shown = preview(admin, HEAD + "\n".join(f"Final,{line}" for line in lines))
    plan = shown.context["plan"]
    assert plan.counts == {"added": 2, "changed": 1, "unchanged": 1, "unmatched": 1}
    assert [(name, is_guest) for name, is_guest, _ in plan.raters] == [("rater", 0), ("Ann", 1), ("Bo", 1)]
    assert "<td>0.9</td><td>0.5</td>" in shown.text
    assert [note[:18] for note in plan.notes] == [
        "Line 6: No score, ",
        "Line 7: A repeat o",
        "Line 5: No segment",
    ]
    assert Label.objects.count() == count

    assert confirm(admin, shown).status_code == confirm(admin, shown).status_code == 302
    imports.carry_out(shown.context["file"], plan)  # as a second request would, that began with the first
    assert Label.objects.count() == count + 3
    assert scores(video) == before | {("rater", 0): 0.5, ("Bo", 1): 0.7}

    second = Visitor("second", "admin")
    for _ in range(2):
        assert second.post(shown.request["PATH_INFO"] + "undo/").status_code == 204
    assert scores(video) == before
    assert Label.objects.count() == count + 4


def test_a_preview_that_no_longer_holds_is_shown_afresh(admin, rater, video):
    shown = preview(admin, HEAD + "Final,35,45,rater,0.5")
    rater.enter(video, "labels", 1, score=0.8)
    again = confirm(admin, shown)
    assert again.status_code == 409
    assert scores(video)["rater", 1] == 0.8
    confirm(admin, again)
    assert scores(video)["rater", 1] == 0.5


def test_an_import_that_fails_halfway_leaves_nothing(admin, monkeypatch):
    admin.stock()
    shown = preview(admin, HEAD + "Final,20,30,Ann,0.5", own_spans="on")
    with monkeypatch.context() as patch:
        patch.setattr(intake, "analyse_again", lambda video: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            confirm(admin, shown)
    assert not Label.objects.exists()
    confirm(admin, shown)
    assert Label.objects.count() == 1


def test_sheets_may_name_the_videos_and_unnamed_raters_are_the_importer(admin):
    final, semi = admin.stock(), admin.stock(title="Di\u2019s semi")
    header = ["Start", "End", "Score"]
    sheets = {"final": [5, 15, 0.3], "Di's semi": [35, 45, 1], "Other": [5, 15, 1]}
    content = workbook(**{name: [header, row] for name, row in sheets.items()})
    assert "Line 2 of “Other”: No video" in preview(admin, content).text
    bring(admin, content, known_only="on")
    assert (scores(final), scores(semi)) == ({("admin", 0): 0.3}, {("admin", 1): 1})


def test_two_rallies_of_the_file_on_one_segment_are_both_kept(admin):
    video = admin.stock()
    content = HEAD + "Final,5,9,Ann,0.2\nFinal,11,15,Ann,0.8"
    assert "Line 2: A later line" in preview(admin, content).text
    bring(admin, content)
    assert scores(video) == {("Ann", 0): 0.8}
    assert not preview(admin, content).context["plan"].ready
    bring(admin, content, own_spans="on")
    assert [row["score"] for row in rows_of(export(admin))] == ["0.2", "0.8"]
    assert Label.objects.count() == 2


def test_an_import_brings_its_spans_as_the_segments_and_undo_restores_those_before(admin):
    video = admin.stock(rallies=2)
    bring(admin, HEAD + "Final,5,15,Di,1")
    lines = ["19,30,Ann,0.2", "20,31,Bo,0.4", "22,29,Cy,0.6", "50,60,Ann,0.8", "70,75,Ann,not a rally"]
    content = HEAD + "\n".join(f"Final,{line}" for line in lines)
    assert preview(admin, content).context["plan"].counts["unmatched"] == 5
    shown = preview(admin, content, own_spans="on")
    assert "2 segments in place of 2." in shown.text
    assert "1 of its present labels would match none" in shown.text
    first = bring(admin, content, own_spans="on")
    assert spans_of(video) == [[20, 30], [50, 60]]
    assert video.jobs.exists()
    assert not preview(admin, content, own_spans="on").context["plan"].ready

    analyse(video, rallies=2, shift_s=15)
    assert scores(video) == {("Ann", 0): 0.2, ("Bo", 0): 0.4, ("Cy", 0): 0.6, ("Ann", 1): 0.8}
    second, third = (bring(admin, f"{HEAD}Final,1,{end_s},Ann,1", own_spans="on") for end_s in (4, 9))
    for undo, spans_s in ((second, [[1, 9]]), (third, [[20, 30], [50, 60]]), (first, None)):
        admin.post(undo)
        assert spans_of(video) == spans_s


def test_a_rater_whose_labels_all_arrive_is_done_until_that_is_undone(admin, rater):
    video = admin.stock(rallies=2, audience="members")
    undo = bring(
        admin,
        HEAD + "".join(f"Final,{at},{at + 10},{who},1\n" for at in (5, 35) for who in ("rater", "admin")),
    )
    assert not unfinished_ids(rater.user)
    admin.post(undo)
    assert (unfinished_ids(rater.user), unfinished_ids(admin.user)) == ({video.id}, set())


def test_only_admins_reach_label_files_and_their_text_stays_text(admin, rater):
    admin.stock(title="<i>Final")
    shown = preview(admin, HEAD + "<i>Final,20,28,<i>Ann,1")
    path = shown.request["PATH_INFO"]
    for page in (shown, admin.get(FILES), preview(admin, HEAD + "<i>Semi,5,15,Ann,1")):
        assert "&lt;i&gt;" in page.text
        assert "<i>" not in page.text
    answers = [rater.get(each) for each in (FILES, path, f"{FILES}export/?format=csv")]
    answers += [upload(rater, HEAD), rater.post(path), rater.post(f"{path}undo/")]
    assert {each.status_code for each in answers} == {403}


def test_the_commands_export_preview_and_import(admin, video, tmp_path, monkeypatch):
    monkeypatch.setattr(cli, "_open_library", lambda: None)

    def run(*arguments, status=0):
        result = CliRunner().invoke(cli.main, ["labels", *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    file = tmp_path / "labels.csv"
    assert "5 rows" in run("export", file, "--video", "final")
    assert file.read_bytes() == export(admin)
    assert "--overwrite" in run("export", file, status=2)
    assert ".xlsx or .zip" in run("export", file, "--rounds", "--overwrite", status=2)
    assert "nothing to import" in run("import", file, "--yes")

    file.write_text("start;end;score\n0:35;0:45;7\n")
    assert "Line 2: The score lies outside" in run("import", file, "--video", "Final", "--yes", status=2)
    command = ["import", file, "--video", "Final", "--scale", "1-10"]
    assert "“Final”: 1 added" in run(*command)
    assert ("admin", 1) not in scores(video)
    Visitor("second", "admin")
    assert "--as" in run(*command, "--yes", status=2)
    run(*command, "--yes", "--as", "Second")
    assert scores(video)["second", 1] == 0.7
    assert "No such file" in run("import", tmp_path / "absent.csv", "--as", "admin", status=2)
