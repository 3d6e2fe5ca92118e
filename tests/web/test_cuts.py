import re
import uuid

import numpy as np
import pytest

from library.jobs import queue
from library.models import Analysis, Job, Video
from library.playback import fingerprint
from ranking.cuts import weak_labels
from ranking.models import Cut, Label, Sitting
from reelrank.records import Analysis as Found
from reelrank.records import Segment, Span
from tests.edited import clip, play, write
from tests.stocked import store

PAGE = "/training/cuts/"
RALLIES = [(2, 7), (10, 15), (18, 23), (26, 31)]


def analysed(video, spans, duration_s):
    segments = tuple(Segment(*span, Span(*span)) for span in spans)
    store(video, Found(duration_s, "fixed", segments, np.ones((len(spans), 7))))


def filmed(admin, title, parts, rallies=(), seed=1):
    video = admin.stock(title=title, rallies=2)
    write(video.source.path, [frame for part in parts for frame in clip(play(seed), *part)])
    video.sources.update(fingerprint=fingerprint(video.source.path))
    analysed(video, rallies, sum(end_s - start_s for start_s, end_s in parts))
    return Video.objects.get(pk=video.pk)


@pytest.fixture
def match(admin):
    return filmed(admin, "Final", [(0, 33)], RALLIES)


@pytest.fixture
def edit(admin):
    return filmed(admin, "<b>Best</b> of", [(25, 32), (9, 16)])


def ask(admin, match, edit, **fields):
    return admin.send(PAGE + "add/", match=match.id, edit=edit.id, **fields)


def labels():
    return {each.video.title: shares.tolist() for each, shares in weak_labels(Video.objects.all()).items()}


def test_an_edit_gives_weak_labels_that_outlast_it_and_a_new_analysis(admin, match, edit, work):
    assert ask(admin, match, edit).status_code == 204
    assert "Waiting its turn" in admin.get(PAGE).text
    assert labels() == {}
    work()
    page = admin.get(PAGE).text
    assert "2 of 4 rallies made the cut" in page
    assert re.findall(r"/#t=([\d.]+)", page) == [
        f"{start_s:.3f}" for start_s in match.analysis.spans_s[1::2, 0]
    ]
    assert "<b>Best" not in page
    assert labels() == {"Final": [0, 1, 0, 1]}
    assert not Label.objects.exists()

    assert f"/videos/{edit.id}/remove/" in page
    admin.send(f"/videos/{edit.id}/remove/")
    analysed(match, [(2.5, 7), (10.5, 15), (26.5, 31)], 33)
    assert labels() == {"Final": [0, 1, 1]}
    admin.edit(match, "exclude", 0, 8)
    assert labels() == {"Final": [1, 1]}
    assert "2 of 2 rallies made the cut" in admin.get(PAGE).text

    admin.send(f"{PAGE}{Cut.objects.get().id}/remove/")
    assert labels() == {}


def test_several_edits_give_a_share_and_each_counts_once(admin, match, edit, work):
    client_id = uuid.uuid4()
    assert [ask(admin, match, edit, client_id=client_id).status_code for _ in range(2)] == [204, 204]
    ask(admin, match, filmed(admin, "Short", [(9, 16)]))
    work()
    assert labels() == {"Final": [0, 1, 0, 0.5]}
    admin.send(f"/videos/{edit.id}/remove/")
    assert "already listed" in ask(admin, match, filmed(admin, "Again", [(25, 32), (9, 16)])).text


def test_mistakes_are_refused_at_once(admin, match, edit):
    assert "same video" in ask(admin, match, match).text
    assert "swapped" in ask(admin, edit, match).text
    edit.source.path.write_bytes(match.source.path.read_bytes())
    assert "copy of the match" in ask(admin, match, edit).text
    edit.source.path.unlink()
    assert "missing" in ask(admin, match, edit).text
    Analysis.objects.filter(video=match).delete()
    assert "not analysed yet" in ask(admin, match, edit).text
    assert not Cut.objects.exists()
    assert not Job.objects.filter(kind="cut").exists()


def test_a_failure_names_its_cause_holds_up_no_other_and_can_be_tried_again(admin, match, edit, work):
    other, gone = filmed(admin, "Other", [(0, 5)], seed=2), filmed(admin, "Gone", [(0, 2)])
    for each in (other, gone, edit):
        ask(admin, match, each)
    admin.send(f"/videos/{gone.id}/remove/")
    work()
    page = admin.get(PAGE).text
    assert "shows none of this match" in page
    assert "removed from the library before" in page
    assert labels() == {"Final": [0, 1, 0, 1]}
    assert "shows none" not in admin.get("/library/").text + admin.get(match.get_absolute_url()).text
    assert ask(admin, match, other).status_code == 204
    assert "shows none of this match" not in admin.get(PAGE).text
    assert Cut.objects.count() == 3


def test_a_match_that_changed_since_its_analysis_gets_no_labels(admin, match, edit, work):
    ask(admin, match, edit)
    write(match.source.path, clip(play(1), 5, 33))
    work()
    assert "has changed since it was analysed" in admin.get(PAGE).text
    assert labels() == {}


def test_no_cut_waits_without_a_job_and_no_job_without_a_cut(admin, match, edit):
    ask(admin, match, edit)
    admin.send(f"/videos/{match.id}/analyse/")
    job = queue.claim(Job.objects.get(kind="cut").id)
    queue.report(job, "Reading the match", 0.4)
    assert "Reading the match · 40%" in admin.get(PAGE).text
    job.delete()
    assert "was stopped" in admin.get(PAGE).text
    ask(admin, match, edit)
    admin.send(f"/videos/{match.id}/remove/")
    assert not Job.objects.filter(kind="cut").exists()


def test_only_admins_see_cuts_and_not_while_they_label_the_match(admin, rater, match, edit):
    cut = Cut.objects.create(user=admin.user, client_id=uuid.uuid4(), video=match, stretches=[[9, 16]])
    answers = rater.get(PAGE), ask(rater, match, edit), rater.send(f"{PAGE}{cut.id}/remove/")
    assert [each.status_code for each in answers] == [403] * 3
    assert "/#t=" in admin.get(PAGE).text
    Sitting.objects.create(user=admin.user, video=match)
    page = admin.get(PAGE).text
    assert "/#t=" not in page
    assert "hidden until you have finished" in page
