import errno
import os
import shutil
import threading
from pathlib import Path

import pytest

from accounts.models import User
from library.folders import adding
from library.models import Collection, Job, SourceFile, Video
from library.models.folders import Folder, Skipped
from tests.engine.media.clips import write_clip
from tests.web.adding.steps import do, nearly, noise, put, run_import, scan, titles


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("clip") / "clip.mp4", span_s=(0, 2)).read_bytes()


@pytest.fixture
def match(nas, clip, analysed, admin):
    """Analysed, in the watched folder, with a mark."""
    put(nas / "2024" / "Final.mp4", clip)
    scan()
    do("inspect", "analyse")
    admin.enter(video := Video.objects.get(), "marks", 1, satisfying="true")
    return video


def marks(visitor, video):
    return visitor.standing(video)["marks"]


def listing(folder):
    return {path: (path.lstat().st_size, path.lstat().st_mtime_ns) for path in folder.rglob("*")}


def test_a_watched_folder_gives_its_videos_and_nothing_else_and_is_left_as_it_was(admin, nas):
    videos = ["決勝 <b>.mp4", "深/い/Рублёв.MTS", "no ending"]
    others = ["a.LRV", "@eaDir/a.mp4/f.mp4", ".hidden/a.mp4", "photo.jpg", "a.mp4.part"]
    for seed, name in enumerate(videos + others):
        put(nas / name, noise(seed))
    put(nas / "empty.mp4", b"")
    put(nas / os.fsdecode(b"caf\xe9.mp4"), noise(20))
    (nas / "loop").symlink_to(nas)
    (nas / "self.mp4").symlink_to(nas / "self.mp4")
    os.mkfifo(nas / "pipe.mp4")
    before = listing(nas)
    scan()
    do("inspect")
    reported = (
        list(Skipped.objects.values_list("id", "since")),
        list(Job.objects.values_list("id", "attempts")),
    )
    scan()
    do("inspect")

    assert titles() == ["no ending", "Рублёв", "決勝 <b>"]
    assert reported == (
        list(Skipped.objects.values_list("id", "since")),
        list(Job.objects.values_list("id", "attempts")),
    )
    page = admin.get("/folders/").text
    assert all(text in page for text in ("3 files in the library", "is empty", "valid Unicode", "is a link"))
    assert listing(nas) == before


def test_a_folder_that_cannot_be_read_is_named_and_stops_nothing(admin, nas, monkeypatch):
    def scandir(path, real=os.scandir):
        if Path(path).name == "locked":
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path)

    put(nas / "locked" / "a.mp4", noise(1))
    put(nas / "open" / "b.mp4", noise(2))
    with monkeypatch.context() as patched:
        patched.setattr(os, "scandir", scandir)
        scan()
    assert (titles(), "permission denied" in admin.get("/folders/").text) == (["b"], True)
    scan()
    assert (titles(), Skipped.objects.count()) == (["a", "b"], 0)


def test_a_file_waits_while_it_grows_or_has_room_that_is_not_filled(nas, monkeypatch):
    monkeypatch.setattr("library.folders.scanning.QUIET_S", 3600)
    growing = put(nas / "growing.mp4", noise(1)[:5000])
    scan()
    assert titles() == []
    monkeypatch.setattr("library.folders.scanning.QUIET_S", 0)
    put(growing, noise(1))
    claimed = put(nas / "claimed.mp4", noise(2)[:5000].ljust(2**20, b"\0"))
    scan()
    scan()
    assert titles() == ["growing"]
    assert "still being copied" in run_import(claimed).stderr
    put(claimed, noise(2))
    scan()
    assert titles() == ["claimed", "growing"]


