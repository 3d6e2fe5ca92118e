"""Breaks, edits, replays and what the analysis saw, on a portrait video whose analysis is made up."""

from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from reelrank.records import Observations, Span
from tests.browser.steps import eventually, open_tab, order, player
from tests.simulated import analysed_match
from tests.stocked import give_picture, store, with_warm_up
from tests.web.conftest import Visitor

# The middle of what is drawn above the trail, as shares of the picture's width and of the player's height.
BOX = """(canvas) => {
  const { width, height } = canvas;
  const { data } = canvas.getContext("2d").getImageData(0, 0, width, 0.2 * height);
  const xs = [], ys = [];
  for (let i = 0; i < data.length / 4; i += 1) if (data[4 * i + 3]) xs.push(i % width), ys.push(i / width);
  const middle = (Math.min(...xs) + Math.max(...xs)) / 2;
  return xs.length ? [0.5 + (middle - width / 2) / (height / 2), Math.min(...ys) / height] : null;
}"""


def stock_portrait(visitor):
    video, match = visitor.stock(rallies=0), analysed_match(0, 6)
    segments = tuple(
        replace(each, replays=(Span(each.end_s + 5, each.end_s + 6),)) for each in match.segments
    )
    crossing = np.array([[time_s, (time_s - 90) / 20, 0.25, 0.2] for time_s in np.arange(90, 110, 0.5)])
    seen = Observations((crossing,), cheers=(Span(105, 108),))
    store(video, with_warm_up(replace(match, segments=segments, observations=seen), 2))
    give_picture(video, 64, 128)
    return video


def seek(page, seconds):
    page.locator("#player").evaluate("(video, time) => { video.pause(); video.currentTime = time }", seconds)


def test_stretches_are_left_out_and_restored_and_the_tracks_follow_the_picture(visit):
    ana = Visitor("ana")
    page = visit(ana, stock_portrait(ana).get_absolute_url())
    tab = open_tab(page.context, page.url)
    page.bring_to_front()

    def ranked(*rows):
        eventually(page, lambda: sorted(order(page)) == sorted(order(tab)) == list(rows))

    # The curve lies flat over the break, which ends at 1:00 of 3:30.
    assert f" {1000 * 60 / 210:.1f} 100C" in page.locator(".timeline .line").get_attribute("d")

    # A break is restored, and that undone, in one click each.
    ranked(2, 3, 4, 5)
    page.get_by_role("button", name="Restore 0:00 to 1:00").click()
    ranked(0, 1, 2, 3, 4, 5)
    page.locator(".toast").get_by_role("button", name="Undo").click()
    ranked(2, 3, 4, 5)

    # A rally goes from its card, or by a key.
    page.locator("#rally-5").get_by_label("Leave out").click()
    ranked(2, 3, 4)
    page.locator("#rally-4 [data-play]").click()
    page.keyboard.press("e")
    ranked(2, 3)
    expect(page.locator("#now-standing")).to_have_text("Not ranked · Left out by hand")
    for rows in ((2, 3, 4), (2, 3, 4, 5)):
        page.keyboard.press("z")
        ranked(*rows)

    # A drag selects and plays nothing. The rally before a stretch stops where that begins.
    seek(page, 0)
    box = page.locator("#timeline").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 140 / 210, box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 100 / 210, box["y"] + 20, steps=4)
    page.mouse.up()
    assert player(page)["time"] == 0
    page.get_by_label("From", exact=True).fill("soon")
    expect(page.locator("#selector-note")).to_contain_text("Write times like")
    page.get_by_label("From", exact=True).fill("1:46")
    page.keyboard.press("Enter")
    ranked(2, 3, 5)
    page.locator("#rally-3 [data-play]").click()
    page.locator("#player").evaluate("video => { video.currentTime = 105 }")
    eventually(page, lambda: player(page)["paused"])
    assert 105.9 < player(page)["time"] < 107.5

    page.locator("#rally-2 [data-play]").click()
    page.get_by_role("button", name="Replay", exact=True).click()
    eventually(page, lambda: player(page)["paused"])
    assert 80.9 < player(page)["time"] < 82.5

    # The panel costs nothing until it is opened, and its boxes lie on the picture, not on the black bars.
    assert not page.evaluate("performance.getEntries().some(({ name }) => name.includes('/seen/'))")
    page.keyboard.press("v")
    expect(page.locator("#seen-note")).to_contain_text("1 cheer")
    for seconds, width in ((95.25, 1400), (105, 390)):
        page.set_viewport_size({"width": width, "height": 800})
        seek(page, seconds)
        expected = pytest.approx([(seconds - 90) / 20, 0.15], abs=0.02)
        eventually(page, lambda expected=expected: page.locator("#tracks").evaluate(BOX) == expected)
    assert page.locator("html").evaluate("root => root.scrollWidth") <= 390
    page.keyboard.press("v")
    expect(page.locator("#tracks")).to_be_hidden()

    page.keyboard.press("]")
    ranked(2, 3)
    page.keyboard.press("[")
    expect(tab.get_by_role("heading", name="Everything is left out")).to_be_visible()
    tab.get_by_role("button", name="Restore the whole video").click()
    ranked(0, 1, 2, 3, 4, 5)
