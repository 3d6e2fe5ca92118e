import re
import uuid

import numpy as np
import pytest

from feedback.accuracy.real_rounds import _rounds_of
from feedback.log import active_profile
from feedback.models import Entry
from feedback.replay import history_of
from library.models import Analysis
from ranking.live_model import live_model
from ranking.models import Cut, ModelVersion, Sitting
from ranking.versions import import_model, release
from reelrank import Ranker
from tests.panel import rate, rated, scores_of
from tests.scenes import give_scenes
from tests.web.teaching import train

PAGE = "/training/accuracy/"


def words(response):
    assert response.status_code == 200
    return " ".join(re.sub("<[^>]+>", " ", response.text).split())


def truth_curve(admin, path=PAGE):
    return admin._json(path, "figures")["curves-before"]["data"][-1]["y"]


def test_only_admins_see_it_and_an_untrained_library_says_what_to_do(admin, rater):
    assert rater.get(PAGE).status_code == 403
    assert "No model has been trained yet" in words(admin.get(PAGE))
    assert [admin.get(PAGE, {"model": each}).status_code for each in ("7", "x", "²")] == [404] * 3


def test_it_shows_each_model_its_curves_and_withholds_those_of_a_video_being_scored(admin, work):
    first, second = rated(admin, 0), rated(admin, 1, title="<b>Semi</b>")
    train(admin, work)
    model = ModelVersion.objects.get()
    page, combined = words(admin.get(PAGE)), model.report["models"]["combined"]
    assert f"preferred {combined['pairwise']:.0%} of the time" in page
    assert f"Combined {combined['ra']:.0%} {combined['listed']:.1f} {combined['dif']:.1%}" in page
    for said in (
        "80 scored rallies of 2 held-out videos",
        "Single SVR",
        "Algorithm 1, after 4",
        "&lt;b&gt;Semi",
    ):
        assert said in page
    truths = [sorted(scores_of(seed, 40).mean(axis=0), reverse=True) for seed in (0, 1)]
    assert truth_curve(admin) == pytest.approx(truths[0])
    assert truth_curve(admin, f"{PAGE}?video={second.id}") == pytest.approx(truths[1])

    Sitting.objects.create(user=admin.user, video=first)
    assert truth_curve(admin, f"{PAGE}?video={first.id}") == pytest.approx(truths[1])
    admin.send(f"/videos/{second.id}/remove/")
    assert "curves-before" not in admin._json(PAGE, "figures")
    assert "withheld until you finish" in words(admin.get(PAGE))

    import_model(model.ranker.to_bytes())
    assert "Model 1, for broadcasts, trained" in words(admin.get(PAGE))
    assert "Model 2 has no figures" in words(admin.get(PAGE, {"model": 2}))


def test_of_one_trainings_models_it_opens_on_one_that_is_live(admin, work):
    for seed, mode in enumerate(("broadcast", "general")):
        Analysis.objects.filter(video=rated(admin, seed, rallies=12)).update(mode=mode)
    train(admin, work)
    release("general", None)
    release("broadcast", ModelVersion.objects.get(number=1))
    assert "Model 1, for broadcasts" in words(admin.get(PAGE))
    release("broadcast", None)
    assert "Model 2, for general video" in words(admin.get(PAGE))


def test_one_rater_on_part_of_one_video_is_said_plainly(admin, work):
    scores = scores_of(0, 40)[:1]
    scores[0, 12:] = np.nan
    rate(admin.user, admin.stock(), scores)
    train(admin, work)
    page = words(admin.get(PAGE))
    for said in ("held-out stretches", "There is one rater", "luck plays a large part", "the other half"):
        assert said in page
    assert len(truth_curve(admin)) == 12


def test_real_feedback_is_what_the_viewers_own_histories_say(admin, owner, other):
    video = owner.stock(audience="members", rallies=100)
    other.send("/profile/settings/", method="subspace")
    for viewer, count in ((owner, 3), (other, 5)):
        viewer.submit(video, liked=viewer.standing(video)["listed"][:count])
        viewer.submit(video, liked=viewer.standing(video)["listed"][: 2 * count])
    other.submit(video, liked=other.standing(video)["listed"])
    other.send("/profile/undo/", undoes=Entry.objects.filter(kind="round").last().client_id)

    def shown():
        lines = admin._json(PAGE, "figures")["ra-real"]["data"]
        return {line["name"]: pytest.approx(line["y"], abs=1e-6) for line in lines}

    def own(viewer):
        return [each.ra for each in history_of(active_profile(viewer.user), live_model()).rounds]

    assert len(own(other)) == 2
    assert shown() == {"Bayes": own(owner), "Algorithm 1": own(other)}

    for entry in Entry.objects.filter(kind="round"):  # as version 0.1 stored them
        del entry.value["satisfied"]
        entry.save()
    _rounds_of.cache_clear()
    assert shown() == {"Bayes": own(owner), "Algorithm 1": own(other)}

    owner.send(f"/videos/{video.id}/sessions/")
    owner.submit(video, liked=owner.standing(video)["listed"][:9])
    first, second, anew = own(owner)
    assert shown()["Bayes"] == [(first + anew) / 2, second]


def test_it_says_how_well_the_live_model_orders_what_editors_kept(admin):
    video = admin.stock(rallies=12)
    order = np.argsort(-Ranker().score(video.analysis.measures))
    kept = video.analysis.spans_s[sorted(order[[0, 2]])].tolist()
    Cut.objects.create(user=admin.user, client_id=uuid.uuid4(), video=video, title="Best of", stretches=kept)
    assert "did not 95% of the time" in words(admin.get(PAGE))  # 19 pairs of 20
    give_scenes(video, scores=np.where(np.isin(range(12), order[[0, 2]]), 1, 0.1), source="cuts")
    assert "did not 95% of the time" in words(admin.get(PAGE))  # a network that knows the cut by heart
