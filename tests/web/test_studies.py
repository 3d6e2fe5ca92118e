import io
import json
import re
import uuid
import zipfile

import numpy as np
import pytest
from click.testing import CliRunner

from accounts.models import pseudonym
from feedback.models import Entry
from feedback.studies import taking_part
from feedback.studies.models import Study, StudyEntry
from hlsite import cli
from library.models import Analysis, Collection, Video
from ranking.models import ModelVersion, Sitting
from reelrank import Ranker, Taste
from tests.panel import rate, rated, scores_of
from tests.stocked import analyse
from tests.web.sheets import export, rows_of
from tests.web.teaching import train


@pytest.fixture
def command(monkeypatch):
    monkeypatch.setattr(cli, "_open_library", lambda: None)  # the test's own is open
    return lambda *arguments: CliRunner().invoke(cli.main, ["study", *arguments])


def create(admin, videos, people=(), training=(), **fields):
    chosen = {"videos": [each.id for each in videos], "training": [each.id for each in training]}
    chosen |= {"participants": [each.user.id for each in people]}
    return admin.post(
        "/training/studies/new/", {"name": "Pilot", "preset": "paper", "seed": 0, **chosen, **fields}
    )


def own_settings(**fields):
    return {
        "preset": "own",
        "model": "prior",
        "method": "bayes",
        "m": 5,
        "conf": 0.7,
        "thres": 0.05,
        **fields,
    }


def path_of(video):
    return f"/studies/{Study.objects.get().id}/{video.id}/"


def listed(visitor, video, which=""):
    return list(map(int, re.findall(rf'data-row="(\d+)"[^>]*{which}', visitor.get(path_of(video)).text)))


def play_round(visitor, video, number, likes, to="rounds"):
    marks = {row: bool(likes[row]) for row in listed(visitor, video, "data-asked")}
    for row, satisfying in marks.items():
        response = visitor.send(f"{path_of(video)}marks/", row=row, satisfying=str(satisfying).lower())
        assert response.status_code == 204, response.text
    assert visitor.send(f"{path_of(video)}{to}/", round=number).status_code == 204
    return marks


def test_the_papers_protocol_runs_on_frozen_data_and_repeats_exactly(admin, other, work, command):
    training, test = rated(admin, 0), rated(admin, 1, rallies=120)
    measures, likes = test.analysis.measures, scores_of(1, 120)[2] >= 0.7
    other.submit(test, liked=[1, 2], disliked=[3])  # their own taste has no part in it
    own_log = list(Entry.objects.all())
    assert create(admin, [training, test], [other], [training], m="ignored").status_code == 302
    taste = Taste(Ranker.fit([(training.analysis.measures, scores_of(0, 40).mean(axis=0))]), "subspace")

    # Even before its job runs, the library moves on.
    rate(admin.user, training, 1.1 - scores_of(0, 40))
    admin.edit(test, "exclude", 0, 600)
    work()
    assert 'href="/studies/"' in other.get("/").text
    assert path_of(test) in other.get("/studies/").text
    first = play_round(other, test, 1, likes)
    scores = taste.score(measures)
    assert list(first) == [row for row in np.argsort(-scores)[:20] if scores[row] >= 0.7]
    ra = taste.update(measures, first).ra
    page = Study.objects.get().get_absolute_url()
    figures = admin._json(page, "figures")
    assert figures["ra-real"]["data"][0]["y"] == pytest.approx([ra])

    train(admin, work)
    analyse(test, rallies=30, seed=9)
    taking_part.evidence_of.cache_clear()
    taking_part._standing.cache_clear()
    assert admin._json(page, "figures") == figures
    assert listed(other, test) == np.argsort(-taste.score(measures))[:20].tolist() != list(first)
    for number in (2, 3, 4, 5):
        if listed(other, test):
            play_round(other, test, number, likes)
    assert "Your list has settled" in other.get(path_of(test)).text
    assert list(Entry.objects.all()) == own_log

    result = command("pilot", "--json")
    repeated = json.loads(result.stdout)
    assert (result.exit_code, repeated["same"]) == (0, True)
    assert repeated["replayed"] == Study.objects.get().report
    assert repeated["real"]["subspace"][0]["ra"] == pytest.approx(ra)


