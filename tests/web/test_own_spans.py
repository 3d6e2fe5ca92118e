import uuid

import pytest
from django.core.exceptions import PermissionDenied

import reelrank
from library import intake
from library.folders.importing import import_file
from library.models import Analysis, Job, Video
from library.own_spans import set_spans
from tests.engine.drawn import close_up, rally, write

SPANS = [[0.5, 3.5], [4.25, 5.5]]


@pytest.fixture
def video(admin, tmp_path, work):
    write(tmp_path / "match.mp4", [rally(4), close_up(2)], size=(320, 180), rate_hz=10)
    video = import_file(tmp_path / "match.mp4", intake.personal_collection(admin.user)).video
    work()
    return video


def spans(video):
    return Analysis.objects.get(video=video).spans_s.tolist()


def test_imported_spans_stay_until_a_manager_goes_back_to_detection(admin, video, work):
    detected = spans(video)
    assert "imported segments" not in admin.get(video.get_absolute_url()).text
    admin.enter(Video.objects.get(), "marks", 0, satisfying="true")
    set_spans(admin.user, uuid.uuid4(), video, SPANS[::-1])
    work()
    assert spans(video) == SPANS
    assert [card["mark"] for card in admin.standing(video)["cards"] if card["key"] == 0] == [True]

    for path, fields in (("analyse", {}), ("mode", {"mode": "general"}), ("mode", {"mode": ""})):
        admin.send(f"/videos/{video.id}/{path}/", **fields)
        work()
        assert spans(video) == SPANS
    assert "imported segments" in admin.get(video.get_absolute_url()).text

    assert admin.send(f"/videos/{video.id}/detect/").status_code == 204
    work()
    assert spans(video) == detected
    assert "imported segments" not in admin.get(video.get_absolute_url()).text
    assert video.segmentations.count() == 2


def test_the_same_spans_again_decode_nothing(admin, video, work):
    first = uuid.uuid4()
    set_spans(admin.user, first, video, SPANS)
    work()
    set_spans(admin.user, first, video, [[1, 2]])
    set_spans(admin.user, uuid.uuid4(), video, SPANS)
    assert not Job.objects.filter(video=video).exists()


def test_going_back_while_the_spans_are_still_queued_wins(admin, video, work):
    detected = spans(video)
    set_spans(admin.user, uuid.uuid4(), video, SPANS)
    set_spans(admin.user, uuid.uuid4(), video, None)
    work()
    assert spans(video) == detected


def test_bad_spans_and_other_people_change_nothing(owner, other):
    video = owner.stock(audience="members")
    with pytest.raises(reelrank.BadInput, match="past the end"):
        set_spans(owner.user, uuid.uuid4(), video, [[1, video.analysis.duration_s + 5]])
    with pytest.raises(PermissionDenied):
        set_spans(other.user, uuid.uuid4(), video, SPANS)
    assert other.send(f"/videos/{video.id}/detect/").status_code == 403
    assert not video.segmentations.exists()
    assert not video.jobs.exists()


def test_only_general_video_stores_signatures(admin, video, work):
    assert not Analysis.objects.get().signatures.any()
    admin.send(f"/videos/{video.id}/mode/", mode="general")
    work()
    found = reelrank.analyse(video.source.path, mode="general").segments
    assert [row.tobytes() for row in Analysis.objects.get().signatures] == [each.signature for each in found]
