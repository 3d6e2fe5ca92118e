"""Playing, marking and leaving out a moment of several segments."""

from playwright.sync_api import expect

from tests.browser.steps import eventually, mark, player
from tests.scenes import give_scenes
from tests.stocked import give_picture
from tests.web.conftest import Visitor
from tests.web.rides import JUMP, stock_ride

OVERFLOW = "bars => bars.scrollWidth - bars.clientWidth"


def test_a_moment_plays_whole_and_takes_the_keys_when_it_has_ended(site, visit):
    owner = Visitor("owner")
    video = stock_ride(owner)
    give_picture(video)
    page = visit(owner, video.get_absolute_url(), viewport={"width": 1300, "height": 850})
    page.keyboard.press("n")
    expect(page.locator("#now-title")).to_have_text("0:40 to 0:52")

    give_scenes(video, scores=[0.55] * 60)
    bars = page.locator(f"#rally-{JUMP[1]} .parts")
    expect(bars.locator(".scene")).to_be_visible()
    assert bars.evaluate(OVERFLOW) == 0
    assert not player(page)["paused"]

    page.locator("#player").evaluate("video => { video.currentTime = 51.5; }")
    eventually(page, lambda: player(page)["paused"])
    page.wait_for_timeout(300)  # for the last timeupdate
    page.keyboard.press("s")
    expect(mark(page, JUMP[1])).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("e")
    expect(page.locator(".toast")).to_contain_text("Left out 0:40 to 0:52")
