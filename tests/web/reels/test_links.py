"""Share links, as their owner and as a stranger."""

import re
from datetime import timedelta

import av
import cv2
import numpy as np
import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import User
from library.jobs import queue
from library.models import Collection
from library.shelf import bin
from reels.models import Output, Share
from tests.engine.media.clips import shown_s
from tests.web.reels.steps import SECRET, SPANS_S, assert_shows, body, clips, do, film, link, make

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")


@pytest.fixture(autouse=True)
def _address(settings):
    settings.PUBLIC_URL = "https://video.example.org"


def answers(path):
    return {Client().get(path + part).status_code for part in ("", "/video.mp4", "/poster.jpg")}


def test_a_stranger_gets_one_rally_and_nothing_else_of_its_video(owner, work, tmp_path):
    video = film(owner, title="Secret final")
    rally = {"video": video.id, "start_s": 1.9, "end_s": 4.1}
    page = owner.send("/reels/share/", **rally).url
    _, path = link(owner, page.removesuffix("share/"), title="<b>Look</b>")
    assert "not ready yet" in Client().get(path).text
    work()
    assert owner.send("/reels/share/", **rally).url == page
    assert "No reels yet" in owner.get("/reels/").text

    shown = Client().get(path)
    assert "&lt;b&gt;Look" in shown.text
    assert not any(word in shown.text for word in ("<b>", "Secret", "owner", str(video.id)))
    parts = set(re.findall(r'(?:src|href|poster)="(.*?)"', shown.text))
    assert len(parts) == 4
    for part in (path, *parts):
        assert part.startswith("/s/")
        for response in (Client().get(part), owner.get(part)):
            assert (response.status_code, dict(response.cookies)) == (200, {})
            assert response["Referrer-Policy"] == "no-referrer"
            assert "noindex" in response["X-Robots-Tag"]

    data = body(Client().get(f"{path}/video.mp4"))
    with av.open(assert_shows(data, SPANS_S[1:2], tmp_path)) as file:
        assert not {"title", "location"} & set(file.metadata)
        sent = [bytes(packet)[-20:] for packet in file.demux(video=0) if packet.size > 40]
    source = video.source.path.read_bytes()
    assert any(end in source for end in sent), "nothing was copied, so copying is not tested"
    assert source.count(SECRET) > 150
    assert SECRET not in data
    poster = cv2.imdecode(np.frombuffer(Client().get(f"{path}/poster.jpg").content, np.uint8), 0)
    assert 1.8 <= shown_s(poster) < 4.2


def test_a_link_shows_what_was_shared_until_its_owner_updates_it(owner, work, settings, tmp_path):
    reel = make(owner, film(owner))
    share_id, path = link(owner, reel)
    do(owner, f"{reel}drop/", key=clips(owner, reel)[1]["key"])
    do(owner, f"{reel}files/mp4/make/")
    settings.REELS_LIMIT_BYTES = 1
    work()
    assert_shows(body(Client().get(f"{path}/video.mp4")), SPANS_S, tmp_path)
    assert "as it was when you shared it" in owner.get(f"{reel}share/").text
    assert "Revoke some links" in owner.send(f"{reel}links/", title="More").text

    do(owner, f"{reel}drop/", key=clips(owner, reel)[1]["key"])
    do(owner, f"/reels/links/{share_id}/update/")
    assert_shows(body(Client().get(f"{path}/video.mp4")), SPANS_S, tmp_path)
    work()
    assert_shows(body(Client().get(f"{path}/video.mp4")), SPANS_S[:1], tmp_path)
    assert "Update the link" not in owner.get(f"{reel}share/").text


def test_links_that_are_made_at_once_do_not_outgrow_the_room(owner, work, settings):
    video, settings.REELS_LIMIT_BYTES = film(owner), 1
    paths = [link(owner, make(owner, video, length="1s"))[1] for _ in range(3)]
    work()
    assert [Client().get(f"{path}/video.mp4").status_code for path in paths] == [200, 404, 404]
    assert Output.objects.count() == 2  # the latest stays for its maker
    assert owner.get("/reels/links/").text.count("Update the link") == 2


def test_a_link_that_has_ended_looks_like_none(owner, other, admin, work):
    reel = make(owner, film(owner))
    (own_id, own), (abused_id, abused), (brief_id, brief), (_, lasting) = (
        link(owner, reel, days=days) for days in (7, 7, 1, "")
    )
    work()
    assert own in owner.get("/reels/links/").text
    assert own in admin.get("/reels/links/").text
    assert own not in other.get("/reels/links/").text
    assert other.send(f"/reels/links/{own_id}/revoke/").status_code == 404
    assert admin.send(f"/reels/links/{own_id}/update/").status_code == 404

    do(owner, f"/reels/links/{own_id}/revoke/")
    do(admin, f"/reels/links/{abused_id}/revoke/")
    soon = Share.objects.filter(expires__lt=timezone.now() + timedelta(days=1))
    assert soon.get().id == brief_id
    soon.update(expires=timezone.now())
    assert "has ended" in owner.send(f"/reels/links/{brief_id}/update/").text
    assert [answers(path) for path in (own, abused, brief, lasting)] == [{404}, {404}, {404}, {200}]
    pages = {Client().get(path).text for path in (own, brief, "/s/never", "/s/", "/s/a/b", "/s/assets/x")}
    assert len(pages) == 1
    assert "/static/" not in pages.pop()
    do(owner, f"{reel}delete/")
    assert answers(lasting) == {404}


@pytest.mark.parametrize("loss", ["leave", "sight", "account", "bin"])
def test_a_viewer_shares_by_leave_of_the_owner_and_the_link_ends_for_good_with_it(owner, other, work, loss):
    video = film(owner, audience="members")
    reel, collection = make(other, video), Collection.objects.filter(videos=video)
    assert "You may not share “Final”" in other.send(f"{reel}links/", title="Look").text
    assert not Share.objects.exists()
    collection.update(viewers_share=True)
    _, path = link(other, reel)
    work()
    assert answers(path) == {200}

    if loss == "bin":
        bin.put(owner.user, [video])
        bin.restore([video])
    elif loss == "account":
        User.objects.filter(pk=other.user.pk).update(is_active=False)
        queue.housekeeping.send(None, starting=False)
    else:
        collection.update(**{"viewers_share": False} if loss == "leave" else {"audience": "private"})
        assert answers(path) == {404}
    User.objects.update(is_active=True)
    Collection.objects.update(viewers_share=True, audience="members")
    assert answers(path) == {404}
    assert "may no longer be shared" in other.get("/reels/links/").text


def test_an_admin_who_is_scoring_a_video_is_not_shown_links_to_it(owner, admin):
    video = film(owner)
    _, path = link(owner, make(owner, video, length="1s"))
    admin.enter(video, "labels", 0, score=0.5)
    page = admin.get("/reels/links/").text
    assert path not in page
    assert "Revoke" in page


def test_with_no_public_address_share_says_so_and_offers_the_file(owner, work, settings):
    settings.PUBLIC_URL = ""
    page = owner.send("/reels/share/", video=film(owner).id, start_s=0.3, end_s=1.1).url
    work()
    text = owner.get(page).text
    assert "no public address" in text
    assert "Download MP4" in text
    assert "Make a link" not in text
    assert owner.send(page.replace("share/", "links/"), title="Look").status_code == 400
