"""What a scene model learns from, and when it goes live."""

import uuid

import numpy as np
import pytest
from django.utils.html import escape

import reelrank
from library.models import Collection, Video
from ranking.live_model import live_model
from ranking.models import Basis, Cut, SceneVersion
from ranking.scenes import attention_of, cache, scene_note
from reelrank.models.metrics import pairwise_accuracy
from tests.web.scenes.steps import assessed, command, filmed, label, live_numbers


@pytest.mark.usefixtures("weights")
def test_a_library_learns_from_the_crowd_unattended_and_eviction_changes_nothing(admin, idle, settings):
    videos = [filmed(admin, seed) for seed in range(3)]
    other_mode = filmed(admin, 3, mode="general")
    idle()
    assert live_numbers() == {("", "broadcast"): 1}
    assert scene_note(videos[0].analysis) == "Scene model, learned from the crowd"
    assert "as the crowd did" in admin.get("/training/models/").text
    assert assessed(other_mode).scene is None

    settings.GRIDS_LIMIT_BYTES = next(cache.folder().iterdir()).stat().st_size
    before = admin.standing(videos[0])["scores"]
    unseen = filmed(admin, 4, cheered=False)
    idle()
    assert pairwise_accuracy(assessed(unseen).scene, unseen.shown * 1.0) > 0.95
    assert [path.name[:36] for path in cache.folder().iterdir()] == [str(unseen.analysis.id)]
    assert (admin.standing(videos[0])["scores"], SceneVersion.objects.count()) == (before, 1)
    times_s, maps = attention_of(videos[0].analysis, 5)
    assert (maps.shape, ((times_s >= 5) & (times_s <= 5.5)).all()) == ((10, 6, 6), True)

    admin.send(f"/videos/{unseen.id}/remove/")
    admin.send("/library/bin/delete/", videos=unseen.id)
    assert not list(cache.folder().iterdir())


@pytest.mark.usefixtures("weights")
def test_a_crowd_that_the_picture_does_not_explain_makes_no_model_live(admin, idle):
    videos = [filmed(admin, seed, cheered=False) for seed in range(3)]
    idle()
    idle()
    assert (SceneVersion.objects.count(), live_numbers(), assessed(videos[0]).scene) == (1, {}, None)


@pytest.mark.usefixtures("weights")
def test_a_roll_back_acts_at_once_and_only_an_admins_training_overrules_it(admin, other, idle, work):
    videos = [filmed(admin, seed) for seed in range(2)]
    plain = admin.standing(videos[0])["scores"]
    idle()
    with_scene, model = admin.standing(videos[0])["scores"], SceneVersion.objects.get()
    path = "/training/models/scene/broadcast/live/"
    assert other.send(path).status_code == 403
    assert admin.send("/training/models/scene/fixed/live/", model=model.id).status_code == 400
    for fields, scores in (({}, plain), ({"model": model.id}, with_scene), ({}, plain)):
        assert admin.send(path, **fields).status_code == 204
        assert admin.standing(videos[0])["scores"] == scores
    assert plain != with_scene

    filmed(admin, 2)
    idle()
    assert (SceneVersion.objects.count(), live_numbers()) == (2, {})
    assert admin.send("/training/start/").status_code == 204
    work()
    assert live_numbers() == {("", "broadcast"): 3}


@pytest.mark.usefixtures("weights")
@pytest.mark.parametrize("told_by_features", [False, True])
def test_with_labels_it_goes_live_only_if_the_combined_ranking_gains(admin, idle, work, told_by_features):
    for seed in range(3):
        video = filmed(admin, seed, cheered=told_by_features)
        if told_by_features:  # the three subspaces already give these labels exactly
            label(admin, video, reelrank.Ranker().score(video.analysis.measures))
        else:
            label(admin, video, 0.2 + 0.7 * video.shown)
    idle()
    model = SceneVersion.objects.get()
    assert (model.sources, model.contests["broadcast"]["on"]) == ({"labels": 72}, ["labels"])
    assert model.contests["broadcast"]["alone"] > 0.55
    assert live_model().with_scene != told_by_features


