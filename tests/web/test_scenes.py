"""The scene network in a library, with real decoding and training on a tiny backbone."""

import json
import shutil
import threading
import uuid
from datetime import timedelta
from unittest.mock import Mock

import numpy as np
import pytest
from click.testing import CliRunner
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import escape

import reelrank
from hlsite import cli
from library import intake
from library.jobs import queue, runner
from library.models import Collection, Job, Video
from ranking.live_model import live_model
from ranking.models import Basis, Cut, Label, Scene, SceneVersion
from ranking.scenes import attention_of, cache, scene_note
from ranking.scenes.backlog import Backlog
from ranking.snapshot import snapshot
from reelrank.models.metrics import pairwise_accuracy
from tests.scenes import give_scenes
from tests.server import wait_until
from tests.stocked import store
from tests.web.filmed import film, tiny_backbone


@pytest.fixture(autouse=True)
def _scenes(settings, monkeypatch):
    import torch

    from reelrank.models.attention import fine_tuning, training
    from reelrank.models.attention.learner import Schedule

    settings.SCENES, threads = True, torch.get_num_threads()
    quick = Schedule(epochs=1, steps=8, videos=2, segments=8)
    monkeypatch.setattr(training, "SCHEDULE", quick)
    monkeypatch.setattr(training, "FURTHER", quick)
    monkeypatch.setitem(fine_tuning.fine_tune.__kwdefaults__, "schedule", quick)
    monkeypatch.setattr(cli, "_open_library", lambda: None)
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)
    shutil.rmtree(cache.folder(), ignore_errors=True)


@pytest.fixture
def weights(monkeypatch):
    monkeypatch.setattr("reelrank.scene.backbones.pretrained", lambda downloaded: tiny_backbone())


@pytest.fixture
def idle(work):
    """What a worker does when it is left alone."""

    def idle(starting=False):
        queue.housekeeping.send(None, starting=starting)
        work()
        assert not Job.objects.values_list("kind", "error")

    return idle


def command(*words):
    return CliRunner().invoke(cli.main, list(map(str, words)), catch_exceptions=False)


def filmed(user, seed=0, audience="members", fields=None, **options):
    video = user.stock(audience=audience, rallies=1, **fields or {})
    video.shown, video.result = film(video, seed, **options)
    return video


def assessed(video):
    return snapshot(live_model()).video(video.id).assessment


def label(user, video, scores):
    Label.objects.bulk_create(
        Label(user=user.user, client_id=uuid.uuid4(), video=video, start_s=row, end_s=row + 0.5, score=score)
        for row, score in enumerate(scores)
    )


def live_numbers():
    return {place: model.number for place, model in live_model().scenes.items()}


@pytest.mark.usefixtures("weights")
def test_one_private_video_gets_looks_and_its_owner_finds_the_ball_by_marks(owner, idle):
    video = filmed(owner, audience="private", mode="general", cheered=False, rows=48)
    before = owner.standing(video)["scores"]
    idle()
    assert (assessed(video).looks.shape, assessed(video).scene) == ((48, 16), None)
    assert not SceneVersion.objects.exists()
    owner.submit(video, np.flatnonzero(video.shown[:20]), np.flatnonzero(~video.shown[:20]))
    after, truth = owner.standing(video)["scores"], video.shown[20:] * 1.0
    assert (
        pairwise_accuracy(np.array(before[20:]), truth)
        < 0.75
        < pairwise_accuracy(np.array(after[20:]), truth)
    )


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
    assert '<option value="ski jumping">' in admin.get(f"/videos/{video.id}/edit/").text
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
def test_looks_are_fitted_again_only_when_the_library_has_doubled(admin, idle):
    bases = []
    for seed in range(5):
        filmed(admin, seed, mode="general", rows=6)
        idle()
        bases.append(Scene.objects.values_list("looks", flat=True).distinct().get())
    assert [bases.index(each) for each in bases] == [0, 1, 1, 3, 3]


