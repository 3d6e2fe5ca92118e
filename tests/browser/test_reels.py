"""Making, changing, rendering and sharing a reel in a real browser."""

import pytest
from playwright.sync_api import expect

from library.models import Job
from tests.browser.axe import assert_accessible
from tests.browser.steps import connected, eventually
from tests.web.conftest import Visitor, do_jobs
from tests.web.reels.steps import SPANS_S, assert_shows, film, starts

WATCH = """() => {
  window.seen = [];
  const list = document.getElementById("clips");
  const note = () => seen.push(list.querySelector(".current strong").textContent.slice(0, 7));
  new MutationObserver(note).observe(list, { subtree: true, attributeFilter: ["class"] });
  note();
}"""


@pytest.fixture
def owner(site):
    return Visitor("owner")


def assert_accessible_at_rest(page):
    """A toast that is fading has no contrast."""
    page.locator("#toasts").evaluate("toasts => toasts.replaceChildren()")
    assert_accessible(page)


def work(page, kind):
    eventually(page, Job.objects.filter(kind=kind).exists)
    do_jobs()


def test_a_reel_is_made_in_one_click_then_changed_previewed_and_downloaded(owner, visit, site, tmp_path):
    video = film(owner)
    page = visit(owner, video.get_absolute_url())
    page.get_by_role("button", name="Make a reel").click()
    page.wait_for_url("**/reels/*/")
    connected(page)
    reel = page.url.removeprefix(site)

    def holds(*rallies):
        eventually(page, lambda: starts(owner, reel) == [SPANS_S[number - 1][0] for number in rallies])
        expect(page.locator("#clips strong")).to_contain_text([f"Rally {number}" for number in rallies])

    holds(1, 2, 3)
    page.get_by_label("Move: Rally 3").drag_to(page.get_by_label("Move: Rally 1"))
    holds(3, 1, 2)
    page.get_by_label("Move: Rally 1").press("ArrowDown")
    holds(3, 2, 1)
    page.keyboard.press("Delete")
    holds(3, 2)
    page.locator("#undo").click()
    holds(3, 2, 1)
    page.get_by_label("Drop: Rally 2").click()
    holds(3, 1)
    expect(page.locator("#suggested strong")).to_contain_text(["Rally 2"])
    assert_accessible_at_rest(page)

    page.evaluate(WATCH)
    page.get_by_role("button", name="Play", exact=True).press("Enter")
    eventually(
        page, lambda: page.evaluate("seen") == ["Rally 3", "Rally 1", "Rally 3"]
    )  # and back to its start
    assert not Job.objects.filter(kind="render").exists()

    page.locator("#suggested").get_by_label("Add: Rally 2").click()
    holds(3, 1, 2)
    page.get_by_label("Logo").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"a"})
    expect(page.locator(".toast.bad")).to_contain_text("The logo must end in")
    page.get_by_label("Logo").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"a"})
    page.get_by_label("Remove the logo").click()
    expect(page.get_by_label("Logo", exact=True)).to_be_visible()
    page.get_by_label("Mute the clips").check()
    page.get_by_role("button", name="Render MP4").click()
    expect(page.locator("#film")).to_contain_text("Waiting its turn")
    work(page, "render")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download MP4").click()
    assert saved.value.suggested_filename == "Best of Final.mp4"
    assert_shows(saved.value.path().read_bytes(), [SPANS_S[2], *SPANS_S[:2]], tmp_path)
    expect(page.get_by_label("Mute the clips")).to_be_checked()

    with page.expect_download() as saved:
        page.get_by_role("button", name="CSV").click()
        work(page, "export")
    assert "1,Rally 3,IMG 0042.mp4,4.6" in saved.value.path().read_text()
    for path in ("/reels/", "/reels/new/"):
        page.goto(site + path)
        assert_accessible(page)


def test_a_rally_is_collected_and_shared_and_a_stranger_watches_it(owner, visit, site, new_browser, settings):
    settings.PUBLIC_URL = site
    page = visit(owner, f"{film(owner).get_absolute_url()}#t=2")
    expect(page.locator("#now")).to_be_visible()
    page.keyboard.press("a")
    expect(page.get_by_role("button", name="A new reel")).to_be_focused()
    page.keyboard.press("a")
    expect(page.locator(".toast")).to_contain_text("Added to a new reel")
    assert "1 clip" in owner.get("/reels/").text

    page.get_by_label("Share this rally").click()
    page.wait_for_url("**/share/")
    connected(page)
    page.get_by_role("button", name="Make a link").click()
    address = page.get_by_label("Link to Final").input_value()
    work(page, "render")
    expect(page.get_by_role("link", name="Download MP4")).to_be_visible()
    assert_accessible_at_rest(page)

    browser, asked = new_browser(), []
    browser.on("request", lambda request: asked.append(request.url))
    (stranger := browser.new_page()).goto(address)
    stranger.locator("video").evaluate("video => { video.muted = true; return video.play() }")
    stranger.wait_for_function("() => document.querySelector('video').currentTime > 0")
    assert stranger.locator("video").evaluate("video => video.duration") == pytest.approx(2.4, abs=0.05)
    assert all(url.startswith((f"{site}/s/", "data:")) for url in asked)
    assert browser.cookies() == []
    assert_accessible(stranger)

    page.goto(f"{site}/reels/links/")
    page.get_by_role("button", name="Revoke").click()
    page.locator("#confirm").get_by_role("button", name="Revoke").click()
    expect(page.locator(".links")).to_contain_text("Revoked")
    assert stranger.reload().status == 404
