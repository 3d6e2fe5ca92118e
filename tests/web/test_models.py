"""Model versions: when one goes live, for which videos, and how it travels."""

import numpy as np
import pytest
import safetensors.numpy
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile

from hlsite import cli
from library.models import Analysis
from ranking.models import ModelVersion
from reelrank import Ranker
from tests.simulated import analysed_match
from tests.web.teaching import score_short_rallies_high, train


@pytest.fixture
def command(monkeypatch):
    monkeypatch.setattr(cli, "_open_library", lambda: None)
    return lambda *words: CliRunner().invoke(cli.main, list(map(str, words)))


@pytest.fixture
def taught(admin, rater, work):
    """A match whose scores have trained the live model."""
    video = admin.stock(audience="members", title="Secret final")
    score_short_rallies_high(rater, video, 40)
    train(admin, work)
    return video


def scores(visitor, video):
    return visitor.standing(video)["scores"]


def as_the_prior_has_it(video):
    return pytest.approx(Ranker().score(video.analysis.measures) - 0.005, abs=0.005)


def filmed_by_phone(video):
    Analysis.objects.filter(video=video).update(mode="fixed")
    return video


def test_scores_on_broadcasts_do_not_rank_phone_footage(admin, other, taught):
    phone = filmed_by_phone(admin.stock(audience="members", seed=1))
    assert scores(other, taught) != as_the_prior_has_it(taught)
    assert scores(other, phone) == as_the_prior_has_it(phone)
    assert "Trained model (40 scored rallies) · Untrained prior" in other.get("/").text
    refused = admin.send("/training/models/fixed/live/", model=ModelVersion.objects.get().id)
    assert (refused.status_code, "not made for fixed" in refused.text) == (400, True)


def test_each_mode_learns_its_own_taste_and_gives_its_own_reasons(admin, rater, other, work, taught):
    phone = filmed_by_phone(admin.stock(audience="members", seed=1))
    score_short_rallies_high(rater, phone, 40, reverse=True)
    train(admin, work)
    for video, sign in ((taught, -1), (phone, 1)):
        assert sign * np.corrcoef(scores(other, video), video.analysis.measures.features[:, 4])[0, 1] > 0.7
    other.send("/profile/settings/", m=80)
    cards = other.standing("/")["cards"]
    assert {card["video"] for card in cards} == {str(taught.id), str(phone.id)}
    for video in (taught, phone):
        own = [card["why"] for card in other.standing(video)["cards"]]
        assert [card["why"] for card in cards if card["video"] == str(video.id)] == own


def test_scores_given_at_random_leave_the_prior_live(admin, rater, other, work):
    video = admin.stock(audience="members")
    for row, score in enumerate(np.random.default_rng(0).integers(1, 11, 40) / 10):
        rater.enter(video, "labels", row, score=score)
    train(admin, work)
    assert scores(other, video) == as_the_prior_has_it(video)
    assert "model 1 is not live" in admin.get("/training/").text


def test_a_model_that_is_no_better_stays_out_and_a_better_one_gets_in(admin, rater, other, work, taught):
    first = scores(other, taught)
    train(admin, work)
    page = admin.get("/training/models/").text
    assert ("model 2 is not live" in page, "model 1 is live" in page) == (True, True)

    score_short_rallies_high(rater, taught, 40, reverse=True)
    train(admin, work)
    assert "model 3 is live" in admin.get("/training/models/").text
    assert np.corrcoef(scores(other, taught), first)[0, 1] < -0.7


def test_an_admin_rolls_back_and_forth(admin, rater, other, taught):
    trained, path = scores(other, taught), "/training/models/broadcast/live/"
    assert rater.send(path).status_code == 403
    assert admin.send(path).status_code == 204
    assert scores(other, taught) == as_the_prior_has_it(taught)
    assert admin.send(path, model=ModelVersion.objects.get().id).status_code == 204
    assert scores(other, taught) == trained


def test_an_exported_model_names_nothing_and_ranks_alike_once_imported(admin, other, taught):
    trained, model = scores(other, taught), ModelVersion.objects.get()
    assert other.get(f"/training/models/{model.id}.safetensors").status_code == 403
    data = admin.get(f"/training/models/{model.id}.safetensors").content
    for secret in ("Secret", "rater", taught.id.hex, str(taught.id), str(model.id), "upload"):
        assert secret.encode() not in data
    admin.send("/training/models/broadcast/live/")

    admin.post("/training/models/import/", {"file": SimpleUploadedFile("any", data)})
    assert scores(other, taught) == as_the_prior_has_it(taught)
    admin.send("/training/models/broadcast/live/", model=ModelVersion.objects.get(imported=True).id)
    assert scores(other, taught) == trained


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x80\x04K\x01.", "not a whole safetensors file"),
        (safetensors.numpy.save({"weight": np.ones(3)}), "other arrays"),
        (Ranker().to_bytes(), "learned nothing"),
    ],
    ids=["pickle", "another network", "the prior"],
)
def test_a_file_that_is_no_model_is_refused_by_cause(admin, data, cause):
    page = admin.post("/training/models/import/", {"file": SimpleUploadedFile("any", data)}, follow=True)
    assert (cause in page.text, ModelVersion.objects.count()) == (True, 0)


def test_a_private_collection_teaches_only_once_its_owner_allows_it(admin, owner, work):
    video = owner.stock()
    score_short_rallies_high(admin, video)
    refused = admin.send("/training/start/")
    assert (refused.status_code, "until the owner allows" in refused.text) == (400, True)

    settings = {"name": "Mine", "audience": "private", "teaches": "on"}
    assert admin.post(f"/collections/{video.collection_id}/", settings).status_code == 404
    owner.post(f"/collections/{video.collection_id}/", settings)
    train(admin, work)
    assert list(ModelVersion.objects.get().videos.all()) == [video]


def test_training_allows_an_admins_own_collection_and_no_other_admins(admin, work, command):
    second = type(admin)("second", "admin")
    own, theirs = admin.stock(), second.stock(seed=1)
    for video in (own, theirs):
        score_short_rallies_high(admin, video)
    assert command("train").exit_code == 2
    train(admin, work)
    assert list(ModelVersion.objects.get().videos.all()) == [own]
    assert "trained on 40 scored rallies" in command("train", "--as", "Second").stdout


def test_the_commands_train_move_and_use_a_model(admin, other, command, tmp_path, monkeypatch):
    video, file = admin.stock(audience="members"), tmp_path / "club.safetensors"
    assert "score 8 more" in command("train").stderr
    score_short_rallies_high(admin, video, 40)
    assert "Broadcasts: live" in command("train").stdout
    assert [command("models", "export", 1, file).exit_code for _ in range(2)] == [0, 2]

    monkeypatch.setattr("reelrank.analyse", lambda *_, **__: analysed_match(0, 40), raising=False)
    best = command("rank", "match.mp4", "--model", file).stdout.splitlines()[1].split()[3]
    assert float(best) == pytest.approx(max(scores(other, video)), abs=0.011)

    assert "the prior for broadcast" in command("models", "use", 0).stdout
    assert "Model 2, imported" in command("models", "import", file).stdout
    assert "model 2 for broadcast; the prior for fixed" in command("models", "use", 2).stdout
    assert "no model 3" in command("models", "use", 3).stderr
