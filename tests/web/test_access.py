"""Every route and socket, as every kind of user. tests/web/access/rules.py is the table."""

import json
import re
import uuid
from contextlib import ExitStack, suppress
from dataclasses import replace
from urllib.parse import urlencode

import pytest
from django.conf import settings
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from library.jobs import queue
from library.models import Video
from tests import noted
from tests.served import served
from tests.web.access.rules import ADMINS, ANYONE, MANAGERS, NOBODY, OWNER, RULES, SIGNED_IN, VIEWERS
from tests.web.access.walking import requests, routes, text_of
from tests.web.access.world import HIDEOUT, PRIVATE, SECRET, World

SCORE = r'(?:"|&quot;)score(?:"|&quot;): ?[01]\.\d'


class Walk:
    """Gathers every breach, so that one run names them all."""

    def __init__(self, world):
        self.world, self.breaches, self.viewers, self.scored = world, [], set(VIEWERS), set()

    def expect(self, holds, party, request, what):
        if not holds:
            self.breaches.append(f"{party}, {request}: {what}")

    def read(self, party, request, text):
        """Nothing in it is kept from this party."""
        kept = {SECRET: self.viewers, PRIVATE: MANAGERS, HIDEOUT: ADMINS, str(settings.DATA_DIR): ADMINS}
        ids = (self.world.ids[name] for name in ("video_id", "analysis_id", "uploaded_id", "waiting_id"))
        kept |= {str(each): VIEWERS for each in ids if not request.mentions(each)}
        kept[str(self.world.ids["binned_id"])] = MANAGERS
        text = text.lower()
        for word, who in kept.items():
            if party not in who and (at := text.find(word.lower())) >= 0:
                self.expect(False, party, request, f"shows {text[max(at - 80, 0) : at + 40]!r}")
        if re.search(SCORE, text):
            self.scored.add(party)
            self.expect(party not in ("rater", "blind"), party, request, "shows a rater at work a score")

    def ask(self, party, request, method=None):
        answer = request.send(self.world.parties[party], method)
        self.read(party, request, text_of(answer))
        self.expect(answer.status_code < 500, party, request, "fails")
        return answer

    def allowed(self, party, request):
        rule, answer = request.rule, self.ask(party, request)
        usual = (204, 302) if rule.method == "POST" else (200,)
        done = answer.status_code in ((rule.ok,) if rule.ok else usual) and "?next=" not in _onwards(answer)
        what = f"gets {answer.status_code} {answer.body[:150]}"
        self.expect(done or request.name == "admin:login", party, request, what)
        if done and rule.method == "GET":
            self.expect(rule.is_page == (b"<html" in answer.body[:200]), party, request, "page or get?")
        if rule.finds is not None:
            found = rule.found_by.format(**request.ids) in answer.text
            self.expect(found == (party in rule.finds), party, request, f"finds it: {found}")

    def refused(self, party, request, method=None):
        answer = self.ask(party, request, method)
        statuses = {403, 404, request.rule.refused, method and 405}
        turned_away = party == "stranger" and "?next=" in _onwards(answer)
        self.expect(turned_away or answer.status_code in statuses, party, request, answer.status_code)
        self.expect(not answer.writes, party, request, f"writes {answer.writes[:1]}")
        return answer

    def as_for_none(self, party, request, answer):
        """The answer does not tell a private thing from one that does not exist."""
        absent = {name: uuid.uuid4() for name in ("video_id", "uploaded_id", "binned_id", "reel_id")}
        if any(request.mentions(request.ids[name]) for name in absent):
            other = replace(request, ids=request.ids | absent).send(self.world.parties[party])
            self.expect(other.status_code == answer.status_code, party, request, "tells that it exists")


def _onwards(answer):
    return answer.headers.get("Location", "")


class Tab:
    """`heard` is None for a socket that was refused or closed before it drew."""

    def __init__(self, stack, site, visitor, request):
        self.request, self.heard = request, None
        cookies = {"Cookie": visitor.cookies.output([], "", ";")}
        with suppress(InvalidStatus, ConnectionClosed):
            self.socket = stack.enter_context(
                connect(f"ws{site[4:]}{request.url}", origin=site, additional_headers=cookies, proxy=None)
            )
            self.socket.recv(60)
            self.socket.send("{}")
            self.heard = self.socket.recv(60)

    def until(self, word):
        while word not in (message := self.socket.recv(60)):
            self.heard += message
        self.heard += message
        return json.loads(message)

    def post(self, path="/no/such/page", fields=()):
        """Its answer comes after whatever was due before."""
        self.socket.send(json.dumps({"path": path, "body": urlencode(fields)}))
        return self.until('{"answer":')["answer"]


def parties_for(request):
    """The viewer and the blind rater are left out where they are just another member and rater."""
    rule = request.rule
    by_role = rule.who in (ADMINS, NOBODY) or (rule.who >= SIGNED_IN and rule.method == "POST")
    return sorted(ANYONE - {"viewer", "blind"} if by_role else ANYONE)


def over_http(walk, every):
    for request in every:
        for party in parties_for(request):
            if party in request.rule.who:
                walk.allowed(party, request)
                continue
            answer = walk.refused(party, request)
            if party == "member":
                walk.as_for_none(party, request, answer)
                if not any(party in each.rule.who for each in every if each.name == request.name):
                    walk.refused(party, request, "GET" if request.rule.method == "POST" else "POST")
    assert "viewer" in walk.scored


