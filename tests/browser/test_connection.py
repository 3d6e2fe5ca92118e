"""Marking while the connection is bad."""

import json
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from feedback.models import Entry
from tests.browser.steps import connected, eventually, mark, open_tab, order, sign_in
from tests.web.conftest import Visitor


@pytest.fixture
def match(visit):
    ana = Visitor("ana")
    video = ana.stock(audience="members", rallies=12)
    page = visit(ana, video.get_absolute_url())
    return SimpleNamespace(
        ana=ana, video=video, page=page, browser=page.context, url=page.url, rows=order(page)
    )


def stored(match):
    starts = [segment["span"][0] for segment in match.video.analysis.segments]
    marks = Entry.objects.filter(kind="mark").order_by("id")
    return [(each.user.username, starts.index(each.start_s), each.value["satisfying"]) for each in marks]


def shows(page, satisfying):
    expect(page.locator("#round")).to_contain_text(f"{satisfying} satisfying")


def test_offline_marks_outlive_their_tab_keep_their_order_and_wait_for_their_user(site, match):
    page, browser, (first, second, *_) = match.page, match.browser, match.rows
    browser.set_offline(True)
    for row in (first, second, first):
        mark(page, row).click()
    expect(page.locator("#offline")).to_be_visible()
    expect(page.locator(".toast")).to_contain_text("kept on this device")
    page.close()
    browser.set_offline(False)

    bens_tab = open_tab(sign_in(browser, site, Visitor("ben")), match.url)
    mark(bens_tab, second).click()
    shows(bens_tab, 1)
    assert stored(match) == [("ben", second, True)]

    page = open_tab(sign_in(browser, site, match.ana), match.url)
    eventually(
        page, lambda: not page.evaluate("Object.keys(localStorage).some(key => key.includes('outbox'))")
    )
    assert stored(match)[1:] == [("ana", first, True), ("ana", second, True), ("ana", first, None)]
    shows(page, 1)


def test_an_offline_tab_does_not_mark_for_whoever_signed_in_meanwhile(site, match):
    match.browser.set_offline(True)
    mark(match.page, match.rows[0]).click()
    sign_in(match.browser, site, Visitor("ben")).set_offline(False)
    expect(match.page.locator("#account")).to_contain_text("ben")
    connected(match.page)
    assert stored(match) == []

    sign_in(match.browser, site, match.ana)
    match.page.reload()
    shows(match.page, 1)
    assert stored(match) == [("ana", match.rows[0], True)]


def test_behind_a_proxy_that_swallows_sockets_marks_count_and_the_list_follows(match):
    page = match.page
    page.route_web_socket("**/*", lambda socket: None)  # it opens, and stays silent
    page.route("**/marks/", lambda route: route.fulfill(body="Accept the hotel's terms"), times=1)
    page.reload()
    mark(page, match.rows[0]).click()
    shows(page, 1)
    match.ana.enter(match.video, "marks", match.rows[1], satisfying="true")  # on another device
    shows(page, 2)
    expect(page.locator("#offline")).to_be_hidden()


def test_a_mark_whose_answer_is_lost_counts_once_and_the_socket_comes_back(match):
    page, sockets, posts = match.page, [], []

    def break_at_the_answer(socket):
        sockets.append(socket)
        socket.connect_to_server().on_message(
            lambda text: socket.close() if "answer" in json.loads(text) else socket.send(text)
        )

    page.route_web_socket("**/*", break_at_the_answer)
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    page.reload()
    connected(page)
    mark(page, match.rows[0]).click()
    shows(page, 1)
    eventually(page, lambda: len(sockets) == 2)
    connected(page)
    assert len(posts) == 1
    assert stored(match) == [("ana", match.rows[0], True)]


def test_a_late_answer_over_http_does_not_replace_a_newer_list(match):
    page, late = match.page, []

    def hold_questions(route):
        if route.request.headers["accept"] != "application/json":
            return route.continue_()
        return late.append((route, route.fetch()))

    # The page asks once its socket is refused, and the next socket gets through.
    page.route_web_socket("**/*", lambda socket: socket.connect_to_server() if late else socket.close())
    page.route(match.url, hold_questions)
    page.reload()
    connected(page)
    mark(page, match.rows[0]).click()
    shows(page, 1)

    route, old = late[0]
    with page.expect_request_finished(lambda request: request.url == match.url):
        route.fulfill(response=old)
    page.wait_for_timeout(200)
    assert "1 satisfying" in page.locator("#round").text_content()


def test_a_tab_leaves_a_page_that_is_no_longer_shared_and_ends_at_sign_out(site, match):
    ben = Visitor("ben")
    page = open_tab(sign_in(match.browser, site, ben), match.url)
    profile = open_tab(match.browser, f"{site}/profile/")
    match.ana.post(f"/collections/{match.video.collection_id}/", {"name": "Club", "audience": "private"})
    expect(page.locator(".card")).to_have_count(0)
    ben.post("/sign-out/")
    profile.wait_for_url("**/sign-in/**")