def test_the_command_says_what_differs_and_names_the_studies(admin, other, work, command):
    video = rated(admin, 0)
    create(admin, [video], [other], **own_settings())
    assert "has not run yet" in command("Pilot").stderr
    work()
    play_round(other, video, 1, [True] * 40, "last-round")
    assert command("Pilot").stdout.endswith("These are the stored figures.\n")
    study, entry = Study.objects.get(), StudyEntry.objects.get(kind="round")
    study.report["models"]["prior"]["dif"] += 0.001
    entry.value["marks"][0][1] = False
    study.save()
    entry.save()
    result = command("Pilot")
    assert result.exit_code == 1
    for said in ("replayed.models.prior.dif: stored", "real.bayes.0.ra: stored 1.0, now 0.8"):
        assert said in result.stdout
    assert (command("Nil").exit_code, "has “Pilot”" in command("Nil").stderr) == (2, True)


def test_the_seed_draws_the_training_video_and_each_participants_order(admin, other):
    videos = [rated(admin, seed, rallies=10, raters=1) for seed in range(4)]
    draws = []
    for number, seed in enumerate([0, 0, 1, 2, 3, 4]):
        create(admin, videos, [other], name=f"Study {number}", seed=seed)
        study = Study.objects.get(name=f"Study {number}")
        order = tuple(part.video_id for part in taking_part.parts_in_order(study.participants.get()))
        draws.append((study.parts.get(trains=True).video_id, order))
    assert draws[0] == draws[1]
    assert len({trained for trained, _ in draws}) > 1
    assert any(list(order) != [each.id for each in videos if each.id in order] for _, order in draws)


def test_a_study_that_cannot_work_is_refused_by_its_cause(admin, owner, rater, other):
    one, two, bare = rated(admin, 0), rated(admin, 1), admin.stock(audience="members", title="Bare")
    private = rated(owner, 2, audience="private")
    for cause, videos, options in [
        ("No video is left to test on", [one], {}),
        ("score 8 more", [bare], {}),
        ("nothing to measure", [one, bare], {}),
        ("trains on one video", [one, two, bare], {"training": [one, two]}),
        ("not as one of the study", [one, bare], {"training": [two]}),
        ("of owner, who does not allow training", [private, one], {"training": [private]}),
        ("other cannot take part: “Match 2” is not shared", [one, private], {"people": [other]}),
        ("rater cannot take part: they have yet to finish", [one, two], {"people": [rater]}),
        ("less than or equal to 1", [one], own_settings(conf=7)),
        ("required", [one], own_settings(m="")),
        ("greater than or equal to 0", [one, two], {"seed": -1}),
    ]:
        assert cause in create(admin, videos, **options).text
    assert create(rater, [one, two]).status_code == 403
    assert not Study.objects.exists()
    create(admin, [one, two])
    assert "has this name already" in create(admin, [one, two], name="PILOT").text


def test_consent_that_is_withdrawn_before_the_job_stops_the_training(admin, owner, work):
    private, test = rated(owner, 0, audience="private"), rated(admin, 1)
    Collection.objects.update(teaches=True)
    page = create(admin, [private, test], training=[private]).url
    Collection.objects.update(teaches=False)
    work()
    assert "does not allow training" in admin.get(page).text
    Collection.objects.update(teaches=True)
    admin.send(f"{page}retry/")
    work()
    assert "Single SVR" in admin.get(page).text
    assert "does not allow training" not in admin.get(page).text


def test_a_copied_model_outlasts_its_version_and_owns_up_to_its_training_videos(admin, work, command):
    video = rated(admin, 0)
    train(admin, work)
    model = ModelVersion.objects.get()
    page = create(admin, [video], **own_settings(model=model.id)).url
    scores = model.ranker.score(video.analysis.measures)
    model.delete()
    work()
    assert "Model 1 was trained on 1 of the test videos" in admin.get(page).text
    (combined, _) = admin._json(page, "figures")["curves-before"]["data"]
    assert sorted(combined["y"]) == pytest.approx(sorted(scores), abs=1e-3)
    assert command("Pilot").exit_code == 0


