import shutil

import av
import pytest
from click.testing import CliRunner

from hlsite.cli import main
from library.models import Collection, Job, Video
from library.playback import whole_file
from library.streaming.streams import PLAN, Stream


def run_import(*arguments):
    return CliRunner().invoke(main, ["import", *map(str, arguments)])


@pytest.fixture(autouse=True)
def _library_is_open(monkeypatch):
    monkeypatch.setattr("hlsite.cli._open_library", lambda: None)


@pytest.fixture
def matroska(short_sample, tmp_path):
    """The first 20 s of the sample's picture, in a container that browsers do not play."""
    with av.open(short_sample.path) as source, av.open(tmp_path / "match.mkv", "w") as out:
        stream = out.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            if packet.dts is not None and packet.dts * packet.time_base < 20:
                packet.stream = stream
                out.mux(packet)
    return tmp_path / "match.mkv"


def test_a_members_collection_of_the_same_name_gets_nothing(owner, matroska):
    theirs = owner.stock(audience="members").collection
    assert "(admins only)" in run_import(matroska, "--collection", theirs.name).stdout
    assert owner.get(Video.objects.get(title="match").get_absolute_url()).status_code == 404


def test_an_admins_collection_is_found_in_any_letter_case(admin, other, matroska):
    shared = admin.stock(audience="members").collection
    assert "(all members)" in run_import(matroska, "--collection", shared.name.upper()).stdout
    assert other.get(Video.objects.get(title="match").get_absolute_url()).status_code == 200


def test_a_failed_import_leaves_no_collection(tmp_path):
    assert run_import(tmp_path / "nothing.mp4", "--collection", "Typo").exit_code == 2
    assert not Collection.objects.exists()


def test_other_peoples_uploads_are_not_imported(owner, matroska):
    upload = owner.stock().source.path
    shutil.copy(matroska, upload)
    assert "library's own files" in run_import(upload.parent).stderr
    assert Video.objects.count() == 1


def test_a_stream_is_prepared_once_and_never_outlives_its_file(admin, work, matroska, short_sample):
    run_import(matroska)
    work()
    video = Video.objects.get()
    plan = Stream.of(video.analysis).path(PLAN)
    made_at = plan.stat().st_mtime_ns
    assert admin.get(f"/videos/{video.id}/stream", follow=True).text.startswith("#EXTM3U")

    admin.post(
        f"/videos/{video.id}/edit/", {"title": "M", "collection": video.collection_id, "mode": "general"}
    )
    work()
    assert (Video.objects.get().analysis.mode, plan.stat().st_mtime_ns) == ("general", made_at)

    shutil.copy(short_sample.path, matroska)
    admin.send(f"/videos/{video.id}/analyse/")
    work()
    assert whole_file(Video.objects.get().analysis).path == matroska
    assert not plan.exists()


def test_a_failed_second_analysis_keeps_the_first_and_can_be_dismissed(owner, work):
    video = owner.stock()
    owner.send(f"/videos/{video.id}/analyse/")
    work()
    library = owner.get("/").text
    assert ("Dismiss" in library, "/remove/" in library) == (True, False)
    owner.send(f"/videos/{video.id}/dismiss/")
    assert not Job.objects.exists()
    assert len(owner.standing(video)["listed"]) == 20
