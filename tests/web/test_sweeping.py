"""What is swept after a kill, and above all what is not."""

import os
import sys
import time
from uuid import uuid4

import pytest

import reelrank
from library import footage, uploads
from library.intake import personal_collection
from library.jobs import queue, sweeping
from library.jobs.runner import execute
from library.models import Analysis, Job, SourceFile, Video
from library.shelf import bin
from library.streaming import cache, wishes
from tests.simulated import analysed_match


@pytest.fixture(autouse=True)
def data(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return tmp_path


def write(path, content=b"x"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def files(data):
    return {
        path for folder in ("videos", "playback") for path in data.glob(f"{folder}/**/*") if path.is_file()
    }


def sweep(data, age_s=3600):
    for path in data.rglob("*"):
        os.utime(path, (time.time() - age_s,) * 2)
    queue.housekeeping.send(None, starting=False)
    sweeping.sweep()


def test_drafts_and_half_results_go_once_they_are_stale_and_nothing_else_does(owner, admin, data):
    video, binned, busy = owner.stock(), owner.stock(), owner.stock()
    bin.put(owner.user, [binned])
    queue.add("measure", subject=str(busy.id))
    queue.claim(Job.objects.get().id)
    write(busy.folder / "pictures" / str(uuid4()) / "0.jpg")
    upload = uploads.begin(owner.user, personal_collection(owner.user), uploads.Announced("a.mp4", 10))
    write(upload.path, b"")
    write(data / "videos" / str(uuid4()) / "upload")  # as after an older database was put back
    write(data / "videos" / str(uuid4()) / "pictures" / str(uuid4()) / "0.jpg")
    write(data / "videos" / "notes" / "empty", b"")
    write(cache.folder_of(binned.id) / "full" / "0.ts")
    kept = files(data)
    left = {
        write(video.folder / "pictures" / str(uuid4()) / "0.jpg"),
        write(video.folder / "b.draft"),
        write(video.analysis.folder / ".looks-1.npy"),
        write(video.folder / "words" / "a-1" / "b.draft"),
        write(cache.folder_of(video.id) / "full" / "b.draft"),
        write(cache.folder_of(uuid4()) / "full" / "0.ts"),
        write(data / "videos" / str(uuid4()) / "upload.lock", b""),
    }
    sweep(data, age_s=60)
    assert files(data) == kept | left
    sweep(data)
    assert files(data) == kept
    assert "knows nothing of 2 folders" in admin.get("/status/").text


def test_a_deletion_that_was_cut_short_is_finished_but_spares_a_file_in_use(owner, data):
    gone, match, chapter = owner.stock(), owner.stock(), owner.stock()
    folders = [each.folder for each in (gone, match, chapter)]
    SourceFile.objects.filter(video=chapter).update(
        video=match, position=1, location=f"videos/{chapter.id}/upload"
    )
    Video.objects.exclude(pk=match.pk).delete()  # and killed before the files go
    sweep(data, age_s=0)
    assert [folder.exists() for folder in folders] == [False, True, True]


@pytest.mark.parametrize("at", [(queue, "finish"), (wishes, "prepare")])
def test_an_analysis_that_dies_while_it_is_stored_is_stored_whole_and_once(owner, work, monkeypatch, at):
    video = owner.stock()
    old = video.analysis
    monkeypatch.setattr(footage, "probed", lambda video: None)
    monkeypatch.setattr(reelrank, "analyse", lambda *_, **__: analysed_match(1, 5))
    queue.add("analyse", video)
    job = queue.claim(Job.objects.get().id)
    with monkeypatch.context() as patch:
        patch.setattr(*at, lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            execute(job)
    assert (Analysis.objects.get(), len(list(old.folder.parent.iterdir()))) == (old, 2)
    queue.cut_short(job)
    work()
    assert (Analysis.objects.get().count, Job.objects.count()) == (5, 0)
    assert list(old.folder.parent.iterdir()) == [Analysis.objects.get().folder]