@pytest.mark.usefixtures("weights")
def test_a_model_of_the_crowd_steps_down_when_labels_show_that_it_harms(admin, idle):
    videos = [filmed(admin, seed) for seed in range(2)]
    idle()
    assert live_model().with_scene
    for video in videos:
        label(admin, video, reelrank.Ranker().score(video.analysis.measures))
    idle()
    assert (live_model().with_scene, assessed(videos[0]).scene) == (False, None)


@pytest.mark.usefixtures("weights")
def test_each_sport_learns_from_its_edits_with_the_shared_model_behind_it(admin, idle):
    videos = []
    for seed, sport in enumerate(["Ski  Jumping", "ski jumping", "SKI JUMPING", "golf", "golf", ""]):
        videos.append(video := filmed(admin, seed, mode="general", cheered=False))
        fields = {"title": "Run", "collection": video.collection_id, "sport": sport}
        assert admin.post(f"/videos/{video.id}/edit/", fields).status_code == 302
        kept = ~video.shown if sport == "golf" else video.shown
        stretches = [[row, row + 1] for row in np.flatnonzero(kept).tolist()]
        Cut.objects.create(user=admin.user, client_id=uuid.uuid4(), video=video, stretches=stretches)
    assert '<option value="ski jumping"' in admin.get(f"/videos/{video.id}/edit/").text
    idle()
    assert list(SceneVersion.objects.order_by("number").values_list("sport", "sources")) == [
        ("", {"cuts": 144}),
        ("golf", {"cuts": 48}),
        ("ski jumping", {"cuts": 72}),
    ]
    for number in (1, 2):
        command("models", "use", number, "--scene")
    idle()
    assert scene_note(videos[3].analysis) == "Scene model for golf, learned from edits"
    assert scene_note(videos[5].analysis) == "Scene model, learned from edits"
    command("models", "use", 0, "--scene", "--sport", "Golf")
    idle()
    assert scene_note(videos[3].analysis) == "Scene model, learned from edits"


@pytest.mark.usefixtures("weights")
def test_a_private_video_shapes_nobody_elses_looks_and_trains_nothing(admin, owner, other, idle):
    shared, theirs = filmed(admin, 0, mode="general"), filmed(other, 1, "private")
    idle()
    before = [assessed(video).looks for video in (shared, theirs)]
    private = [filmed(owner, seed, "private", flashes=True) for seed in (2, 3, 4)]
    idle()
    for video, looks in zip((shared, theirs), before, strict=True):
        np.testing.assert_array_equal(assessed(video).looks, looks)
    assert not SceneVersion.objects.exists()

    def ball(video):
        return assessed(video).looks[video.shown].mean(axis=0)

    assert pairwise_accuracy(assessed(private[0]).looks @ ball(shared), private[0].shown * 1.0) > 0.9
    Video.objects.filter(pk=shared.pk).update(collection=theirs.collection)
    withdrawn = str(shared.id)
    idle()
    assert [withdrawn in each.videos for each in Basis.objects.all()].count(True) == 1


@pytest.mark.usefixtures("weights")
def test_the_page_names_the_private_collection_that_training_would_allow(admin):
    video = filmed(admin, audience="private")
    warning = f"Train allows training on your “{escape(video.collection)}”"
    assert warning in admin.get("/training/models/").text
    assert command("train").exit_code == 0
    assert Collection.objects.get(pk=video.collection_id).teaches
    assert warning not in admin.get("/training/models/").text


@pytest.mark.usefixtures("weights")
def test_removing_the_sample_takes_what_was_learned_from_it(admin, idle):
    sample = filmed(admin, 0, cheered=False, fields={"is_sample": True}, rows=48)
    real = filmed(admin, 1, cheered=False)
    label(admin, sample, 0.2 + 0.7 * sample.shown)
    plain = admin.standing(real)["scores"]
    idle()
    assert admin.standing(real)["scores"] != plain
    admin.send(f"/videos/{sample.id}/remove/")
    assert admin.standing(real)["scores"] == plain
    assert (SceneVersion.objects.count(), Basis.objects.count()) == (0, 0)
    assert not list(real.analysis.folder.glob("scene-*"))
