"""Re-ranking under the pointer, the taste test and "For you", on videos whose analyses are made up."""

from playwright.sync_api import expect

from tests.browser.steps import connected, eventually, order, player
from tests.stocked import give_picture
from tests.web.conftest import Visitor


def test_a_newcomer_takes_the_test_marks_across_the_library_and_re_ranks_a_match(visit):
    ana, ben = Visitor("ana"), Visitor("ben")
    own, shared = ana.stock(rallies=30), ben.stock(title="<b>Lent", rallies=30, seed=1, audience="members")
    for video in (own, shared):
        give_picture(video)
    page = visit(ana, "/")
    cards, foot = page.locator(".card"), page.locator("#round")

    # The test plays each rally in turn, and one key answers it.
    page.get_by_role("link", name="Take the one-minute taste test").click()
    connected(page)
    asked = order(page)
    page.get_by_role("button", name="Start the test").click()
    for key, answer in zip(asked, "sxsx", strict=True):
        expect(page.locator(".card.current")).to_have_attribute("data-row", key)
        page.keyboard.press(answer)
    expect(foot).to_contain_text("4 of 4 answered")
    page.get_by_role("button", name="See my picks").click()
    expect(page.get_by_role("heading", name="Best unwatched")).to_be_visible()
    connected(page)
    assert not set(asked) & set(order(page))

    # A card plays its own video, stays where it is once marked, and is gone with the access to it.
    lent = page.locator("#" + cards.filter(has_text="<b>Lent").first.get_attribute("id"))
    rally = next(each for each in ana.standing("/")["cards"] if each["key"] == lent.get_attribute("data-row"))
    lent.locator("[data-play]").click()
    eventually(page, lambda: rally["playback"][0] < player(page)["time"] < rally["playback"][1])
    expect(lent.locator(".why")).to_have_text(rally["why"])
    spot = lent.bounding_box()
    page.mouse.move(0, 0)
    page.keyboard.press("x")
    expect(foot).to_contain_text("1 not for you")
    page.keyboard.press("n")
    expect(page.locator(".moved:not(:empty)").first).to_be_attached()
    assert lent.bounding_box() == spot

    # What plays keeps its card when better rallies arrive, and its mark when the round ends.
    page.locator("#player").evaluate("video => video.defaultPlaybackRate = video.playbackRate = 0.1")
    key = order(page)[-1]
    playing, heart = page.locator(f"#rally-{key}"), page.locator("#now").get_by_label("Satisfying")
    playing.locator("[data-play]").click()
    page.mouse.move(0, 0)
    ana.stock(title="Newer", rallies=60, seed=3)
    expect(cards.filter(has_text="Newer").first).to_be_attached()
    assert key not in ana.standing("/")["listed"]
    assert (key in order(page), player(page)["paused"]) == (True, False)
    page.keyboard.press("s")
    page.locator("#submit-round").click()
    expect(foot).to_contain_text("Round 2")
    expect(heart).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("x")
    expect(foot).to_contain_text("1 not for you")

    # Once it has stopped, it leaves the screen with the end of the round.
    page.locator("#player").evaluate("video => video.pause()")
    page.locator("#submit-round").click()
    expect(playing).not_to_be_attached()
    expect(page.locator("#now")).to_be_hidden()
    expect(page.locator(".card.current")).to_have_attribute("data-row", order(page)[0])

    cards.filter(has_text="<b>Lent").first.locator("[data-play]").click()
    ben.post(f"/collections/{shared.collection_id}/", {"name": "Mine", "audience": "private"})
    traces = ("Lent", str(shared.id), str(shared.analysis.id))
    eventually(page, lambda: not any(trace in page.content() for trace in traces))

    # On a match, a disliked card waits under the pointer while the others move, and U brings it back.
    page.locator("a.tile", has_text="Final").click()
    page.wait_for_url("**/videos/*/")
    connected(page)
    before = order(page)
    second = page.locator(f"#rally-{before[1]}")
    spot = second.bounding_box()
    second.get_by_label("Not for me").click()
    expect(second.locator(".moved")).to_contain_text("↓")
    expect(page.locator(".moved.up").first).to_be_attached()
    assert (order(page)[1], second.bounding_box()) == (before[1], spot)
    page.mouse.move(0, 0)
    ranked = ana.standing(own)["listed"]
    assert ranked[1] != before[1]
    eventually(page, lambda: order(page) == ranked)
    page.keyboard.press("u")
    in_document = "cards => cards.map(card => Number(card.dataset.row))"
    eventually(page, lambda: order(page) == cards.evaluate_all(in_document) == before)
    expect(second.get_by_label("Not for me")).to_have_attribute("aria-pressed", "false")
