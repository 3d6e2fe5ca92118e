"""The heat map, over the playing video and in the strip."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import eventually, player
from tests.scenes import give_scenes
from tests.stocked import give_picture
from tests.web.conftest import Visitor

HOTTEST = """canvas => {
  const {data, width, height} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  let [sum, x, y] = [0, 0, 0];
  for (let at = 0; at < width * height; at += 7) {
    const alpha = data[4 * at + 3];
    [sum, x, y] = [sum + alpha, x + alpha * (at % width), y + alpha * Math.floor(at / width)];
  }
  const box = Math.min(width, (height * 16) / 9);
  const region = (at, whole, part) => Math.floor((6 * (at / sum - whole / 2)) / part + 3);
  return sum && [region(y, height, (box * 9) / 16), region(x, width, box)];
}"""


@pytest.mark.parametrize("width", [1300, 390])
def test_one_key_lays_the_map_over_the_video_in_step_with_it(site, visit, width):
    owner = Visitor("owner")
    video = owner.stock(rallies=12)
    give_picture(video)
    page = visit(owner, video.get_absolute_url() + "#t=65", viewport={"width": width, "height": 850})
    page.keyboard.press("h")
    expect(page.locator("#heat-note")).to_have_text("No scene model ranks this video yet.")

    give_scenes(video)
    frames, overlay = page.locator("#heat-strip button"), page.locator("#heat-map")
    expect(page.locator("#heat-strip .drawn")).to_have_count(10)
    expect(frames.locator("span")).to_have_text([f"{weight / 10:.2f}" for weight in range(1, 11)])
    assert (
        frames.nth(8).locator("canvas").evaluate("c => c.getContext('2d').getImageData(0, 0, 1, 1).data[0]")
        > 60
    )
    frames.nth(7).click()
    eventually(page, lambda: overlay.evaluate(HOTTEST) == [2, 1])

    page.locator("#player").evaluate("video => { video.currentTime = 334.3; video.play(); }")
    eventually(page, lambda: overlay.evaluate(HOTTEST) == [5, 0])
    assert not player(page)["paused"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.keyboard.press("h")
    expect(overlay).to_be_hidden()
