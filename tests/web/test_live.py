"""The websocket, and what stands in for it, as a page's script uses them."""

import json
import threading
import uuid
from contextlib import contextmanager
from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from accounts import consumer, push
from accounts.models import User
from feedback.log import active_profile
from feedback.models import Entry
from feedback.pages import HomePage, MatchPage
from library.jobs import queue
from library.models import Job, Video
from tests.served import served
from tests.server import wait_until

JSON = {"Accept": "application/json"}


@pytest.fixture(scope="module")
def site(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), served() as address:
        yield address


class Tab:
    def __init__(self, socket):
        self.socket, self.regions = socket, {}

    def hear(self):
        message = json.loads(self.socket.recv(20))
        self.regions |= message.get("regions", {})
        return message

    def post(self, path, **fields):
        self.socket.send(json.dumps({"path": path, "body": urlencode({"client_id": uuid.uuid4(), **fields})}))
        while "answer" not in (message := self.hear()):
            pass
        return message

    def expect_dropped(self, code="4404"):
        """It is sent nothing more but heartbeats."""
        with pytest.raises(ConnectionClosed, match=code):
            next(news for _ in range(400) if (news := self.hear()["regions"]))


@pytest.fixture
def open_tab(site):
    @contextmanager
    def open_tab(visitor, path, origin=site):
        cookie = (
            {"Cookie": f"reelrank_session={visitor.cookies['reelrank_session'].value}"} if visitor else {}
        )
        with connect(f"ws{site[4:]}{path}", origin=origin, additional_headers=cookie, proxy=None) as socket:
            tab = Tab(socket)
            assert tab.hear() == {"viewer": visitor.user.tag}
            socket.send("{}")
            tab.hear()
            yield tab

    return open_tab


def mark_of(video, row, **fields):
    start_s, end_s = video.analysis.segments[row]["span"]
    return {"start_s": start_s, "end_s": end_s, "satisfying": "true", **fields}


def test_the_socket_needs_a_login_and_this_origin(site, open_tab, owner, settings):
    for visitor, origin in [(None, site), (owner, None), (owner, "null"), (owner, "http://127.0.0.1:1")]:
        with pytest.raises(InvalidStatus, match="403"), open_tab(visitor, "/profile/", origin):
            pass
    settings.PUBLIC_URL = "https://video.example.org"
    with open_tab(owner, "/profile/", settings.PUBLIC_URL) as tab:
        assert tab.regions


def test_signing_out_drops_that_browser_and_no_other(open_tab, owner):
    phone = Client()
    phone.user = owner.user
    phone.force_login(owner.user)
    with open_tab(owner, "/profile/") as tab, open_tab(phone, "/profile/") as phones_tab:
        owner.post("/sign-out/")
        tab.expect_dropped()
        assert phones_tab.post("/profile/settings/", m=5)["answer"]["status"] == 204


def test_losing_access_drops_the_socket(open_tab, owner, other):
    video = owner.stock(audience="members")
    with open_tab(other, video.get_absolute_url()) as tab:
        owner.post(f"/collections/{video.collection_id}/", {"name": "Club", "audience": "private"})
        tab.expect_dropped()
    with pytest.raises(ConnectionClosed, match="4404"), open_tab(other, video.get_absolute_url()):
        pass


def test_only_an_admin_is_sent_anothers_profile_and_only_while_they_are_one(open_tab, owner, rater, admin):
    path = f"/people/{owner.user.pk}/profiles/{active_profile(owner.user).pk}/"
    with pytest.raises(ConnectionClosed, match="4404"), open_tab(rater, path):
        pass
    with open_tab(admin, path) as tab:
        owner.send("/profile/weights/", visual=80, audio=15, temporal=5)
        assert "visual 80%" in tab.hear()["regions"]["profile"]
        User.objects.filter(pk=admin.user.pk).update(role="rater")
        owner.send("/profile/reset/")
        tab.expect_dropped()


def test_an_idle_socket_shows_that_it_lives_and_ends_with_its_login(open_tab, owner, monkeypatch):
    monkeypatch.setattr(consumer, "HEARTBEAT_S", 0.05)
    with open_tab(owner, "/profile/") as tab:
        assert tab.hear() == {"regions": {}}
        Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
        tab.expect_dropped()


@pytest.mark.parametrize(
    "end_login",
    [
        lambda: Session.objects.all().delete(),
        lambda: User.objects.update(password="another"),
        lambda: User.objects.update(is_active=False),
    ],
    ids=["signed out", "new password", "deactivated"],
)
def test_a_post_after_the_login_ended_unannounced_is_not_stored(open_tab, owner, end_login):
    with open_tab(owner, "/profiles/") as tab:
        end_login()
        with pytest.raises(ConnectionClosed, match="4404"):
            tab.post("/profile/reset/")
    assert not Entry.objects.exists()


def test_a_mark_is_answered_with_its_list_which_each_tab_draws_once(open_tab, owner, monkeypatch):
    video, drawings, draw = owner.stock(), [], MatchPage.draw
    page = video.get_absolute_url()
    with open_tab(owner, page) as tab, open_tab(owner, page) as beside:
        monkeypatch.setattr(MatchPage, "draw", staticmethod(lambda *args: drawings.append(1) or draw(*args)))
        for row in range(3):
            message = tab.post(f"{page}marks/", **mark_of(video, row))
            assert message["answer"]["status"] == 204
            assert message["regions"].keys() == beside.hear()["regions"].keys() != set()
        assert len(drawings) == 6
        assert tab.regions == beside.regions == owner.get(page, headers=JSON).json()


