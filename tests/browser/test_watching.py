import json

from playwright.sync_api import expect

from tests.browser.steps import ANALYSIS_MS, add_video, eventually, join, mark, order, player

DROP = """async (body, names) => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of names) dataTransfer.items.add(new File([text], name));
  body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_each_dropped_file_that_is_no_video_is_named_with_its_cause(server, new_browser):
    page = join(new_browser(), server.setup_link, "ana")
    page.locator("body").evaluate(DROP, [["blank.mp4", ""], ["<b>notes.mp4", "Bring the balls."]])
    expect(page.locator(".task.failed", has_text="blank.mp4")).to_contain_text("empty")
    expect(page.locator(".task.failed", has_text="<b>notes")).to_contain_text(
        "not a video", timeout=ANALYSIS_MS
    )


def test_on_a_phone_a_rally_plays_to_its_end(server, new_browser, short_sample):
    phone = new_browser(viewport={"width": 360, "height": 740}, is_mobile=True, has_touch=True)
    page = join(phone, server.setup_link, "ana")
    add_video(page, short_sample.path)
    segments, last = json.loads(page.locator("#segments").text_content()), order(page)[-1]

    page.locator("#player").evaluate("video => { video.playbackRate = 3 }")
    page.locator(f"#rally-{last} [data-play]").tap()
    eventually(page, lambda: player(page)["paused"] and player(page)["time"] > segments[last]["span"][0])
    assert abs(player(page)["time"] - segments[last]["playback"][1]) < 1
    expect(page.locator("#player")).to_be_in_viewport()


def test_marks_made_without_a_socket_or_a_server_are_not_lost(server, new_browser, short_sample):
    browser = new_browser()
    page = join(browser, server.setup_link, "ana")
    add_video(page, short_sample.path)
    browser.route_web_socket("**/*", lambda socket: socket.close())  # as a proxy might
    page.reload()

    first, second = order(page)[:2]
    mark(page, first).click()
    expect(page.locator("#round")).to_contain_text("1 satisfying")

    server.interrupt()
    mark(page, second).click()
    expect(page.locator("#offline")).to_be_visible()
    server.start()
    expect(page.locator("#round")).to_contain_text("2 satisfying")
    expect(page.locator("#offline")).to_be_hidden()