def test_without_weights_the_page_says_why_and_it_catches_up_later(owner, idle, request):
    videos = [filmed(owner, seed, "private") for seed in range(2)]
    before = owner.standing(videos[0])["scores"]
    idle()
    assert all("REELRANK_WEIGHTS is set to none" in scene_note(each.analysis) for each in videos)
    assert owner.standing(videos[0])["scores"] == before
    assert "Try again" not in owner.get("/").text

    def waits():
        return [(each.retry_at - timezone.now()) // timedelta(minutes=1) + 1 for each in Scene.objects.all()]

    assert waits() == [1, 1]
    Scene.objects.update(retry_at=timezone.now())
    idle()
    assert waits() == [2, 2]
    request.getfixturevalue("weights")
    idle()
    assert assessed(videos[0]).looks is None
    idle(starting=True)
    assert (assessed(videos[0]).looks.shape, scene_note(videos[0].analysis)) == ((24, 16), "")


@pytest.mark.usefixtures("weights")
def test_a_missing_file_holds_up_no_other_video(owner, idle):
    whole, lost = (filmed(owner, seed, "private") for seed in range(2))
    lost.source.path.unlink()
    idle()
    assert "The file is missing" in scene_note(lost.analysis)
    assert assessed(whole).looks is not None


@pytest.mark.usefixtures("weights")
def test_a_training_stopped_by_ctrl_c_leaves_no_lasting_complaint(admin, idle, monkeypatch):
    video = filmed(admin, mode="general")
    idle()
    label(admin, video, 0.2 + 0.7 * video.shown)
    with monkeypatch.context() as patch:
        patch.setattr(cache, "cached", Mock(side_effect=KeyboardInterrupt))
        assert command("train").exit_code
    assert "cut short" in scene_note(video.analysis)
    idle(starting=True)
    assert scene_note(video.analysis) == ""


@pytest.mark.usefixtures("weights")
def test_a_match_without_rallies_is_seen_once_under_a_live_model(admin, idle):
    videos = [filmed(admin, seed) for seed in range(3)]
    idle()
    result = videos[0].result
    store(videos[0], reelrank.Analysis(result.duration_s, "broadcast", (), np.empty((0, 7))))
    idle()
    assert live_numbers() == {("", "broadcast"): 1}
    assert set(Scene.objects.values_list("problem", "model__number")) == {("", 1)}
    assert not Backlog()


@pytest.mark.usefixtures("weights")
@pytest.mark.parametrize("change", ["removed", "analysed again"])
def test_a_video_that_goes_while_it_is_looked_at_leaves_nothing_behind(owner, idle, monkeypatch, change):
    video = filmed(owner, audience="private")
    old_id, backbone = video.analysis.id, tiny_backbone()
    changes = [lambda: intake.remove(video) if change == "removed" else store(video, video.result)]

    def load(downloaded):
        while changes:
            changes.pop()()
        return backbone

    monkeypatch.setattr("reelrank.scene.backbones.pretrained", load)
    idle()
    assert not list(cache.folder().glob(f"*{old_id}*"))
    assert list(Scene.objects.values_list("problem", "rows")) == [("", 24)] * (change != "removed")


@pytest.mark.usefixtures("weights")
def test_it_pauses_while_other_work_runs_and_then_goes_on(owner, monkeypatch):
    from reelrank.scene.backbones import Backbone

    video, calls, see = filmed(owner, audience="private"), [], Backbone.grids
    queue.housekeeping.send(None, starting=False)
    job = queue.claim(Job.objects.get().id)

    def grids(self, pictures):
        calls.append(pictures)
        if len(calls) == 3:
            queue.claim(Job.objects.create(kind="analyse", video=video).id)
        return see(self, pictures)

    def run():
        runner.execute(job)
        connection.close()

    monkeypatch.setattr(Backbone, "grids", grids)
    monkeypatch.setattr(runner, "_REPORT_EVERY_S", 0)
    (thread := threading.Thread(target=run)).start()
    wait_until(Job.objects.filter(stage="Paused for other work").exists, 20)
    paused = len(calls), scene_note(video.analysis).split(",")[0]
    Job.objects.filter(kind="analyse").delete()
    thread.join()
    assert (paused, len(calls), assessed(video).looks.shape) == ((3, "Looking at the scenes"), 24, (24, 16))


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


@pytest.mark.usefixtures("weights")
def test_the_commands_train_compare_and_move_a_scene_model(admin, idle, tmp_path, monkeypatch):
    sports = ("padel", "padel", "squash")
    videos = [filmed(admin, seed, "private", {"sport": sport}) for seed, sport in enumerate(sports)]
    lines = command("train", "--compare").stdout.splitlines()
    assert [line.split() for line in lines[-10:-8]] == [
        ["All", "padel", "squash"],
        ["Segments", "30", "24", "6"],
    ]
    assert Collection.objects.get().teaches
    assert lines[2].startswith("  Broadcasts: live.")
    figures = {line.split()[0]: float(line.split()[-2]) for line in lines[-8:-2]}
    assert list(figures) == ["LR", "DCNN-A", "DCNN-M", "Att-F-A", "Att-C-M", "Att-F-M"]
    assert figures["Att-F-M"] > max(0.7, figures["DCNN-A"])  # on padel; an average drowns the ball

    file, trained = tmp_path / "scene.safetensors", SceneVersion.objects.count()
    command("models", "export", 1, file, "--scene")
    assert str(videos[0].id).encode() not in file.read_bytes()
    assert (
        f"Scene model {trained + 1}, shared, imported, learned from the crowd"
        in command("models", "import", file).stdout
    )
    with file.open("rb") as upload:
        assert (
            f"Scene model {trained + 2} is imported"
            in admin.post("/training/models/import/", {"file": upload}, follow=True).text
        )
    uploaded = SceneVersion.objects.get(number=trained + 2)
    assert len(admin.get(f"/training/models/{uploaded.id}.safetensors").content) == file.stat().st_size
    assert live_numbers() == {("", "broadcast"): 1}
    idle()
    for kind in ("sceneversion", "scenerelease", "scene"):
        first = admin.get(f"/admin/ranking/{kind}/").context["cl"].result_list[0]
        assert admin.get(f"/admin/ranking/{kind}/{first.pk}/change/").status_code == 200

    path, result = videos[0].source.path, videos[0].result
    np.testing.assert_allclose(reelrank.look(path, result, file).scene, assessed(videos[0]).scene)
    monkeypatch.setattr(reelrank, "analyse", lambda *_, **__: result, raising=False)
    best = json.loads(command("rank", path, "--json", "--scene", file).stdout)["segments"][0]
    assert best["subspaces"]["scene"] == pytest.approx(
        assessed(videos[0]).scene[int(best["start_s"])], abs=1e-4
    )
    assert "Temporal  Scene" in command("rank", path, "--scene", file).stdout
    assert "--scene" in command("rank", path, "--model", file).stderr
    file.write_bytes(file.read_bytes()[:-9])
    refused = command("models", "import", file)
    assert (refused.exit_code, "damaged" in refused.stderr) == (2, True)


@pytest.mark.usefixtures("weights")
def test_a_fine_tuned_model_ranks_by_grids_of_its_own_backbone(admin, idle, monkeypatch):
    from reelrank.models.attention import fine_tuning

    videos, gains = [filmed(admin, seed) for seed in range(2)], iter([0.5, 0.6])
    monkeypatch.setattr(fine_tuning, "mean_of", lambda _: next(gains))  # the ball leaves nothing to gain
    assert (
        "Scene model 2, shared, trained on 48 segments, fine-tuned" in command("train", "--fine-tune").stdout
    )
    command("models", "use", 2, "--scene")
    shutil.rmtree(cache.folder())
    idle()
    assert set(Scene.objects.values_list("model__fine_tuned", flat=True)) == {True}
    assert pairwise_accuracy(assessed(videos[0]).scene, videos[0].shown * 1.0) > 0.9


@pytest.mark.usefixtures("weights")
def test_looks_made_together_carry_a_taste_to_another_video(owner):
    videos = [filmed(owner, seed, mode="general", cheered=False) for seed in range(2)]
    first, second = reelrank.look_together((each.source.path, each.result) for each in videos)
    taste = reelrank.Taste(reelrank.Ranker())
    taste.update(first, dict(enumerate(videos[0].shown.tolist())))
    assert (first.scene, pairwise_accuracy(taste.score(second), videos[1].shown * 1.0) > 0.8) == (None, True)
    with pytest.raises(reelrank.BadInput, match="another video"):
        reelrank.look(videos[0].source.path, filmed(owner, rows=6).result)


def test_alexnet_is_chosen_by_naming_its_file(owner, idle, monkeypatch, tmp_path):
    import safetensors.torch
    import torch

    video = filmed(owner, audience="private", rows=3)
    monkeypatch.setenv("REELRANK_ALEXNET", str(file := tmp_path / "alexnet.safetensors"))
    idle()
    assert "REELRANK_ALEXNET: alexnet.safetensors cannot be read" in scene_note(video.analysis)
    layers = {0: (64, 3, 11), 3: (192, 64, 5), 6: (384, 192, 3), 8: (256, 384, 3), 10: (256, 256, 3)}
    weights = {f"features.{at}.weight": torch.full((*shape, shape[2]), 0.01) for at, shape in layers.items()}
    weights |= {f"features.{at}.bias": torch.ones(shape[0]) for at, shape in layers.items()}
    safetensors.torch.save_file(weights, file)
    idle(starting=True)
    assert (Scene.objects.get().backbone[:8], assessed(video).looks.shape) == ("alexnet-", (3, 16))


def test_import_names_a_sport_and_refuses_one_that_is_too_long(short_sample):
    assert command("import", short_sample.path, "--sport", "x" * 61).exit_code == 2
    assert not Video.objects.exists()
    for given, stored in ((" Table  Tennis", "table tennis"), ("PADEL", "padel")):
        command("import", short_sample.path, "--sport", given)
        assert Video.objects.get().sport == stored


def test_a_list_reads_no_scene_table_once_its_scores_are_stored(owner):
    from feedback.match import match_state

    give_scenes(video := owner.stock())
    match_state(owner.user, video.id)
    with CaptureQueriesContext(connection) as queries:
        match_state(owner.user, video.id)
    assert not [each for each in queries if '"ranking_scene"' in each["sql"]]
