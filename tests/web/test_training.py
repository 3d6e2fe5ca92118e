import numpy as np
import pytest

from feedback.models import Entry
from library.models import Video
from ranking.models import Label, ModelVersion
from reelrank import Ranker
from tests.web.teaching import score_short_rallies_high, train


def test_training_on_the_raters_mean_replaces_the_prior_for_everyone(admin, rater, other, work):
    video = admin.stock(audience="members")
    before = other.standing(video)["listed"]
    truth = np.append(score_short_rallies_high(admin, video), [np.nan] * 20)
    rater.enter(video, "labels", 0, score=0.9)
    rater.enter(video, "labels", 0, score=0.2)  # replaces the 0.9
    rater.enter(video, "labels", 30, score=1)
    rater.enter(video, "labels", 30, score="")  # takes it back
    truth[0] = (truth[0] + 0.2) / 2
    assert "Untrained prior" in other.get(video.get_absolute_url()).text

    train(admin, work)

    expected = Ranker.fit([(video.analysis.measures, truth)]).score(video.analysis.measures)
    assert other.standing(video)["scores"] == pytest.approx(expected, abs=0.01)
    assert other.standing(video)["listed"] != before
    assert "Trained model (20 scored rallies)" in other.get(video.get_absolute_url()).text


def test_too_few_scores_say_how_many_more(admin):
    score_short_rallies_high(admin, admin.stock(), count=3)
    response = admin.send("/training/start/")
    assert (response.status_code, "score 5 more" in response.text) == (400, True)


@pytest.mark.parametrize("score", [0, 1.1, "nan", "high"])
def test_a_score_off_the_scale_is_refused(admin, score):
    assert (
        admin.send(f"/videos/{admin.stock().id}/labels/", start_s=5, end_s=15, score=score).status_code == 400
    )
    assert not Label.objects.exists()


def test_a_rater_cannot_train(rater):
    score_short_rallies_high(rater, rater.stock())
    assert rater.send("/training/start/").status_code == 403


def test_removing_the_sample_removes_all_that_was_learned_from_it(admin, work):
    sample, real = admin.stock(is_sample=True), admin.stock(seed=1)
    untouched = admin.standing(real)
    admin.submit(sample, liked=[1, 2, 3])
    score_short_rallies_high(admin, sample)
    train(admin, work)
    assert admin.standing(real) != untouched

    admin.send(f"/videos/{sample.id}/remove/")
    work()

    assert admin.standing(real) == untouched
    assert [model.objects.count() for model in (Entry, Label, ModelVersion)] == [0, 0, 0]
    assert not sample.folder.exists()


def test_real_scores_train_a_new_model_when_the_sample_goes(admin, work):
    sample, real = admin.stock(is_sample=True), admin.stock(seed=1)
    score_short_rallies_high(admin, sample)
    score_short_rallies_high(admin, real, count=12)
    train(admin, work)
    admin.send(f"/videos/{sample.id}/remove/")
    work()
    assert [(model.rallies, list(model.videos.all())) for model in ModelVersion.objects.all()] == [
        (12, [real])
    ]


def test_removal_is_offered_once_real_video_arrives_until_declined(owner):
    sample = owner.stock(is_sample=True)
    assert "Remove the sample" not in owner.get("/").text
    owner.stock()
    assert "Remove the sample" in owner.get("/").text
    owner.send(f"/videos/{sample.id}/keep/")
    assert "Remove the sample" not in owner.get("/").text
    assert Video.objects.count() == 2
