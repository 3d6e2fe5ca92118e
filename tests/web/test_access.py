import uuid

import pytest
from django.test import Client
from django.urls import get_resolver, reverse
from django.urls.converters import UUIDConverter

from library.models import Collection, Video

PUBLIC = {"login", "join", "healthz", "shared", "shared_video", "shared_poster", "shared_asset"}
MANAGING = {"edit_video", "keep_sample", "analyse_again", "dismiss_failure", "remove_video"}
MANAGING |= {"choose_mode", "add_edit", "undo_edit"}


def routes(video):
    """The name and a path of every route, so that a new one is tested without being listed."""
    values = {"video_id": video.id, "analysis_id": video.analysis.id, "name": "poster", "token": "x"}
    values |= {"upload_id": video.id, "collection_id": video.collection_id, "invitation_id": 1, "window": 0}
    values |= {"profile_id": uuid.uuid4(), "user_id": 1, "mode": "fixed"}
    for name, (forms, *_, kinds) in get_resolver().reverse_dict.items():
        if isinstance(name, str):
            anything = dict.fromkeys(forms[0][1], 1) | {
                key: uuid.uuid4() for key, kind in kinds.items() if isinstance(kind, UUIDConverter)
            }
            yield name, reverse(name, kwargs={key: values.get(key, any_) for key, any_ in anything.items()})


def answers(visitor, path):
    fields = {"client_id": uuid.uuid4(), "start_s": 5, "end_s": 15, "score": 0.5}
    responses = visitor.get(path), visitor.head(path), visitor.post(path, fields)
    return {response.status_code for response in responses} - {405}


def test_a_stranger_is_sent_to_sign_in_from_every_route(owner):
    for name, path in routes(owner.stock(audience="members")):
        if name not in PUBLIC:
            for response in (Client().get(path), Client().post(path)):
                assert response.headers.get("Location", "").startswith("/sign-in/"), name


def test_a_private_video_does_not_exist_for_anyone_else(owner, rater):
    video = owner.stock(title="Secret final")
    paths = [path for _, path in routes(video) if str(video.id) in path]
    assert len(paths) > 10
    for path in paths:
        assert answers(rater, path) == {404}, path
    assert "Secret final" not in rater.get("/").text + rater.get("/training/").text
    assert rater.get(f"/collections/{video.collection_id}/").status_code == 404


def test_seeing_a_video_is_not_managing_or_scoring_it(owner, other):
    video = owner.stock(audience="members")
    for name, path in routes(video):
        if name in MANAGING | {
            "scoring",
            "add_label",
            "undo_label",
            "finish_video",
            "finish_all",
            "agreement",
            "train",
            "training",
        }:
            assert answers(other, path) == {403}, name
    assert Video.objects.exists()


@pytest.mark.parametrize(
    ("audience", "named", "seen"),
    [("private", True, False), ("shared", False, False), ("shared", True, True), ("members", False, True)],
)
def test_the_collection_decides_who_sees_pages_and_media(owner, other, admin, audience, named, seen):
    video = owner.stock()
    choice = {"name": "Club", "audience": audience, "shared_with": [other.user.id] if named else []}
    assert owner.post(f"/collections/{video.collection_id}/", choice).status_code == 302
    page, lanes = video.get_absolute_url(), reverse("events", args=[video.id, video.analysis.id])
    for path in (page, f"{page}stream", f"{video.analysis.pictures_url}poster.jpg", lanes, f"{lanes}0"):
        assert other.get(path).status_code == (200 if seen else 404)
        assert admin.get(path).status_code == owner.get(path).status_code == 200


def test_a_video_cannot_be_moved_into_someone_elses_collection(owner, other):
    video, theirs = owner.stock(), other.stock().collection
    owner.post(f"/videos/{video.id}/edit/", {"title": "Final", "collection": theirs.id})
    assert Collection.objects.get(videos=video).owner == owner.user


def test_titles_stay_text_under_a_strict_policy(admin):
    video = admin.stock(title="<img src=x onerror=alert(1)>")
    admin.submit(video, liked=[1])
    page = video.get_absolute_url()
    for path in ("/", "/profile/", "/training/", page, f"{page}edit/", f"{page}score/"):
        response = admin.get(path)
        assert "&lt;img src=x" in response.text
        assert "<img src=x" not in response.text
        assert "default-src 'self'" in response.headers["Content-Security-Policy"]
        assert "unsafe" not in response.headers["Content-Security-Policy"]