def over_sockets(walk, every, site, stack):
    """Gives the tabs that stay open."""
    tabs = {party: [] for party in walk.world.parties}
    for request in every:
        for party in parties_for(request) if request.is_live else OWNER:
            tab, may = Tab(stack, site, walk.world.parties[party], request), party in request.rule.who
            walk.expect((tab.heard is not None) == (may and request.is_live), party, request, "its socket")
            tabs[party] += [tab] * (tab.heard is not None)
    for request in every:
        if request.rule.method == "POST":
            by_socket = getattr(request.view, "over_socket", False)
            for party in (SIGNED_IN if by_socket else {"member"}) - request.rule.who:
                answer = tabs[party][0].post(request.url, request.fields)
                walk.expect(answer.get("status", 400) // 100 == 4, party, request, f"by socket: {answer}")
    return tabs


def read_tabs(walk, tabs):
    for party, own in tabs.items():
        for tab in own:
            tab.post()
            walk.read(party, tab.request, tab.heard.replace('\\"', '"'))
            tab.heard = ""


def tab_of(tabs, name):
    return next(tab for tab in tabs if tab.request.name == name)


def while_work_goes_on(walk, tabs):
    world = walk.world
    queue.report(world.running, f"{SECRET}-later", 0.7)
    tab_of(tabs["owner"], "library").until(f"{SECRET}-later")
    noted.remark(world.owner, world.video, 2, text=f"{PRIVATE}-later")
    world.owner.send("/library/change/", videos=world.video.id, add_tags=f"{SECRET}-tag")
    tab_of(tabs["viewer"], "library").until(f"{SECRET}-tag")
    read_tabs(walk, tabs)


def once_it_is_gone_for(parties, walk, every):
    """No route answers for it, and no list shows it to the viewer who had marked it."""
    world = walk.world
    for request in every:
        named = any(request.mentions(world.ids[name]) for name in ("video_id", "uploaded_id", "waiting_id"))
        for party in parties & request.rule.who:
            if named and not request.rule.who >= SIGNED_IN:
                walk.refused(party, request)
            elif request.rule.method == "GET" and party == "viewer":
                walk.ask(party, request)


def once_unshared(walk, every, tabs):
    world, own = walk.world, requests(walk.world.ids | walk.world.viewers_own)
    made = [each for each in own if each.name in ("shared_video", "shared_poster") or "files/txt" in each.url]
    made = [each for each in made if each.rule.method == "GET"]
    assert [each.send(world.viewer).status_code for each in made] == [200] * 3
    world.share("private")
    walk.viewers = set(MANAGERS)
    for party in ("viewer", "blind"):
        for tab in [each for each in tabs[party] if each.request.name in ("match", "scoring", "study_video")]:
            with pytest.raises(ConnectionClosed, match="4404"):
                tab.until("its end")
            tabs[party].remove(tab)
        redrawn = tab_of(tabs[party], "library").until('"videos":')
        walk.read(party, tab_of(tabs[party], "library").request, str(redrawn))
    once_it_is_gone_for({"viewer", "blind"}, walk, every)
    assert [walk.ask("viewer", each).status_code for each in made] == [404] * 3
    for request in own:
        if request.rule.method == "GET" and any(map(request.mentions, world.viewers_own.values())):
            walk.ask("viewer", request)


def once_demoted(world, tabs):
    for party, name, fields in (
        ("member", "home", {"active": "false"}),
        ("rater", "training", {"role": "member"}),
    ):
        world.admin.post(f"/people/{world.parties[party].user.pk}/", fields)
        with pytest.raises(ConnectionClosed, match="4404"):
            tab_of(tabs[party], name).until("its end")


def once_in_the_bin(walk, every):
    world = walk.world
    world.admin.send(f"/training/studies/{world.ids['study_id']}/close/")
    world.admin.send(f"/training/studies/{world.ids['study_id']}/delete/")
    world.share("members")
    theirs = ",".join(str(each.id) for each in Video.objects.filter(collection=world.video.collection))
    assert world.owner.send("/library/remove/", videos=theirs).status_code == 204
    # An owner may still take their own file away, and Django's admin redirects from a row that is gone.
    others = [each for each in every if not each.name.startswith(("own_file", "admin"))]
    once_it_is_gone_for({"viewer", *MANAGERS}, walk, others)
    for request in every:
        if request.name in ("shared", "shared_video", "shared_poster") or "files/txt" in request.url:
            walk.expect(walk.ask("owner", request).status_code != 200, "owner", request, "outlasts the video")


def test_every_route_and_socket_lets_in_only_those_that_its_rule_names(tmp_path, settings):
    names = [name for name, _, _ in routes()]
    assert not set(names) - set(RULES), "These routes need a rule in tests/web/access/rules.py."
    assert sorted(names) == sorted(RULES), "A rule has no route, or two routes share one."
    unguarded = {name for name, _, view in routes() if getattr(view, "csrf_exempt", False)}
    assert {name for name in unguarded if not name.startswith(("shared", "^s/", "api"))} == set()

    settings.PUBLIC_URL = "https://video.example.org"
    walk = Walk(World(tmp_path))
    every = requests(walk.world.ids)
    over_http(walk, every)
    with served() as site, ExitStack() as stack:
        tabs = over_sockets(walk, every, site, stack)
        while_work_goes_on(walk, tabs)
        once_unshared(walk, every, tabs)
        once_demoted(walk.world, tabs)
    once_in_the_bin(walk, every)
    assert not walk.breaches, "\n".join(walk.breaches)
