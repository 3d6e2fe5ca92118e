import errno
import itertools
from datetime import timedelta

import pytest
from django.utils import timezone

from library import footage
from library.chapters import join, joined
from library.models import Collection, Video
from library.playback import whole_file
from tests.engine.media.clips import chapters, split_stream, write_clip
from tests.web.adding.steps import begin, do, patch, put, run_import, scan, titles, upload


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    """Three chapters of two seconds."""
    return chapters(tmp_path_factory.mktemp("card") / "GH010001.MP4")


def videos():
    return sorted([file.original_name[:4] for file in video.files] for video in Video.objects.all())


def test_an_import_makes_one_match_that_plays_from_the_originals(admin, card, analysed):
    assert "3 chapters" in run_import(card[0].parent).stdout
    do("inspect", "analyse", "convert")
    video = Video.objects.get()
    assert ([file.path for file in video.files], analysed) == (card, [6])
    playlist = admin.get(f"/videos/{video.id}/stream", follow=True).text
    assert sum(float(line[8:-1]) for line in playlist.split() if "EXTINF" in line) == pytest.approx(
        6, abs=0.1
    )
    assert "Added" not in run_import(card[0].parent).stdout


def test_a_later_chapter_goes_onto_an_analysed_match_whose_marks_stay(admin, nas, card, analysed):
    def arrive(path):
        put(nas / path.name, path.read_bytes())
        scan()
        do("inspect")

    arrive(card[0])
    do("analyse")
    admin.enter(video := Video.objects.get(), "marks", 1, satisfying="true")
    before = admin.standing(video)["marks"]
    arrive(card[1])
    first = Video.objects.get().analysis
    assert whole_file(first).path == nas / card[0].name  # it plays on meanwhile
    assert round(footage.analysed(first).duration_s) == 2
    do("analyse")
    assert (analysed, admin.standing(video)["marks"]) == ([2, 4], before)
    assert Video.objects.get().analysis.stream_url != first.stream_url


@pytest.mark.parametrize("order", list(itertools.permutations(range(3)))[::2])
def test_uploads_join_in_any_order_with_no_copy(owner, card, analysed, order):
    urls, inodes = [], set()
    for path in (card[place] for place in order):
        urls.append(begin(owner, path.stat().st_size, filename=f"card/{path.name}")["Location"])
        patch(owner, urls[-1], 0, path.read_bytes())
        inodes.add(Video.objects.latest("created").source.path.stat().st_ino)
        do("inspect", "analyse")
    video = Video.objects.get()
    assert [file.path.read_bytes() for file in video.files] == [path.read_bytes() for path in card]
    assert {(file.path.parent, file.path.stat().st_ino) for file in video.files} == {
        (video.folder, each) for each in inodes
    }
    assert (analysed[-1], [owner.head(url).status_code for url in urls]) == (6, [200] * 3)


def test_a_chapter_that_someone_has_marked_keeps_its_clock(owner, card, analysed):
    second = upload(owner, card[1].name, card[1].read_bytes())
    do("inspect", "analyse")
    owner.enter(Video.objects.get(pk=second.pk), "marks", 1, satisfying="true")
    upload(owner, card[0].name, card[0].read_bytes())
    do("inspect")
    assert videos() == [["GH01"], ["GH02"]]


def test_the_same_names_from_another_person_folder_day_or_camera_do_not_join(owner, other, card, tmp_path):
    second, day_ms = card[1].read_bytes(), 86_400_000
    upload(owner, "a/GH010001.MP4", card[0].read_bytes(), modified=day_ms)
    upload(other, "a/GH020001.MP4", second, modified=day_ms)
    upload(owner, "b/GH020001.MP4", second, modified=day_ms)
    upload(owner, "a/GH020001.MP4", second, modified=3 * day_ms, again=1)
    upload(owner, "a/GH020001.MP4", write_clip(tmp_path / "a.mp4", span_s=(0, 1), size=(96, 96)).read_bytes())
    upload(owner, "a/GH020001.MP4", second[:2000])
    do("inspect")
    assert len(videos()) == 6


def test_an_undated_upload_does_not_join_last_weeks_of_the_same_name(owner, card):
    upload(owner, card[0].name, card[0].read_bytes())
    Video.objects.update(created=timezone.now() - timedelta(days=7))
    upload(owner, card[1].name, card[1].read_bytes())
    do("inspect")
    assert videos() == [["GH01"], ["GH02"]]


@pytest.mark.parametrize("meanwhile", ["joined", "joined by copying", "moved"])
def test_a_chapter_stays_whole_and_in_its_collection_whatever_happens_during_a_join(
    owner, card, monkeypatch, meanwhile
):
    first, second = (upload(owner, path.name, path.read_bytes()) for path in card[:2])
    for video in (first, second):
        footage.take_stock(video)

    def no_links(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    def interrupted(sources):
        monkeypatch.setattr("library.chapters.joined", joined)
        if meanwhile == "moved":
            private = Collection.objects.create(owner=owner.user, name="Private")
            Video.objects.filter(pk=second.pk).update(collection=private)
        else:
            assert join(Video.objects.get(pk=second.pk))  # as its own worker does
        return joined(sources)

    if meanwhile == "joined by copying":
        monkeypatch.setattr("os.link", no_links)
    monkeypatch.setattr("library.chapters.joined", interrupted)
    join(first)
    assert videos() == ([["GH01"], ["GH02"]] if meanwhile == "moved" else [["GH01", "GH02"]])
    files = [file.path for video in Video.objects.order_by("created") for file in video.files]
    assert [path.read_bytes() for path in files] == [path.read_bytes() for path in card[:2]]
    assert {path for path in first.folder.iterdir() if path.suffix != ".lock"} <= set(files)


def test_files_that_are_only_numbered_join_where_one_runs_into_the_next(nas, tmp_path):
    for number, path in enumerate(split_stream(tmp_path / "00001.MTS"), 1):
        put(nas / f"{number:05}.MTS", path.read_bytes())
    write_clip(nas / "00003.MTS", container="mpegts", span_s=(0, 1))
    scan()
    do("inspect")
    assert titles() == ["00001", "00003"]