def test_a_copy_that_stalled_is_analysed_again_when_it_is_whole(nas, analysed, tmp_path):
    whole = write_clip(tmp_path / "whole.ts").read_bytes()
    for content in (whole[: 188 * (len(whole) // 376)], whole):
        put(nas / "a.ts", content)
        scan()
        do("inspect", "analyse")
    assert (analysed[0] < analysed[1] == 6, titles()) == (True, ["a"])


def test_a_file_is_found_again_after_a_move_and_after_a_copy_and_a_deletion(admin, nas, match, analysed):
    before = marks(admin, match)
    moved = match.source.path.rename(nas / "Renamed.mp4")
    put(nas / "2024" / "Final.mp4", noise(1))  # another video takes its place
    scan()
    copy = Path(shutil.copy(moved, nas / "Copy.mp4"))
    scan()
    assert match.source.path == moved
    moved.unlink()
    scan()

    assert (match.source.path, match.away, Video.objects.count()) == (copy, "", 2)
    assert (marks(admin, match), len(analysed), match.jobs.count()) == (before, 1, 0)
    assert before
    assert admin.get(f"/videos/{match.id}/stream").status_code == 200


def test_another_video_under_the_same_name_does_not_inherit_the_marks(admin, match):
    put(match.source.path, noise(1))
    scan()
    assert ("File changed" in admin.get("/library/").text, match.jobs.count()) == (True, 0)


def test_a_file_that_only_looks_the_same_is_a_video_of_its_own(nas):
    for name, content in {"a": noise(1), "b": noise(1), "c": nearly(noise(1))}.items():
        put(nas / f"{name}.mp4", content)
    scan()
    assert titles() == ["a", "c"]


@pytest.mark.parametrize("fault", ["gone", "bare", "errors", "hangs"])
def test_an_offline_folder_marks_its_videos_and_all_returns(admin, nas, match, analysed, monkeypatch, fault):
    answers = threading.Event()

    def broken(real):
        def call(path, *args, **kwargs):
            if str(path).startswith(str(nas)):
                if fault == "errors":
                    raise OSError(errno.EIO, "Input/output error")
                answers.wait()
            return real(path, *args, **kwargs)

        return call

    before = marks(admin, match)
    admin.send(f"/videos/{match.id}/analyse/")
    with monkeypatch.context() as patched:
        if fault in ("gone", "bare"):
            away = nas.rename(nas.with_name("away"))
        else:
            for name in ("scandir", "stat", "lstat"):
                patched.setattr(os, name, broken(getattr(os, name)))
        if fault == "bare":
            nas.mkdir()
        if fault == "hangs":
            patched.setattr("library.reach.PATIENCE_S", 0.05)
            assert admin.get(match.get_absolute_url()).status_code == 200
        do("inspect")
        scan()
        assert ">Offline<" in admin.get("/library/").text
        assert "is offline" in admin.get(match.get_absolute_url()).text
        assert "Offline: " in admin.get("/folders/").text
        answers.set()
    if fault in ("gone", "bare"):
        away.replace(nas)
    scan()
    do("inspect", "analyse")
    assert (match.away, marks(admin, match), len(analysed), match.jobs.count()) == ("", before, 2, 0)
    assert ">Offline<" not in admin.get("/library/").text


def test_a_deleted_video_stays_out_until_an_admin_wants_it(admin, nas, match, clip):
    path = match.source.path
    admin.send(f"/videos/{match.id}/remove/")
    scan()
    admin.send("/library/bin/delete/", videos=match.id)
    scan()
    path = path.rename(nas / "Renamed.mp4")
    scan()
    assert run_import(nas, "--watch").exit_code == 0
    assert (Video.with_binned.count(), path.read_bytes()) == (0, clip)
    admin.send(f"/folders/skipped/{Skipped.objects.get(location=path).id}/")
    do("scan")
    assert titles() == ["Renamed"]


def test_an_import_follows_its_files_but_takes_new_ones_only_when_watched(admin, clip, tmp_path):
    folder = put(tmp_path.resolve() / "club" / "a.mp4", clip).parent
    put(folder / "a.LRV", clip + b"x")
    assert run_import(folder, "--collection", "Club").exit_code == 0
    moved = (folder / "a.mp4").rename(folder / "b.mp4")
    put(folder / "new.mp4", clip + b"new")
    scan()
    assert Video.objects.get().source.path == moved

    put(folder / "notes.txt", b"Bring the balls.")
    assert run_import(folder, "--watch", "--collection", "Club", "--sport", "Squash").exit_code == 0
    put(folder / "later.mp4", noise(1))
    scan()
    later = Video.objects.get(title="later")
    assert (later.collection.name, later.sport) == ("Club", "squash")

    admin.send(f"/folders/{Folder.objects.get(path=folder).id}/", action="forget")
    put(folder / "latest.mp4", noise(2))
    moved.unlink()
    scan()
    assert (titles(), Video.objects.get(title="a").away) == (["a", "later", "new"], "missing")


def test_a_folder_heeds_a_new_collection_at_once_and_hands_nothing_to_a_former_admin(admin, nas, monkeypatch):
    def corrected(*arguments, add=adding.add):
        own, _ = Collection.objects.get_or_create(owner=admin.user, name="Own")
        admin.post("/folders/add/", {"path": nas, "watch": "on", "collection": own.id})
        monkeypatch.setattr(adding, "add", add)
        return add(*arguments)

    monkeypatch.setattr(adding, "add", corrected)
    put(nas / "a.mp4", noise(1))
    put(nas / "b.mp4", noise(2))
    scan()
    User.objects.update(role="member")
    put(nas / "c.mp4", noise(3))
    scan()
    placed = Video.objects.order_by("title").values_list("collection__name", flat=True)
    assert (list(placed), Folder.objects.get(path=nas).collection.name) == (
        ["Imports", "Own", "Imports"],
        "Imports",
    )


def test_a_file_that_did_not_answer_is_not_taken_for_another_that_has_moved(clip, tmp_path, monkeypatch):
    run_import(first := put(tmp_path.resolve() / "a.mp4", clip))
    SourceFile.objects.update(fingerprint="")  # as the first release left one that it had yet to inspect
    monkeypatch.setattr("library.folders.presence.fingerprint_at", lambda path: "a" * (path == first))
    assert "does not answer" in run_import(put(tmp_path / "b.mp4", clip + b"x")).stderr
    assert SourceFile.objects.get().path == first


def test_the_page_imports_once_and_refuses_what_it_should(admin, owner, tmp_path, settings):
    def add(by, path, **fields):
        return by.post("/folders/add/", {"path": path, **fields})

    assert add(owner, tmp_path).status_code == owner.get("/folders/").status_code == 403
    assert add(admin, tmp_path, collection=owner.stock(rallies=2).collection_id).status_code == 400
    causes = {
        "a/b": "whole path",
        tmp_path / "typo": "no such file",
        settings.DATA_DIR / "videos": "own files",
    }
    assert all(cause in add(admin, path).text for path, cause in causes.items())
    put(tmp_path / "a.mp4", noise(1))
    add(admin, tmp_path)
    do("scan")
    put(tmp_path / "b.mp4", noise(2))
    scan()
    assert titles() == ["Final", "a"]
    assert owner.get(Video.objects.get(title="a").get_absolute_url()).status_code == 404