def test_a_participants_entries_count_once_and_only_while_they_may_make_them(admin, owner, other, work):
    video = admin.stock(audience="members")
    page = create(admin, [video], [other, admin], **own_settings(conf=1)).url
    assert other.get(path_of(video)).status_code == 404  # not prepared yet
    work()
    marks, rounds = f"{path_of(video)}marks/", f"{path_of(video)}rounds/"
    assert "These are the next best" in other.get(path_of(video)).text
    rows = listed(other, video)
    assert owner.get(path_of(video)).status_code == owner.send(marks).status_code == 404
    assert [other.send(f"{page}{each}/").status_code for each in ("close", "delete", "retry")] == [403] * 3
    assert "not on this round" in other.send(marks, row=999, satisfying="true").text
    assert "5 to go" in other.send(rounds, round=1).text
    for row in rows:
        fields = {"client_id": uuid.uuid4(), "row": row, "satisfying": "true"}
        assert [other.post(marks, fields).status_code for _ in "12"] == [204, 204]
    fields = {"client_id": uuid.uuid4(), "round": 1}
    assert [other.post(rounds, fields).status_code for _ in "12"] == [204, 204]
    assert "Round 1 is not open" in other.send(rounds, round=1).text  # from a second tab
    assert StudyEntry.objects.count() == 6
    assert "Resume round 2" in other.get("/studies/").text
    assert "no scores when the study was made" in admin.get(page).text

    Sitting.objects.create(user=admin.user, video=video)
    assert listed(admin, video) == []
    assert "admin is held up" in admin.get(page).text
    Analysis.objects.update(fingerprint="another")
    assert "file has changed" in other.send(rounds, round=2).text
    admin.send(f"{page}close/")
    assert other.send(rounds, round=2).text == "This study is closed."
    Collection.objects.update(audience="private")
    assert other.get(path_of(video)).status_code == 404
    assert video.title not in other.get("/studies/").text


def test_a_video_stays_until_its_study_is_closed_and_deleted(admin, owner, work):
    video = rated(owner, 0)
    page = create(admin, [video], **own_settings()).url
    work()
    refused = owner.send(f"/videos/{video.id}/remove/")
    assert (refused.status_code, "part of the study “Pilot”" in refused.text) == (400, True)
    assert video.source.path.exists()
    assert admin.send(f"{page}delete/").text == "Close the study first."
    for action in ("close", "delete"):
        admin.send(f"{page}{action}/")
    assert owner.send(f"/videos/{video.id}/remove/").status_code == 204
    assert not Video.objects.exists()


def test_participants_marks_are_exported_as_they_were_frozen_and_not_to_one_who_is_scoring(
    admin, other, work
):
    video = rated(admin, 0)
    spans_s, measures = video.analysis.spans_s, video.analysis.measures
    create(admin, [video], [other], **own_settings(method="subspace"))
    work()
    marks = play_round(other, video, 1, np.arange(40) % 2, "last-round")
    analyse(video, rallies=3, seed=9)

    def rounds():
        return rows_of(
            zipfile.ZipFile(io.BytesIO(export(admin, rounds="on", features="on"))).read("rounds.csv")
        )

    rows, ended = rounds(), Taste(Ranker(), "subspace", m=5)
    ra = ended.update(measures, marks).ra
    assert [(float(row["start_s"]), row["satisfying"]) for row in rows] == [
        (spans_s[row, 0], str(mark)) for row, mark in marks.items()
    ]
    assert [float(row["hd"]) for row in rows] == pytest.approx(measures.features[list(marks), 4], rel=1e-5)
    assert (rows[0]["viewer"], rows[0]["study"]) == (pseudonym(other.user.pk), "Pilot")
    figures = [float(rows[0][name]) for name in ("ra", "satisfied", "weight_audio")]
    assert figures == pytest.approx([ra, sum(marks.values()), ended.weights["audio"]], abs=1e-4)
    Sitting.objects.create(user=admin.user, video=video)
    assert rounds() == []


def test_a_study_owns_up_to_test_videos_of_another_mode(admin, work):
    broadcast, twin = rated(admin, 0), rated(admin, 1)
    train(admin, work)
    phone = rated(admin, 2)
    Analysis.objects.filter(video=phone).update(mode="fixed")
    for name, videos, options, warned in [
        ("Alike", [broadcast, twin], {"training": [broadcast]}, False),
        ("Mixed", [broadcast, twin, phone], {"training": [broadcast]}, True),
        ("Prior", [phone], own_settings(), False),
        ("Copied", [phone], own_settings(model=ModelVersion.objects.get().id), True),
    ]:
        page = admin.get(create(admin, videos, name=name, **options).url)
        assert ("another kind of video than 1 of the test videos" in page.text) == warned
