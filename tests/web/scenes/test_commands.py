"""Scene models from the command line and from Python."""

import json
import shutil

import numpy as np
import pytest

import reelrank
from library.models import Collection, Video
from ranking.models import Scene, SceneVersion
from ranking.scenes import cache
from reelrank.models.metrics import pairwise_accuracy
from tests.web.scenes.steps import assessed, command, filmed, live_numbers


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


def test_import_names_a_sport_and_refuses_one_that_is_too_long(short_sample):
    assert command("import", short_sample.path, "--sport", "x" * 61).exit_code == 2
    assert not Video.objects.exists()
    for given, stored in ((" Table  Tennis", "table tennis"), ("PADEL", "padel")):
        command("import", short_sample.path, "--sport", given)
        assert Video.objects.get().sport == stored
