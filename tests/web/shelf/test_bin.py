from datetime import timedelta

import pytest
from django.utils import timezone

from library.folders import importing
from library.jobs import queue
from library.models import Job, Video
from ranking.consent import teaching_videos
from ranking.models import Label
from tests.web.shelf.shelving import act, titles

BIN = "/library/bin/"


def age(video, **time):
    Video.with_binned.filter(pk=video.pk).update(binned=timezone.now() - timedelta(**time))


def test_a_binned_video_is_nowhere_and_comes_back_whole(admin):
    kept = admin.stock(title="Kept", rallies=8, seed=1)
    untaught = admin.standing(kept)["scores"]
    video = admin.stock(title="Vanishing", rallies=8, audience="members", players=["Vanishing player"])
    admin.submit(video, liked=[0, 1], disliked=[2])
    admin.enter(video, "labels", 3, score=0.9)
    admin.send(f"/videos/{video.id}/labels/finish/")
    before, listed = admin.standing(video), admin.standing("/")["listed"]
    lists = [
        "/",
        "/library/",
        "/training/",
        "/rallies/",
        "/admin/library/video/",
        "/admin/ranking/label/",
    ]
    lists += ["/training/files/", "/training/files/export/?format=csv"]
    own = [video.get_absolute_url(), video.analysis.stream_url, f"{video.analysis.pictures_url}poster.jpg"]
    assert [path for path in lists if b"Vanishing" not in admin.get(path).getvalue()] == []
    assert admin.standing(kept)["scores"] != untaught

    admin.send(f"/videos/{video.id}/remove/")
    age(video, minutes=2)  # past the offer to undo
    assert [path for path in lists if b"Vanishing" in admin.get(path).getvalue()] == []
    assert [admin.get(path).status_code for path in own] == [404] * 3
    assert (list(teaching_videos()), admin.standing(kept)["scores"]) == ([kept], untaught)
    assert "1 video ·" in admin.get("/collections/").text

    assert act(admin, "bin/restore", [video]).status_code == 204
    assert (admin.standing(video), admin.standing("/")["listed"]) == (before, listed)
    assert (video.source.path.exists(), Label.objects.count()) == (True, 1)


def test_its_jobs_stop_and_start_again_when_it_is_restored(owner):
    video = owner.stock(rallies=2)
    act(owner, "analyse", [video])
    running = queue.claim(Job.objects.get().id)
    queue.add("measure", subject=str(video.id))
    act(owner, "remove", [video])
    assert not Job.objects.exists()
    act(owner, "bin/restore", [video])
    assert dict(Job.objects.filter(state="queued").values_list("kind", "video")) == {
        "inspect": video.id,
        "measure": None,
    }
    with pytest.raises(queue.JobWithdrawn):
        queue.finish(running)


def test_only_its_owner_and_admins_see_restore_or_delete_it(owner, other, admin):
    video = owner.stock(rallies=2, title="Open final", audience="members")
    assert "no longer in the bin" in act(owner, "bin/delete", [video]).text
    admin.post("/admin/library/video/", {"action": "move_to_bin", "_selected_action": video.id})
    assert ["Open final" in each.get(BIN).text for each in (owner, admin, other)] == [True, True, False]
    assert ["Undo" in each.get("/library/").text for each in (owner, admin, other)] == [False, True, False]
    assert [act(other, f"bin/{what}", [video]).status_code for what in ("restore", "delete")] == [400, 400]
    assert (video.source.path.exists(), titles(owner)) == (True, [])
    assert act(owner, "bin/delete", [video]).status_code == 204
    assert (video.folder.exists(), Video.with_binned.count()) == (False, 0)


def test_the_worker_empties_it_after_30_days_and_spares_originals(owner, tmp_path, settings):
    settings.SCENES = False
    recent, old, imported = videos = [owner.stock(rallies=2, title=name) for name in "ABC"]
    original = tmp_path / "match.mp4"
    original.write_bytes(b"the only copy")
    imported.sources.update(location=str(original.resolve()))
    act(owner, "remove", videos)
    with pytest.raises(importing.LeftAlone, match="in the bin, as “C”"):
        importing.import_file(original, imported.collection)
    for video, days in ((recent, 29.9), (old, 30.1), (imported, 31)):
        age(video, days=days)
    queue.housekeeping.send(None, starting=False)
    assert list(Video.with_binned.all()) == [recent]
    assert [each.folder.exists() for each in videos] == [True, False, False]
    assert original.read_bytes() == b"the only copy"
