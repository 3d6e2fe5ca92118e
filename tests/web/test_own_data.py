"""Downloading one's own data, and deleting it."""

import io
import json
import zipfile
from uuid import uuid4

from asgiref.sync import async_to_sync
from django.apps import apps
from django.conf import settings
from django.urls import reverse

from accounts.models import User
from feedback.models import Entry
from hlsite.own_data import archive
from hlsite.own_data.holdings import HOLDINGS
from library.jobs import queue
from library.models import Collection, Edit, Video
from library.models.notes import Note
from library.shelf import bin
from ranking.labels import standing
from ranking.models import Label
from reels.models import Clip, Reel, Share
from tests.admin import PASSWORD
from tests.stocked import CONTENT


def content_of(response):
    async def joined():
        return b"".join([block async for block in response])

    return async_to_sync(joined)()


def exported(visitor, query=""):
    zipped = zipfile.ZipFile(io.BytesIO(content_of(visitor.get(reverse("own_archive") + query))))
    return {
        name: json.loads(zipped.read(name)) if name.endswith(".json") else zipped.read(name)
        for name in zipped.namelist()
    }


def uploaded(visitor, name="final.mp4", **options):
    video = visitor.stock(**{"rallies": 6} | options)
    video.sources.update(location=f"videos/{video.id}/upload", name=name, uploader=visitor.user)
    return video


def entered(model, user, video, **columns):
    return model.objects.create(user=user, video=video, client_id=uuid4(), start_s=5, end_s=15, **columns)


def remark(user, video, text):
    entered(
        Note, user, video, kind="remark", value={"tags": [], "text": text, "shared": True, "replaces": []}
    )


def leave(visitor, password=PASSWORD):
    visitor.user.set_password(PASSWORD)
    visitor.user.save()
    visitor.force_login(visitor.user)
    return visitor.post(reverse("own_data"), {"password": password, "understood": "on"})


def test_every_key_to_a_user_has_its_place_in_the_export_and_the_deletion():
    keys = {
        (model, field.name)
        for model in apps.get_models(include_auto_created=True)
        for field in model._meta.concrete_fields
        if field.related_model is User
    }
    assert keys - {(each.model, each.key) for each in HOLDINGS} == set()


def test_an_export_holds_all_that_is_ones_own_and_nothing_of_anyone_else(rater, other, monkeypatch):
    monkeypatch.setattr(archive, "_BATCH", 2)
    video, binned = uploaded(rater, "../Świątek: final.mp4", audience="members"), uploaded(rater)
    bin.put(rater.user, [binned])
    rater.submit(video, liked=[1, 2], disliked=[3])
    rater.edit(video, "exclude", 0, 4)
    rater.enter(video, "labels", 1, score=0.7)
    rater.send(reverse("finish_video", args=[video.id]))
    remark(rater.user, video, "Mine 🎾")
    reel = Reel.objects.create(owner=rater.user, title="Best", rows=[Clip.of(video.id, 5, 15)])
    link = Share.objects.create(reel=reel, title="Best")
    uploaded(other, title="Their secret")
    other.submit(video, liked=[0])
    remark(other.user, video, "Their secret")

    found = exported(rater)
    assert [row["kind"] for row in found["marks.json"]] == ["mark"] * 3 + ["round"]
    assert [row["score"] for row in found["labels.json"]] == [0.7]
    assert [row["value"]["text"] for row in found["notes.json"]] == ["Mine 🎾"]
    counts = {
        name: len(found[f"{name}.json"]) for name in ("edits", "reels", "shares", "collections", "videos")
    }
    assert counts == {"edits": 1, "reels": 1, "shares": 1, "collections": 2, "videos": 2}
    for secret in ("Their secret", link.token, str(settings.DATA_DIR), "password"):
        assert secret not in str(found)

    whole = exported(rater, "?uploads")
    assert [whole[row["file"]] for row in found["uploads.json"]] == [CONTENT] * 2
    assert f"uploads/{video.id}/0/Świątek final.mp4" in whole.keys() - found.keys()
    path = reverse("own_file", args=[binned.id, 0])
    assert (content_of(rater.get(path)), other.get(path).status_code) == (CONTENT, 404)


def test_an_export_shows_a_rater_at_work_no_ranking(rater):
    video = uploaded(rater)
    rater.enter(video, "labels", 0, score=0.3)
    rater.send(reverse("finish_video", args=[video.id]))
    rater.submit(video, liked=[1])
    Reel.objects.create(owner=rater.user, title="Best", rows=[Clip.of(video.id, 5, 15)])
    video.sittings.update(done=False)
    found = exported(rater)
    assert (found["marks.json"], found["reels.json"], len(found["labels.json"])) == ([], [], 1)
    assert b"yet to finish scoring 1 video" in found["README.txt"]


def test_an_account_stays_on_a_wrong_password_and_for_the_last_admin(owner, admin):
    video = uploaded(owner)
    assert "not your password" in leave(owner, "wrong").text
    assert "only admin" in leave(admin).text
    assert (User.objects.count(), video.source.path.exists()) == (2, True)


def test_a_user_who_shared_nothing_leaves_no_trace(owner, admin):
    video = uploaded(owner)
    owner.submit(video, liked=[1])
    owner.edit(video, "exclude", 0, 4)
    Reel.objects.create(owner=owner.user, title="Best")
    assert "Your account is deleted" in leave(owner).text
    assert list(User.objects.all()) == [admin.user]
    assert not any([Collection.objects.exists(), Reel.objects.exists(), video.folder.exists()])
    assert owner.get("/").status_code == 302


def test_nothing_that_others_have_entered_or_rely_on_goes_with_an_account(admin, other):
    User.objects.create_user("successor", role="admin")
    marked, reeled, unused = (uploaded(admin, title=title, audience="members") for title in "ABC")
    theirs = uploaded(other, audience="members")
    other.submit(marked, liked=[1])
    other.enter(unused, "plays", 0)
    Reel.objects.create(owner=other.user, title="Best", rows=[Clip.of(reeled.id, 5, 15)])
    admin.edit(theirs, "exclude", 0, 40)
    admin.submit(theirs, liked=[3])
    remark(admin.user, theirs, "Private thoughts")
    entered(Note, admin.user, theirs, kind="winner", value={"side": 1, "names": []})
    entered(Label, admin.user, theirs, score=0.9)
    guests = entered(Label, admin.user, theirs, score=0.5, guest="Cleo", batch=uuid4())
    undone = entered(Label, other.user, theirs, score=0.2, batch=uuid4())
    entered(Label, admin.user, theirs, kind="undo", undoes=undone.batch)
    before = other.rallies(theirs), other.standing(marked)["marks"]

    assert "2 videos of yours pass to the admins" in admin.get(reverse("own_data")).text
    assert "Your account is deleted" in leave(admin).text
    queue.housekeeping.send(None, starting=False)
    assert set(Video.with_binned.all()) == {marked, reeled, theirs}
    assert [each.source.path.exists() for each in (marked, reeled)] == [True, True]
    assert (other.rallies(theirs), other.standing(marked)["marks"]) == before
    assert [each.client_id for each in standing(Label.objects.all())[theirs.id]] == [guests.client_id]
    assert list(Note.objects.values_list("kind", flat=True)) == ["winner"]
    assert not Entry.objects.filter(user=admin.user).exists()
    nobody = Edit.objects.get().user
    assert nobody.username.startswith("former-member-")
    assert nobody.username not in other.get(reverse("new_collection")).text
    assert not any([nobody.is_active, nobody.is_admin, nobody.has_usable_password()])
