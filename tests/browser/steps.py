"""Things that a user does in the browser."""

import cv2
import numpy as np
from playwright.sync_api import expect

from tests.engine.media.clips import shown_s

PASSWORD = "rally-on-clay"
ANALYSIS_MS = 240_000


def join(browser, link, name):
    page = browser.new_page()
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    connected(page)
    return page


def sign_in(browser, site, visitor):
    browser.add_cookies([{"name": "reelrank_session", "value": visitor.session.session_key, "url": site}])
    return browser


def connected(page):
    expect(page.locator("body[data-live]")).to_be_attached()


def open_tab(browser, url):
    page = browser.new_page()
    page.goto(url)
    connected(page)
    return page


def add_video(page, path):
    page.locator("#files").set_input_files(path)
    page.locator("a.tile").click(timeout=ANALYSIS_MS)
    page.wait_for_url("**/videos/*/")
    connected(page)


def order(page):
    """The cards' keys, from the top of the list, once they have come to rest."""
    placed = page.locator(".card[data-row]").evaluate_all(
        "cards => cards.map(card => [parseFloat(card.style.translate.split(' ')[1] ?? 0), card.dataset.row])"
    )
    return [int(key) if key.isdecimal() else key for _, key in sorted(placed)]


def mark(page, row):
    return page.locator(f"#rally-{row}").get_by_label("Satisfying")


def player(page):
    return page.locator("#player").evaluate(
        "v => ({time: v.currentTime, paused: v.paused, width: v.videoWidth})"
    )


def eventually(page, condition):
    """Wait on the page's own clock, so that its events keep flowing."""
    for _ in range(600):
        if condition():
            return
        page.wait_for_timeout(50)
    raise AssertionError("gave up waiting")


def on_screen_s(box):
    """The time written on the frame of `write_clip` that a screenshot shows, or None if it shows none."""
    grey = cv2.imdecode(np.frombuffer(box.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    return shown_s(grey) if grey[-len(grey) // 8, grey.shape[1] // 8] > 128 else None
