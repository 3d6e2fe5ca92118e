"""A rater at the desk, in Chromium."""

from playwright.sync_api import expect

from ranking.labels import standing
from ranking.models import Label
from tests.browser.steps import connected, eventually, open_tab
from tests.stocked import give_picture
from tests.web.conftest import Visitor


def at(page, row):
    """That rally is the current one, and its own stretch of the video is on screen."""
    expect(page.locator("#desk")).to_have_attribute("data-row", str(row))
    assert 3 <= page.locator("video.front.ready").evaluate("video => video.currentTime") - 30 * row < 19


def test_a_rater_labels_a_video_through_skips_undos_a_reload_and_an_outage(visit, site):
    admin, rater = Visitor("admin", "admin"), Visitor("rater", "rater")
    video = admin.stock(audience="members", rallies=5)
    admin.stock(audience="members", title="Second final")
    give_picture(video)
    page = visit(rater, "/")
    home, match = (open_tab(page.context, site + path) for path in ("/", video.get_absolute_url()))
    page.bring_to_front()
    page.get_by_role("link", name="Score now").click()
    connected(page)
    rows = [rally["row"] for rally in rater._json(f"/videos/{video.id}/score/", "queue")["rallies"]]

    for key, row in zip("7nx2", rows, strict=False):
        at(page, row)
        page.keyboard.press(key)
    page.keyboard.press("f")
    expect(match.locator("main")).to_contain_text("You have scored 3 of 5")
    eventually(page, lambda: Label.objects.count() == 4)
    page.reload()
    at(page, rows[4])
    assert page.locator("video.front").evaluate("video => video.playbackRate") == 1.5
    page.keyboard.press("u")
    at(page, rows[3])
    expect(page.locator("#count")).to_have_text("2 of 5 scored, 1 skipped")

    other_device = visit(rater, f"/videos/{video.id}/score/")
    at(other_device, rows[3])
    page.context.set_offline(True)
    for key in "19u0":
        page.keyboard.press(key)
    expect(page.locator("#desk")).to_have_attribute("data-row", str(rows[1]))
    page.context.set_offline(False)
    at(other_device, rows[1])
    assert home.locator(".card").count() == match.locator(".card").count() == 0

    other_device.get_by_role("button", name="0.5").click()
    expect(page.locator("#all-done")).to_contain_text("Next: Second final")
    expect(page.locator("#next-video")).to_be_visible()
    for tab in (home, match):
        expect(tab.locator(".card").first).to_be_attached()
    said = {int(each.start_s // 30): each.score for each in standing(Label.objects.all())[video.id]}
    assert [said[row] for row in rows] == [0.7, 0.5, None, 0.1, 1.0]

    # Taking the last one back hides the ranking again, in the tabs that show it.
    page.keyboard.press("u")
    expect(match.locator("#match")).to_have_count(0)  # it has loaded afresh, without the player
    connected(match)
    expect(match.get_by_role("link", name="Continue scoring")).to_be_visible()
    expect(home.locator(".card")).to_have_count(0)
    match.get_by_role("button", name="Finish and show the ranking").click()
    match.get_by_role("dialog").get_by_role("button", name="Finish").click()
    expect(match.locator(".card")).to_have_count(5)


def test_a_disputed_rally_plays_on_the_agreement_page(visit):
    admin, raters = Visitor("admin", "admin"), [Visitor(name, "rater") for name in ("ana", "ben")]
    video = admin.stock(audience="members", rallies=3)
    give_picture(video)
    page = visit(admin, "/training/agreement/")
    for rater, score in zip(raters, (0.1, 0.9), strict=True):
        rater.enter(video, "labels", 2, score=score)
    raters[0].enter(video, "labels", 0, kind="no_rally")
    page.get_by_role("button", name="Leave out", exact=True).click()
    expect(page.locator("#doubted")).to_have_count(0)
    page.get_by_role("link", name="Play Final at 1:05").click()
    eventually(page, lambda: 63 < page.locator("dialog video").evaluate("video => video.currentTime") < 78)
