"""Marking while the connection is bad."""

import json

import pytest
from playwright.sync_api import expect

from feedback.models import Entry
from tests.browser.steps import connected, eventually, mark, open_tab, sign_in
from tests.web.conftest import Visitor


class Match:
    """A match that all members see, and Ana's browser."""

    def __init__(self, site, browser):
        self.ana = Visitor("ana")
        self.video = self.ana.stock(audience="members", rallies=4)
        self.url = site + self.video.get_absolute_url()
        self.browser = sign_in(browser, site, self.ana)

    def stored(self):
        starts = [segment["span"][0] for segment in self.video.analysis.segments]
        marks = Entry.objects.filter(kind="mark").order_by("id")
        return [(each.user.username, starts.index(each.start_s), each.value["satisfying"]) for each in marks]

    def marks(self):
        return self.ana.standing(self.video)["marks"]


@pytest.fixture
def match(site, new_browser):
    return Match(site, new_browser(reduced_motion="reduce"))


def shows(page, satisfying):
    expect(page.locator("#round")).to_contain_text(f"{satisfying} satisfying")


def test_offline_marks_wait_for_their_own_user_outlive_their_tab_and_keep_their_order(site, match):
    browser, page = match.browser, open_tab(match.browser, match.url)
    beside = open_tab(browser, match.url)
    browser.set_offline(True)
    for tab, row in [(page, 0), (beside, 1), (page, 0)]:
        mark(tab, row).click()
    beside.close()
    expect(page.locator("#offline")).to_be_visible()

    # Ana's tab comes back to Ben's login, and becomes his, until the match is no longer shared.
    ben = Visitor("ben")
    sign_in(browser, site, ben).set_offline(False)
    expect(page.locator("#account strong")).to_have_text("ben")
    connected(page)

    # Offline, each round counts, a second press adds none, and U goes back through marks and rounds.
    browser.set_offline(True)
    submit = page.locator("#submit-round")
    expect(submit).to_be_disabled()
    for row in (1, 2, 3):
        mark(page, row).click()
        submit.click()
        submit.press("Enter")
    page.locator("#rally-1").get_by_label("Not for me").click()
    for _ in range(3):
        page.keyboard.press("u")
    expect(mark(page, 1)).to_have_attribute("aria-pressed", "true")
    expect(mark(page, 3)).to_have_attribute("aria-pressed", "false")
    browser.set_offline(False)
    eventually(page, lambda: Entry.objects.filter(kind="undo").count() == 3)
    expect(page.locator("#round strong")).to_have_text("Round 3")
    assert Entry.objects.filter(kind="round").count() == 3
    assert match.stored() == [("ben", 1, True), ("ben", 2, True), ("ben", 3, True), ("ben", 1, False)]
    assert ben.standing(match.video)["marks"] == {"1": True, "2": True}
    match.ana.post(f"/collections/{match.video.collection_id}/", {"name": "Club", "audience": "private"})
    expect(page.get_by_role("heading", name="Nothing here")).to_be_visible()
    page.close()

    page = open_tab(sign_in(browser, site, match.ana), match.url)
    eventually(page, lambda: "outbox" not in page.evaluate("String(Object.keys(localStorage))"))
    assert match.stored()[4:] == [("ana", 0, True), ("ana", 1, True), ("ana", 0, None)]
    expect(mark(page, 1)).to_have_attribute("aria-pressed", "true")
    shows(page, 1)

    # Offline, U takes back at once the mark that the page showed, whatever another device adds meanwhile.
    browser.set_offline(True)
    page.keyboard.press("u")  # the third click, which took a mark back
    match.ana.enter(match.video, "marks", 3, satisfying="false")
    browser.set_offline(False)
    shows(page, 2)
    assert match.marks() == {"0": True, "1": True, "3": False}
    browser.set_offline(True)
    page.keyboard.press("u")
    expect(page.locator("#rally-3 [aria-pressed=true]")).to_have_count(0)
    page.keyboard.press("u")
    expect(page.locator("#toasts")).to_contain_text("Nothing more can be undone")
    browser.set_offline(False)
    eventually(page, lambda: match.marks() == {"0": True, "1": True})
    match.ana.post("/sign-out/")
    page.wait_for_url("**/sign-in/**")


def test_behind_a_proxy_that_swallows_sockets_marks_count_and_the_list_follows(match):
    page = match.browser.new_page()
    page.route_web_socket("**/*", lambda socket: None)  # it opens, and stays silent
    page.route("**/marks/", lambda route: route.fulfill(body="Accept the hotel's terms"), times=1)
    page.goto(match.url)
    mark(page, 0).click()
    shows(page, 1)
    match.ana.enter(match.video, "marks", 1, satisfying="true")  # on another device
    shows(page, 2)
    expect(page.locator("#offline")).to_be_hidden()


def test_without_storage_a_mark_whose_answer_is_lost_counts_once_and_the_socket_comes_back(match):
    page, sockets, posts = match.browser.new_page(), [], []

    def lose_answers(socket):
        sockets.append(socket)
        socket.connect_to_server().on_message(lambda text: "answer" in json.loads(text) or socket.send(text))

    for kind in ("localStorage", "sessionStorage"):
        page.add_init_script(f"Object.defineProperty(window, '{kind}', {{get() {{ throw new Error() }}}})")
    page.route_web_socket("**/*", lose_answers)
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    page.clock.install()
    page.goto(match.url)
    connected(page)
    mark(page, 0).click()
    eventually(page, match.stored)
    page.clock.fast_forward(5000)
    shows(page, 1)
    eventually(page, lambda: len(sockets) == 2 and posts)
    connected(page)
    assert match.stored() == [("ana", 0, True)]


def test_a_late_answer_over_http_does_not_replace_a_newer_list(match):
    page, late = match.browser.new_page(), []

    def hold_questions(route):
        if route.request.headers["accept"] != "application/json":
            return route.continue_()
        return late.append((route, route.fetch()))

    # The page asks once its socket is refused, and the next socket gets through.
    page.route_web_socket("**/*", lambda socket: socket.connect_to_server() if late else socket.close())
    page.route(match.url, hold_questions)
    page.goto(match.url)
    connected(page)
    mark(page, 0).click()
    shows(page, 1)

    route, old = late[0]
    with page.expect_request_finished(lambda request: request.url == match.url):
        route.fulfill(response=old)
    page.wait_for_timeout(200)
    assert "1 satisfying" in page.locator("#round").text_content()
