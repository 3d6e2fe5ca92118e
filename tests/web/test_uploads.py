from base64 import b64encode

import pytest

from library.models import Job, Upload, Video


def begin(visitor, size, **metadata):
    encoded = ",".join(f"{key} {b64encode(str(value).encode()).decode()}" for key, value in metadata.items())
    return visitor.post("/uploads/", headers={"Upload-Length": str(size), "Upload-Metadata": encoded})


def patch(visitor, url, offset, chunk):
    return visitor.patch(
        url, chunk, "application/offset+octet-stream", headers={"Upload-Offset": str(offset)}
    )


def upload(visitor, name, content):
    url = begin(visitor, len(content), filename=name)["Location"]
    assert patch(visitor, url, 0, content).status_code == 204
    return Video.objects.latest("created")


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