def test_a_mark_counts_once_whichever_way_it_comes_again(open_tab, owner):
    video = owner.stock()
    path, first = f"/videos/{video.id}/marks/", mark_of(video, 3, client_id=uuid.uuid4())
    with open_tab(owner, video.get_absolute_url()) as tab:
        tab.post(path, **first)
        tab.post(path, **mark_of(video, 3, satisfying="false"))
        assert tab.post(path, **first) == {"answer": {"status": 204, "cause": ""}, "regions": {}}
    assert owner.post(path, first).status_code == 204
    assert [entry.value["satisfying"] for entry in Entry.objects.order_by("id")] == [True, False]


def test_a_change_during_a_slow_drawing_comes_after_it(open_tab, owner, monkeypatch):
    video, drawn, go_on, draw = owner.stock(), threading.Event(), threading.Event(), MatchPage.draw

    def slow_at_first(*args):
        regions, first = draw(*args), not drawn.is_set()
        drawn.set()
        assert not first or go_on.wait(20)
        return regions

    with open_tab(owner, video.get_absolute_url()) as tab:
        monkeypatch.setattr(MatchPage, "draw", staticmethod(slow_at_first))
        owner.enter(video, "marks", 1, satisfying="true")
        assert drawn.wait(20)
        owner.enter(video, "marks", 2, satisfying="true")
        latest = owner.get(video.get_absolute_url(), headers=JSON).json()
        go_on.set()
        tab.hear()
        assert tab.regions != latest
        tab.hear()
        assert tab.regions == latest


def test_a_push_to_one_user_draws_only_what_is_personal(open_tab, owner, monkeypatch):
    video = owner.stock()
    monkeypatch.setattr(MatchPage, "personal", ("drawn",))
    monkeypatch.setattr(MatchPage, "draw", lambda user, state, names: {(*names, "all")[0]: uuid.uuid4().hex})
    with open_tab(owner, video.get_absolute_url()) as tab:
        push.notify(push.user_topic(owner.user.pk))
        assert list(tab.hear()["regions"]) == ["drawn"]
        push.notify(push.user_topic(owner.user.pk), push.video_topic(video.id))
        assert list(tab.hear()["regions"]) == ["all"]


def test_the_socket_refuses_what_http_would_and_leaves_other_views_to_it(open_tab, owner, other):
    video, hidden = owner.stock(), other.stock()
    with open_tab(owner, video.get_absolute_url()) as tab:
        answer = tab.post(f"/videos/{video.id}/marks/", start_s=9, end_s=2)["answer"]
        assert answer == {"status": 400, "cause": "The span must end after it starts."}
        for path in (f"/videos/{hidden.id}/marks/", f"/videos/{video.id}/remove/", "/sign-out/", "/nowhere"):
            assert tab.post(path, **mark_of(hidden, 1))["answer"] == {}
    assert not Entry.objects.exists()
    assert owner.get(video.get_absolute_url()).status_code == 200


@pytest.mark.parametrize("message", ["marks", "[]", '{"path": 1, "body": ""}', "{}", b"\0"])
def test_a_message_that_no_page_sends_ends_the_socket(open_tab, owner, message):
    with open_tab(owner, "/profile/") as tab:
        tab.socket.send(message)
        tab.expect_dropped("1008")


def test_a_page_without_a_socket_is_sent_its_regions_only_when_they_changed(owner):
    video = owner.stock()
    held = {**JSON, "If-None-Match": owner.get(video.get_absolute_url(), headers=JSON)["ETag"]}
    assert owner.get(video.get_absolute_url(), headers=held).status_code == 304
    owner.enter(video, "marks", 1, satisfying="true")
    assert owner.get(video.get_absolute_url(), headers=held).json().keys() == MatchPage.regions.keys()


def test_what_one_user_entered_is_not_stored_for_the_next(owner, other):
    video = owner.stock(audience="members")
    path, fields = f"/videos/{video.id}/marks/", mark_of(video, 1, client_id=uuid.uuid4())
    named = {"X-Viewer": owner.user.tag}
    assert other.post(path, fields, headers=named).status_code == 401
    other.logout()
    assert other.post(path, fields, headers=named).status_code == 401
    assert not Entry.objects.exists()
    assert owner.post(path, fields, headers=named).headers["X-Viewer"] == owner.user.tag
    assert Entry.objects.get().user == owner.user


def test_a_mark_overtakes_the_drawings_that_nobody_asked_for(open_tab, owner):
    video, free = owner.stock(), threading.Event()
    page = video.get_absolute_url()
    with open_tab(owner, page) as tab:
        try:
            for _ in range(2):
                push.in_spare_thread(free.wait)
            Video.objects.update(title="Renamed")
            push.notify(push.video_topic(video.id))
            wait_until(push._spare_threads._work_queue.qsize)
            assert tab.post(f"{page}marks/", **mark_of(video, 3))["answer"]["status"] == 204
        finally:
            free.set()
        while "Renamed" not in tab.regions["heading"]:
            tab.hear()


def test_a_jobs_progress_redraws_its_owners_list_of_jobs_and_ranks_nothing(open_tab, owner, monkeypatch):
    job = queue.claim(Job.objects.create(kind="analyse", video=owner.stock()).id)
    with open_tab(owner, "/") as tab:
        monkeypatch.setattr(
            HomePage, "draw", lambda user, state, names: {(*names, "all")[0]: str(list(state))}
        )
        queue.report(job, "Listening", 0.5)
        while "activity" not in (news := tab.hear()["regions"]):
            pass
    assert ("'jobs'" in news["activity"], "'standing'" in news["activity"]) == (True, False)
