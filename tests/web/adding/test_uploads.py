import errno
import os
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from library import uploads
from library.jobs import queue
from library.models import Job, SourceFile, Upload, Video
from tests.web.adding.steps import begin, check, nearly, noise, patch, put, run_import, scan, titles, upload


def test_chunks_resume_and_a_repeated_one_is_not_stored_twice(owner):
    url = begin(owner, 10, filename="../Świątek_決勝.MP4")["Location"]
    patch(owner, url, 0, b"01234")
    assert patch(owner, url, 0, b"01234").status_code == 409
    assert patch(owner, url, 5, b"56789 and more").status_code == 413
    assert owner.head(url)["Upload-Offset"] == "5"
    patch(owner, url, 5, b"56789")

    video = Video.objects.get()
    assert (video.title, video.source.path.read_bytes()) == ("Świątek 決勝", b"0123456789")
    assert owner.head(url)["Upload-Offset"] == "10"


def test_an_upload_is_private_even_after_the_first_collection_was_shared(owner, other):
    owner.stock(audience="members")
    assert other.get(upload(owner, "a.mp4", b"x").get_absolute_url()).status_code == 404


def test_no_one_else_touches_an_upload_or_fills_a_collection(owner, other):
    url = begin(owner, 10)["Location"]
    assert patch(other, url, 0, b"x").status_code == other.delete(url).status_code == 404
    assert begin(other, 10, collection=owner.stock(audience="members").collection_id).status_code == 403


def test_a_cancelled_upload_leaves_nothing(owner):
    url = begin(owner, 10)["Location"]
    folder = Upload.objects.get().path.parent
    owner.delete(url)
    assert not folder.exists()
    assert not Upload.objects.exists()


@pytest.mark.parametrize(
    ("size", "cause"), [(0, "empty"), (10**12, "limit of 200 GB"), ("many", "malformed")]
)
def test_a_hopeless_upload_is_refused_before_it_starts(owner, size, cause):
    assert cause in begin(owner, size).text
    assert not Upload.objects.exists()


def test_a_bad_file_is_named_with_its_cause_and_the_next_goes_on(owner, work, short_sample):
    upload(owner, "notes.mp4", b"Remember the balls.")
    good = upload(owner, "match.mp4", short_sample.path.read_bytes())
    work()
    page = owner.get("/").text
    assert "not a video" in page
    assert f"{len(short_sample.truth.rallies)} rallies" in page
    assert [job.video.title for job in Job.objects.all()] == ["notes"]
    assert owner.get(f"{good.analysis.pictures_url}0.jpg").content.startswith(b"\xff\xd8")


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(steps=st.lists(st.tuples(st.integers(1, 40), st.binary(max_size=60)), min_size=1, max_size=5))
def test_whatever_a_torn_chunk_leaves_the_file_ends_up_whole(owner, steps):
    content = noise(1, sum(length for length, _ in steps))
    url, offset = begin(owner, len(content), again=1)["Location"], 0
    for length, torn in steps:
        path = Upload.objects.get().path
        put(path, (path.read_bytes() if offset else b"") + torn)
        assert owner.head(url)["Upload-Offset"] == str(offset)
        offset = int(patch(owner, url, offset, content[offset : offset + length])["Upload-Offset"])
    assert Video.objects.latest("created").source.path.read_bytes() == content


