"""Looking at videos in the background, and what may get in its way."""

import threading
from datetime import timedelta
from unittest.mock import Mock

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

import reelrank
from library.jobs import queue, runner
from library.models import Job
from library.shelf import bin
from ranking.models import Scene, SceneVersion
from ranking.scenes import cache, scene_note
from ranking.scenes.backlog import Backlog
from reelrank.models.metrics import pairwise_accuracy
from tests.scenes import give_scenes
from tests.server import wait_until
from tests.stocked import store
from tests.web.filmed import tiny_backbone
from tests.web.scenes.steps import assessed, command, filmed, label, live_numbers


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
    changes = [lambda: bin.destroy([video]) if change == "removed" else store(video, video.result)]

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


def test_a_list_reads_no_scene_table_once_its_scores_are_stored(owner):
    from feedback.match import match_state

    give_scenes(video := owner.stock())
    match_state(owner.user, video.id)
    with CaptureQueriesContext(connection) as queries:
        match_state(owner.user, video.id)
    assert not [each for each in queries if '"ranking_scene"' in each["sql"]]
