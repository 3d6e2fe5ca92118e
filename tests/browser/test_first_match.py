"""A newcomer's whole path, against a real server and worker."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import ANALYSIS_MS, connected, eventually, join, mark, open_tab, order, player
from tests.server import all_ended, wait_until


def test_from_the_first_link_to_a_trained_personal_ranking(server, new_browser, short_sample):
    # 1. The printed link creates the first admin, once.
    ana = new_browser()
    page = join(ana, server.setup_link, "ana")
    assert new_browser().request.get(server.setup_link).status == 410

    # 2 and 3. One button makes a match, and its progress is live.
    page.get_by_role("button", name="Generate a sample match").click()
    expect(page.locator(".task")).to_contain_text(re.compile(r"\w+ · \d+% · about \d+ (s|min) left"))
    expect(page.locator("a.tile")).to_contain_text("Synthetic", timeout=ANALYSIS_MS)

    # 4. The match has a curve and a ranked list with thumbnails, and a click plays a rally.
    page.locator("a.tile").click()
    expect(page.locator(".card")).to_have_count(20)
    connected(page)
    match_url, before = page.url, order(page)
    segments = json.loads(page.locator("#segments").text_content())
    kept = [row for row, segment in enumerate(segments) if "left_out" not in segment]
    scores = [float(text) for text in page.locator(".card .score").all_text_contents()]
    assert scores == sorted(scores, reverse=True)
    assert page.locator(".timeline .line").get_attribute("d").count("C") > len(kept)
    eventually(page, lambda: page.locator(".card img").first.evaluate("image => image.naturalWidth"))

    ben, second_tab = second_user(server, page, new_browser), open_tab(ana, match_url)
    pushed_to_ben = []
    bens_tab = ben.new_page()
    bens_tab.on("websocket", lambda socket: socket.on("framereceived", lambda f: pushed_to_ben.append(f)))
    bens_tab.goto(match_url)
    connected(bens_tab)

    # 5. A round moves the list in both of Ana's tabs, and no one else's, while the video plays on.
    page.get_by_label("Session settings").click()
    page.get_by_label("After each round").check()
    page.get_by_role("button", name="Save").click()
    expect(second_tab.locator("#session-bar")).to_contain_text("re-ranks each round")
    for row in before[-4:]:
        mark(page, row).click()
    page.locator(f"#rally-{before[0]}").get_by_label("Not for me").click()
    expect(mark(second_tab, before[-1])).to_have_attribute("aria-pressed", "true")

    longest = max(before, key=lambda row: segments[row]["playback"][1] - segments[row]["playback"][0])
    start_s, end_s = segments[longest]["playback"]
    page.locator(f"#rally-{longest} [data-play]").click()
    eventually(page, lambda: start_s + 0.2 < player(page)["time"] < end_s)
    page.locator("#player").evaluate("video => { video.playbackRate = 0.2 }")
    spot = page.locator(f"#rally-{longest}").evaluate("card => card.style.translate")
    page.get_by_role("button", name="Submit round").click()
    for tab in (page, second_tab):
        expect(tab.locator("#round")).to_contain_text("Round 2")

    def around_the_playing(tab):
        return [row for row in order(tab) if row != longest][:19]

    eventually(page, lambda: around_the_playing(page) == around_the_playing(second_tab))
    assert order(second_tab) != before
    assert page.locator(f"#rally-{longest}").evaluate("card => card.style.translate") == spot
    expect(page.locator(".moved.up").first).to_be_attached()
    time_then = player(page)["time"]
    eventually(page, lambda: player(page)["time"] > time_then > start_s)
    assert page.locator("#player").evaluate("video => [video.playbackRate, video.paused]") == [0.2, False]

    # 6. The profile's Plotly chart shows the three weights, under either method.
    profile = open_tab(ana, f"{server.url}/profile/")
    expect(profile.locator("#weights .xtick")).to_have_text(["Visual", "Audio", "Temporal"])
    under_bayes = charted_weights(profile)
    profile.get_by_label("Subspace weights").check()
    profile.get_by_role("button", name="Save").click()
    eventually(profile, lambda: charted_weights(profile) != under_bayes)
    for weights in (under_bayes, charted_weights(profile)):
        assert sum(weights) == pytest.approx(1)
    assert under_bayes != pytest.approx([1 / 3] * 3, abs=0.005)
    drawings = [frame for frame in pushed_to_ben if json.loads(frame).get("regions")]
    assert (order(bens_tab), len(drawings)) == (before, 1)  # only the snapshot on connecting

    # 7. The admin scores against the prior and trains, and every open list changes.
    page.get_by_role("link", name="Score rallies").click()
    for number in range(len(kept)):
        expect(page.locator("#count")).to_have_text(f"{number} of {len(kept)} scored")
        row = int(page.locator("#desk[data-row]").get_attribute("data-row"))
        page.keyboard.press(str(1 + before.index(row) * 8 // 19) if row in before else "0")
    page.get_by_role("link", name="Go on to training").click()
    expect(page.locator("#model")).to_contain_text(f"{len(kept)} scored")
    page.get_by_role("button", name="Train").click()
    for tab in (second_tab, bens_tab):
        expect(tab.locator("#model-name")).to_contain_text("Trained model", timeout=ANALYSIS_MS)
    eventually(bens_tab, lambda: not set(order(bens_tab)[:3]) & set(before[:3]))

    # The first real video brings the offer to remove the sample, and what it taught goes with it.
    page.goto(server.url)
    page.locator("#files").set_input_files(short_sample.path)
    page.get_by_role("button", name="Remove the sample").click(timeout=ANALYSIS_MS)
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.locator("a.tile")).to_have_count(1)
    expect(profile.locator("#profile-head")).to_contain_text(
        re.compile("Nothing learned yet.*untrained prior")
    )
    expect(bens_tab.get_by_role("heading", name="Nothing here")).to_be_visible()

    # Ctrl-C stops everything.
    processes = server.processes
    assert server.interrupt() == 0
    wait_until(lambda: all_ended(processes), 10)


def second_user(server, admins_page, new_browser):
    """Ben joins by invitation, sees nothing, and is then given the match."""
    desk = admins_page.context.new_page()
    desk.goto(f"{server.url}/people/")
    desk.get_by_role("button", name="Make a link").click()
    ben = new_browser()
    library = join(ben, desk.locator("#link").input_value(), "ben")
    expect(library.get_by_text("Add your first match")).to_be_visible()
    assert ben.request.get(admins_page.url).status == 404

    desk.goto(f"{server.url}/collections/")
    desk.get_by_role("link", name="Share or rename").click()
    desk.get_by_label("Named people").check()
    desk.get_by_label("ben").check()
    desk.get_by_role("button", name="Save").click()
    expect(library.locator("a.tile")).to_contain_text("Sample match")
    return ben


def charted_weights(page):
    return page.locator("#weights").evaluate("chart => chart.data.map(bar => bar.y[0])")
