"""The scene as viewers meet it: on cards, in the profile, and as a heat map."""

import numpy as np
import pytest

from tests.scenes import give_scenes


def test_a_live_scene_model_is_a_fourth_subspace_everywhere(owner):
    video = owner.stock()
    assert (len(owner.standing(video)["cards"][0]["parts"]), len(owner.weights())) == (3, 3)
    scene = give_scenes(video)

    card = owner.standing(video)["cards"][0]
    assert card["parts"][3] == pytest.approx(scene[card["key"]], abs=0.01)
    assert card["score"] == pytest.approx(np.mean(card["parts"]), abs=0.015)
    assert owner.weights() == pytest.approx([0.25] * 4)
    for path in (video.get_absolute_url(), "/"):
        assert "learned from the crowd" in owner.get(path).text

    assert owner.send("/profile/weights/", visual=0, audio=0, temporal=0, scene=100).status_code == 204
    standing = owner.standing(video)
    assert np.corrcoef(standing["scores"], scene)[0, 1] > 0.95
    assert "scene" in standing["cards"][0]["why"]


def test_weights_and_rounds_from_before_the_scene_still_count(owner):
    video = owner.stock()
    owner.send("/profile/weights/", visual=10, audio=20, temporal=30)
    give_scenes(video)
    assert owner.weights() == pytest.approx(np.array([10, 20, 30, 20]) / 80)
    owner.submit(video, liked=[1, 2])
    assert owner.get("/sessions/").text.count("Scene") == 1


def test_the_maps_come_a_few_segments_at_a_time(owner):
    video = owner.stock()
    path = f"/videos/{video.id}/attention/"
    assert owner.get(path, {"at": 0}).json()["segments"] == []
    give_scenes(video)
    answer = owner.get(path, {"at": 70}).json()
    assert (answer["from_s"], answer["until_s"], answer["segments"][0]["span"]) == (65, 305, [65, 75])
    assert np.argwhere(answer["segments"][0]["maps"][9]).tolist() == [[2, 3]]
    assert owner.get(path, {"at": 1e9}).json()["until_s"] is None
    assert owner.get(path, {"at": "nan"}).status_code == 400


def test_a_rater_at_work_gets_no_map(owner, rater):
    video = owner.stock(audience="members")
    give_scenes(video)
    assert rater.get(f"/videos/{video.id}/attention/", {"at": 0}).status_code == 403
