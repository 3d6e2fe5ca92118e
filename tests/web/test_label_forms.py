"""Label files as people save them. The stocked rallies run from 5 to 15 s, 35 to 45 s, and so on."""

import io
import zipfile
from datetime import date, time, timedelta

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ranking.models import Label, LabelFile
from ranking.sheets import reading
from ranking.sheets.segments import merged
from ranking.sheets.writing import Table, as_csv, as_xlsx
from reelrank.errors import BadInput
from tests.web.sheets import preview, upload, workbook

HEADER = ["video", "start", "end", "rater", "score"]
PLAIN = "video,start,end,rater,score\nFinale Zürich,125,135.5,Zoë,0.8\nFinale Zürich,3725,3735,Zoë,1\n"
HEAD = "video,start,end,rater,score\n"


def read_as(shown):
    plan = shown.context["plan"]
    assert plan.problems == []
    return [(row.video.title, row.start_s, row.end_s, row.rater, row.word.score) for row in plan.to_write]


def problems(admin, content, **choices):
    shown = preview(admin, content, **choices)
    assert 'name="digest"' not in shown.text
    return shown.context["plan"].problems


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_every_way_of_saving_reads_the_same(admin):
    title = admin.stock(title="Finale Zürich", rallies=130).title
    european = PLAIN.replace(",", ";").replace(".", ",")
    clocks = [(time(0, 2, 5), "h:mm:ss"), (timedelta(seconds=135.5), "mm:ss.0")]
    second = [title, time(1, 2, 5), time(1, 2, 15), "Zoë", (1, "0%")]
    forms = [
        european.replace("\n", "\r\n").encode("cp1252"),
        ("sep=;\n" + european).encode("utf-8-sig"),
        european.replace("3725", "3.725").replace("3735", "3 735,0"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace("\n", "\r").replace(",", ", ").replace("3725", '"3,725"'),
        "Scores, spring 2026\n\n" + PLAIN.replace("\n", "\n,,,,\n\n") + HEAD,
        PLAIN.replace("125,135.5", "2:05,00:02:15.5").replace("3725,3735", "1:02:05,62:15"),
        PLAIN.replace("0.8", "\uff10\uff0e\uff18").replace("ü", "u\u0308"),
        PLAIN.replace("125,135.5", "2m 5s,135.5 s").replace("0.8", "80%"),
        "RATING (0.1-1)|Notes|Annotator|End Time [s]|start_time_sec|File Name\n"
        ".8|x|Zoë|135.5|125|C:\\clips\\FINALE_ZÜRICH.mp4\n1.0||ZOË|3735|3725|finale zürich\n",
        f"title,from,duration,judge,label\n{title},125,10.5,Zoë,0.8\n{title},3725,10,Zoë,Highlight",
        workbook(Notes=[["See next"]], Labels=[["Spring"], [], HEADER, [title, *clocks, "Zoë", 0.8], second]),
        workbook(A=[HEADER, [title, "2:05", "135,5", "Zoë", "0,8"]], B=[HEADER, second]),
        zipped({"labels.csv": PLAIN, "__MACOSX/._labels.csv": b"\0\5"}),
    ]
    for content in [PLAIN, *forms]:
        wanted = [(title, 125, 135.5, "Zoë", 0.8), (title, 3725, 3735, "Zoë", 1)]
        assert read_as(preview(admin, content)) == wanted, content


def test_what_excel_makes_of_minutes_and_seconds_is_never_taken_for_hours(admin):
    admin.stock()
    typed = workbook(Labels=[HEADER, ["Final", (time(2, 5), "h:mm"), (time(2, 15), "h:mm"), "Ann", 0.8]])
    assert read_as(shown := preview(admin, typed)) == [("Final", 125, 135, "Ann", 0.8)]
    assert "are minutes and seconds" in shown.text

    saved = HEAD + "Final,00:05:00,00:15:00,Ann,0.8\n"  # either reading lies within the video
    assert "Line 2: A time such as 2:03:00 may be hours" in problems(admin, saved)[0]
    assert read_as(preview(admin, saved, clock="minutes"))[0][1:3] == (5, 15)
    assert read_as(preview(admin, saved, clock="hours"))[0][1:3] == (300, 900)
    assert read_as(preview(admin, saved + "Final,0:00:35,0:00:45,Ann,1"))[0][1:3] == (300, 900)

    admin.stock(title="Long", rallies=130)
    typed_s = {
        "02:05.5,02:15:00": (125.5, 135),
        "59:55:00,1:00:05": (3595, 3605),
        "1:02:00,1:02:15": (3720, 3735),
    }
    mixed = HEAD + "".join(f"Long,{span},Ann,1\n" for span in typed_s)
    assert problems(admin, mixed)[0].startswith("Lines 2\N{EN DASH}3: A time such as")
    assert [row[1:3] for row in read_as(preview(admin, mixed, clock="minutes"))] == list(typed_s.values())


def test_another_scale_is_asked_for_and_not_guessed(admin):
    admin.stock()
    content = HEAD + "Final,5,15,Ann,1\nFinal,35,45,Ann,5\nFinal,65,75,Ann,3\n"
    assert problems(admin, content) == [
        "Lines 3\N{EN DASH}4: The score lies outside 0.1 to 1.0. If the file has another scale, choose it."
    ]
    assert [row[-1] for row in read_as(preview(admin, content, scale="1-10"))] == [0.1, 0.5, 0.3]
    assert [row[-1] for row in read_as(preview(admin, content, scale="1-5"))] == [0.1, 1, 0.55]


def test_every_bad_row_is_named_by_its_line_and_nothing_is_imported(admin):
    admin.stock()
    bad = {
        "Final,soon,15,Ann,0.5": "“soon” is not a time",
        "Final,2:75,3:00,Ann,0.5": "“2:75” is not a time",
        "Final,5,,Ann,0.5": "The end is empty",
        "Final,nan,15,Ann,0.5": "“nan” is not a time",
        "Final,15,5,Ann,0.5": "does not end after it starts",
        "Final,-5,5,Ann,0.5": "outside the video",
        "Final,0.001,0.002,Ann,0.5": "lasts under",
        "Final,5000,5010,Ann,0.5": "past the end of “Final”, at 20:30",
        "Final,5,15,Ann,great": "“great” is not a number",
        "Final,5,15,Ann,01-May": "is a date",
        "Final,5,15,Ann,0,5": "more cells than the header",
        "Final,5,15,,0.5": "The rater is empty",
        "Semi,5,15,Ann,0.5": "No video in the library is called “Semi”",
        "Final.2,5,15,Ann,0.5": "is called “Final.2”",
        "\x1b[2J,5,15,Ann,0.5": "is called “\ufffd[2J”",
        ",5,15,Ann,0.5": "No video is named",
    }
    shown = preview(admin, "Title\n" + HEAD + 'Final,35,45,"Two\nlines",0.5\n' + "\n".join(bad))
    found = dict(problem.split(": ", 1) for problem in shown.context["plan"].problems)
    assert len(found) == len(bad)
    for line, cause in enumerate(bad.values(), 5):
        assert cause in found[f"Line {line}"]
    assert admin.post(shown.request["PATH_INFO"], {"digest": shown.context["plan"].digest}).status_code == 409
    assert not Label.objects.exists()


def test_what_is_ambiguous_is_named(admin):
    first, second = admin.stock(), admin.stock()
    admin.stock(title="Semi")
    cases = {
        HEAD + "Final,5,15,Ann,0.5": f"2 videos are called “Final”. Rename one, or give its id: {first.id}",
        "video;start;end;score\nSemi;1.025;1.035;normal": "decimal mark or a thousands mark",
        HEAD + "Semi,5,15,Ann,0.5\n\nSemi,5,15,ann,0.6": "Lines 2, 4: One rater has different labels",
        "video,start,end,score,label\nSemi,5,15,0.3,highlight": "differ",
        "video_id,title,start,end,score\na,Semi,5,15,1\nb,Semi,35,45,1": "Line 3: The file has several",
        workbook(A=[HEADER, ["Semi", 5, 15, "A", 1]], B=[HEADER, ["Semi", date(2026, 5, 1), 15, "A", 1]]): (
            "Line 2 of “B”: The start “2026-05-01” is a date"
        ),
    }
    for content, cause in cases.items():
        assert cause in problems(admin, content)[0]
    for content in (HEAD + "Final,5,15,Ann,0.5", "start,end,score\n5,15,0.5"):
        assert upload(admin, content, video=second.id).context["plan"].to_write[0].video == second
    assert "another video is chosen" in problems(admin, HEAD + "Semi,5,15,Ann,0.5", video=second.id)[0]


def test_a_file_that_holds_no_labels_or_too_many_is_refused_whole(admin):
    book = workbook(Labels=[HEADER, ["Final", 5, 15, "Ann", 1]])
    archive = zipfile.ZipFile(io.BytesIO(book))
    parts = {name: archive.read(name) for name in archive.namelist()}
    sheet, entities = "xl/worksheets/sheet1.xml", b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'
    cases = [
        ("5,15,0.5\n", "No header names"),
        (HEAD, "no rows under it"),
        ("start,end,points\n5,15,1", "lacks a score column. It has: “start, end, points”"),
        ("start (ms),end (ms),score\n5000,15000,1", "times in seconds"),
        ("start,end,score,rating\n5,15,1,1", "both name the score column"),
        (HEAD + 'Final,5,15,Ann,1\nFinal,5,15,"Bo,1\nFinal,5,15,Cy,1\n', "Line 3: A quotation mark"),
        (bytes(range(256)) * 9, "neither XLSX nor text"),
        (b"\xd0\xcf\x11\xe0 of 1997", "old XLS"),
        (book[:-200], "damaged"),
        (zipped(parts | {sheet: entities}), "damaged"),
        (zipped({"content.xml": "<ods/>"}), "no XLSX workbook"),
        (zipped(parts | {sheet: b"<row></row>" * 101_000}), "at most 100,000 rows"),
        (zipped(parts | {sheet: b"<c/>" * 10**6}), "far more than labels need"),
        (zipped({"labels.csv": bytes(121 * 10**6)}), "unpacks to over 120 MB"),
        ("start,end,score\n" + "5,15,1\n" * 100_001, "at most 100,000 rows"),
        (b"x" * (reading.LIMIT_BYTES + 1), "at most 15 MB"),
    ]
    for content, cause in cases:
        response = upload(admin, content)
        assert response.status_code == 400, cause
        assert cause in response.context["cause"]
    assert not LabelFile.objects.exists()


TEXTS = st.text("=+-@'\";,\t\r\n _x0D\1é😀", max_size=12) | st.text("aß中\u202e\ufeff\uffff\x85\u2028&<#")


@pytest.mark.parametrize("written", [as_csv, as_xlsx])
@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(TEXTS.map(lambda text: text.lstrip(" ")), min_size=1, max_size=30))  # as forms strip titles
@example(["=1+1", "'=1+1", "-2", "a;=1+1;", "\t@x", "_x000D_", "#N/A", "007", "a\r\nb"])
def test_any_title_comes_back_as_it_went_out(written, titles):
    table = Table("Labels", ["title", "start", "end", "score"], [[title, 5, 15, 1] for title in titles])
    content = as_csv(table) if written is as_csv else as_xlsx([table])
    assert [record.cells["title"] for record in reading.read(content).records] == titles


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.data())
def test_a_damaged_file_is_read_or_refused_and_never_crashes(data):
    content = bytearray(data.draw(st.sampled_from([PLAIN.encode(), BOOK])))
    for _ in range(3):
        content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    try:
        outcome = reading.read(bytes(content)).records
    except BadInput as error:
        outcome = str(error)
    assert outcome


BOOK = as_xlsx([Table("Labels", HEADER, [["Final", 5, 15, "Ann", 1]])])


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 300), st.integers(1, 80)), min_size=1, max_size=25))
def test_merged_spans_are_in_order_and_apart(spans):
    found = merged((start_s, start_s + length_s) for start_s, length_s in spans)
    edges_s = [edge_s for span in found for edge_s in span]
    assert edges_s == sorted(edges_s)
    assert merged(found) == found


@pytest.mark.parametrize("header", ["annotator_name", "Labeler ID", "Judge no.", "Scored by", "WorkerId"])
def test_a_raters_labels_do_not_become_the_importers_for_want_of_a_header(admin, header):
    admin.stock()
    shown = preview(admin, f"video,start,end,{header},Highlight\nFinal,5,15,Ann,0.8")
    assert read_as(shown) == [("Final", 5, 15, "Ann", 0.8)]
