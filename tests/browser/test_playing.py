"""The match page and For you as a player: time, spoilers, keys, full screen, previews, and a television."""

import re

from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.browser.steps import connected, eventually, mark, order, player
from tests.stocked import analyse, give_picture
from tests.web.conftest import Visitor

# Notes each rally that comes up, and lets only its last moments play.
HURRY = """async () => {
  const { player } = await import("/static/js/player.js");
  window.came = [];
  document.addEventListener("rally", () => {
    if (!player.started || came.at(-1) === player.row) return;
    came.push(player.row);
    player.video.currentTime = player.playback(player.row)[1] - 0.15;
  });
  window.finished = new Promise((done) => document.addEventListener("finished", () => done(came)));
}"""
FOCUS = (
    "() => document.activeElement.id || document.activeElement.ariaLabel || document.activeElement.innerText"
)


def stocked(owner, rallies=6, **options):
    """Rally n plays from 30 n + 3 s to 30 n + 18 s."""
    video = owner.stock(rallies=rallies, **options)
    give_picture(video)
    return video


def played(page, key):
    page.evaluate(HURRY)
    page.keyboard.press(key)
    return page.evaluate("finished")


def test_the_slider_plays_the_best_that_fit_and_spoiler_free_tells_nothing(visit):
    owner = Visitor("owner")
    video = stocked(owner)
    page = visit(owner, video.get_absolute_url())
    ranked, slider = order(page), page.locator("#budget")
    expect(page.locator("#budget-holds")).to_have_text("6 rallies · 1:30")
    slider.press("End")
    expect(page.locator("#budget-words")).to_have_text("The whole video")
    slider.press("Home")
    expect(page.locator("#budget-holds")).to_have_text("1 rally · 0:15")
    slider.press("ArrowRight")
    expect(page.locator("#budget-words")).to_have_text("I have 30 seconds")
    starts = re.findall(r"M([\d.]+)", page.locator("path.chosen").get_attribute("d"))
    assert [round(float(x) * 0.21) for x in starts] == [30 * row + 3 for row in sorted(ranked[:2])]
    assert_accessible(page)
    assert played(page, "w") == sorted(ranked[:2])
    assert played(page, "g") == ranked != sorted(ranked)

    page.keyboard.press("b")
    scriptless = page.context.new_page()
    scriptless.route("**/*.js", lambda route: route.abort())
    scriptless.goto(page.url)
    for tab in (scriptless, page):
        expect(tab.get_by_role("switch", name="Spoiler-free")).to_be_checked()
        assert not re.search(r"0\.\d\d|No\. |6 rallies|top \d|3:30|/ \d", tab.locator("main").inner_text())
        for told in ("#timeline", "#scrub", "#cards"):
            expect(tab.locator(told)).to_be_hidden()
    scriptless.close()
    assert played(page, "g") == sorted(ranked)
    assert_accessible(page)
    page.get_by_role("link", name="Library").click()
    expect(page.locator("a.tile")).to_have_text("Spoiler-free Final My videos", use_inner_text=True)
    expect(page.locator("a.tile img")).to_be_hidden()


def test_keys_links_previews_and_marks_in_full_screen(visit):
    owner = Visitor("owner")
    video = stocked(owner)
    page = visit(owner, video.get_absolute_url() + "#t=70.5", has_touch=True)
    expect(page.locator("#now-title")).to_have_text("1:05 to 1:15")
    analyse(video, rallies=6, shift_s=2)
    page.reload()
    expect(page.locator("#now-title")).to_have_text("1:07 to 1:17")
    connected(page)

    page.keyboard.press("?")
    for words in ("One frame back, on", "Satisfying, not for me", "Spoiler-free", "Undo the last edit"):
        expect(page.get_by_role("dialog", name="Keys")).to_contain_text(words)
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog", name="Keys")).to_be_hidden()

    for key in ("<", "l", "f"):
        page.keyboard.press(key)
    page.wait_for_function("() => document.fullscreenElement")
    assert page.locator("#player").bounding_box()["width"] == page.evaluate("innerWidth")
    page.locator(".verdicts").get_by_label("Satisfying").click()
    eventually(page, lambda: owner.standing(video)["marks"] == {"2": True})
    page.keyboard.press("Space")
    page.locator("#player").evaluate("video => { video.currentTime = 79.9 }")
    eventually(page, lambda: 65 < player(page)["time"] < 79 and not player(page)["paused"])
    assert page.locator("#player").evaluate("video => video.playbackRate") == 0.5
    page.keyboard.press("k")
    page.keyboard.press("Backspace")
    page.wait_for_function("() => !document.fullscreenElement")

    box, touch = page.locator("#timeline").bounding_box(), page.context.new_cdp_session(page)
    for kind, time_s in [("touchStart", 30), ("touchMove", 70), ("touchMove", 115)]:
        point = {"x": box["x"] + box["width"] * time_s / 210, "y": box["y"] + 20}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    frame = page.locator("#preview video")
    expect(frame).to_be_visible()
    eventually(page, lambda: frame.evaluate("v => v.readyState > 1 && Math.abs(v.currentTime - 115) < 1"))
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    eventually(page, lambda: abs(player(page)["time"] - 115) < 1)
    expect(frame).to_be_hidden()


def test_a_television_gets_from_the_home_page_to_marks_with_arrows_ok_and_back(visit):
    owner = Visitor("owner")
    stocked(owner)
    stocked(owner, title="Semi-final", seed=1)
    page = visit(owner, "/", viewport={"width": 1280, "height": 720})

    def go(key, to):
        for _ in range(25):
            if page.locator(f":is({to}):focus-visible").count():
                return
            page.keyboard.press(key)
        raise AssertionError(f"{key} ends on {page.evaluate(FOCUS)}")

    expect(page.locator(".card[data-row]")).to_have_count(12)
    go("ArrowDown", "#picture")
    go("ArrowRight", ".card [data-play]")
    key = page.locator(".card:focus-within").get_attribute("data-row")
    page.keyboard.press("Enter")
    eventually(page, lambda: not player(page)["paused"] and player(page)["width"])
    go("ArrowRight", ".card .mark")
    go("ArrowUp", ".card .yes")
    page.keyboard.press("Enter")
    expect(mark(page, key)).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#round")).to_contain_text("1 satisfying")

    go("ArrowUp", "#list-head *")
    go("Escape", "#picture")
    go("ArrowDown", "#plan *")
    go("ArrowLeft", "#watch")
    page.evaluate(HURRY)
    page.keyboard.press("Enter")
    came = page.evaluate("finished")
    assert len({each.rpartition("-")[0] for each in came}) == 2
    assert len(came) == len(set(came)) == 11

    go("Backspace", ".topbar a")
    go("ArrowRight", "[href='/library/']")
    page.keyboard.press("Enter")
    page.wait_for_url("**/library/")
    connected(page)
    go("ArrowDown", "main [href^='/videos/']")
    page.keyboard.press("Enter")
    page.wait_for_url("**/videos/*/")
    connected(page)
    go("ArrowDown", "#picture")
    go("Backspace", ".topbar a")
    page.keyboard.press("Backspace")
    page.wait_for_url("**/library/")