def test_a_full_disk_says_so_and_the_upload_goes_on_later(owner, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    url = begin(owner, 10)["Location"]
    patch(owner, url, 0, b"01234")
    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", full)
        refused = patch(owner, url, 5, b"56789")
        assert (refused.status_code, "disk is full" in refused.text) == (507, True)
        patched.setattr(uploads, "_SPARE_BYTES", 2**62)
        assert "too full" in patch(owner, url, 5, b"56789").text
        assert "too full" in begin(owner, 10).text
    assert (owner.head(url)["Upload-Offset"], Video.objects.count()) == ("5", 0)
    patch(owner, url, 5, b"56789")
    assert Video.objects.get().source.path.read_bytes() == b"0123456789"


def test_a_half_sent_file_is_known_again_by_its_owner_alone_and_kept_while_it_moves(owner, other):
    content = noise(1)
    url = begin(owner, len(content), filename="Final.mp4", key=check(owner, content)["key"])["Location"]
    Upload.objects.update(touched=timezone.now() - timedelta(days=8))
    patch(owner, url, 0, content[: 2**19])
    uploads.forget_abandoned()
    assert ["50% of 1 MB has arrived" in each.get("/library/").text for each in (owner, other)] == [
        True,
        False,
    ]
    assert check(owner, content)["unfinished"] == url
    for stranger in (check(other, content), check(owner, noise(2)), check(owner, content, modified=2)):
        assert list(stranger) == ["key"]
    Upload.objects.update(touched=timezone.now() - timedelta(days=8))
    uploads.forget_abandoned()
    assert owner.head(url).status_code == 404


def test_a_duplicate_is_known_beforehand_but_never_to_one_who_may_not_see_it(owner, other):
    video = upload(owner, "Final.mp4", content := noise(1))
    assert check(owner, content)["twin"]["url"] == video.get_absolute_url()
    assert list(check(other, content)) == ["key"]
    assert upload(other, "Mine.mp4", content).source.path != video.source.path

    owner.send(f"/videos/{video.id}/remove/")
    assert check(owner, content)["twin"] == {"id": str(video.id), "title": "Final", "url": None}


def test_a_duplicate_that_is_sent_is_dropped_only_if_every_byte_is_the_same(owner):
    upload(owner, "Final.mp4", content := noise(1))

    def sent(name, content, **metadata):
        url = begin(owner, len(content), filename=name, **metadata)["Location"]
        patch(owner, url, 0, content[:50_000])
        return patch(owner, url, 50_000, content[50_000:])

    assert sent("Copy.mp4", content).text == "It is already in the library, as “Final”."
    assert sent("Mended.mp4", nearly(content)).status_code == 204
    assert sent("Wanted.mp4", content, again=1).status_code == 204
    assert (titles(), Upload.objects.count()) == (["Final", "Mended", "Wanted"], 0)


def test_uploads_and_imports_know_each_other(admin, owner, nas):
    put(nas / "a.mp4", noise(1))
    scan()
    assert check(admin, noise(1))["twin"]["title"] == "a"
    upload(admin, "b.mp4", noise(2))
    assert "as “b”" in run_import(put(nas / "copy of b.mp4", noise(2))).stdout
    upload(owner, "private.mp4", noise(3))
    put(nas / "c.mp4", noise(3))
    scan()
    assert titles() == ["a", "b", "c", "private"]


def test_of_a_dropped_folder_only_what_may_be_video_is_sent(owner):
    wanted = ["card/GX010001.MP4", "card/決勝/a.mts", "card/large.dat", "named.txt"]
    others = [
        "GL010001.LRV",
        "card/a.THM",
        "card/@eaDir/a.mp4/f.mp4",
        "card/._a.mp4",
        "card/a.jpg",
        "card/a.mp4.part",
    ]
    fields = {"path": [*wanted, *others, "card/small.dat"], "size": [10**7] * 10 + [10]}
    assert owner.post("/uploads/sort/", fields).json() == {"wanted": [0, 1, 2, 3]}


def test_the_bin_and_unfinished_uploads_count_towards_a_limit_that_an_admin_sets(admin, owner, other):
    def limit(by, gigabytes):
        return by.post("/storage/", {"user": owner.user.id, "gigabytes": gigabytes}).status_code

    assert (limit(owner, 1), limit(admin, 0.004), limit(admin, "nan")) == (403, 302, 302)
    upload(owner, "a.mp4", noise(1, 10**6))
    binned = upload(owner, "b.mp4", noise(2, 10**6))
    owner.send(f"/videos/{binned.id}/remove/")
    begin(owner, 10**6)
    SourceFile.objects.update(size=None, uploader=None)  # as the first release left them
    queue.housekeeping.send(None, starting=True)

    refused = begin(owner, 10**6 + 1)
    assert refused.status_code == 413
    assert "limit of 4 MB. You use 3 MB, 1 MB of it in the bin, 1 MB of it in unfinished" in refused.text
    assert "200 GB, 12 hours and 8K. You store 3 MB of 4 MB" in owner.get("/library/").text
    assert "3 MB of 4 MB" in admin.get("/storage/").text
    assert begin(other, 10**7).status_code == 201
    limit(admin, "")
    assert begin(owner, 10**7).status_code == 201
