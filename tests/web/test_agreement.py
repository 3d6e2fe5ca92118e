import re
import uuid

import numpy as np
import pytest

from library.models import Analysis
from ranking.models import Label
from reelrank.models.agreement import alpha
from tests.web.conftest import Visitor

PAGE = "/training/agreement/"


def listed(page, name):
    return [int(row) for row in re.findall(rf'id="{name}-[-\w]{{36}}-(\d+)"', page)]


@pytest.fixture
def panel():
    return [Visitor(name, "rater") for name in ("ana", "ben", "cy")]


def test_it_gives_alpha_and_the_widest_gaps_first(admin, panel):
    video = admin.stock(audience="members", warm_up=2)
    assert "Nothing to compare yet" in admin.get(PAGE).text
    table = np.array(
        [[0.1, 0.5, 0.9, 0.2, 0.7], [0.2, 0.5, 0.1, 0.7, np.nan], [0.1, 0.9, 0.8, np.nan, np.nan]]
    )
    for (at, index), score in np.ndenumerate(table):
        if np.isfinite(score):
            panel[at].enter(video, "labels", index + 2, score=score)
    page = admin.get(PAGE).text
    assert f'id="alpha">{alpha(table):.2f}<' in page
    assert listed(page, "disputed") == [4, 5]
    assert "ben <strong>0.1</strong>" in page
    assert f"{video.analysis.pictures_url}4.jpg" in page
    assert "#t=123.0,138.0" in page
    assert panel[0].get(PAGE).status_code == 403


def test_an_admin_at_work_on_a_video_sees_nothing_of_its_scores(admin, panel):
    video = admin.stock(audience="members")
    for visitor, score in zip((*panel, admin), (0.1, 0.9, 0.5, 0.5), strict=True):
        visitor.enter(video, "labels", 0, score=score)
    panel[0].enter(video, "labels", 1, kind="no_rally")
    for path in (PAGE, f"{PAGE}?video={video.id}"):
        page = admin.get(path).text
        assert ("until you finish" in page, "ana" in page, listed(page, "doubted")) == (True, False, [])
    admin.send(f"/videos/{video.id}/labels/finish/")
    assert listed(admin.get(PAGE).text, "disputed") == [0]


def test_one_action_leaves_out_what_most_call_no_rally(admin, panel):
    video = admin.stock(audience="members")
    for row, rejecting in ((1, 1), (2, 2), (7, 3)):
        for at, rater in enumerate(panel):
            rater.enter(video, "labels", row, **({"kind": "no_rally"} if at < rejecting else {"score": 0.5}))
    assert listed(admin.get(PAGE).text, "doubted") == [2, 7, 1]
    assert panel[0].send(f"{PAGE}leave-out/").status_code == 403
    assert admin.send(f"{PAGE}leave-out/").status_code == 204
    assert set(range(40)) - set(Analysis.objects.get().kept) == {2, 7}
    assert listed(admin.get(PAGE).text, "doubted") == [1]


def test_imported_raters_count_and_long_lists_come_in_pages(admin):
    videos = [admin.stock(rallies=15, seed=seed) for seed in range(2)]
    common = {"user": admin.user, "batch": uuid.uuid4()}
    Label.objects.bulk_create(
        Label(
            client_id=uuid.uuid4(), video=video, guest=guest, score=score, start_s=start, end_s=end, **common
        )
        for video in videos
        for guest, score in (("<b>Di", 0.1), ("Ed", 1.0))
        for start, end in video.analysis.spans_s
    )
    page = admin.get(f"{PAGE}?video={videos[0].id}").text
    assert "&lt;b&gt;Di (imported)" in page
    following = re.search(r'href="([^"]+)#disputed">Next', page)[1].replace("&amp;", "&")
    assert listed(page, "disputed") + listed(admin.get(PAGE + following).text, "disputed") == list(range(15))
    assert "Disputed rallies (30)" in admin.get(f"{PAGE}?video=none&disputed=x").text
