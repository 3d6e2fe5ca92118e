from playwright.sync_api import expect

from feedback.models import Entry
from tests.browser.steps import connected, eventually, mark, open_tab, order
from tests.web.conftest import Visitor

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


def test_on_a_phone_a_viewer_steers_a_second_profile_and_marks_into_the_one_on_screen(site, visit):
    ana = Visitor("ana")
    video = ana.stock()
    ana.submit(video, liked=[1, 2], disliked=[3])
    page = visit(ana, "/profiles/", **PHONE)
    match = open_tab(page.context, site + video.get_absolute_url())
    as_fan = order(match)

    page.get_by_label("New profile").fill("Coach")
    page.get_by_role("button", name="Create").tap()
    page.wait_for_url("**/profile/")
    connected(page)
    expect(match.locator("#profile-switch")).to_contain_text("Coach")
    untaught = order(match)

    page.get_by_role("slider", name="Audio").fill("80")
    expect(page.locator(".sliders output")).to_have_text(["10%", "80%", "10%"])
    page.get_by_role("button", name="Use these weights").tap()
    expect(page.locator("#weights .bartext")).to_have_text(["10%", "80%", "10%"])
    eventually(match, lambda: order(match) != untaught)

    # A mark made offline stays the coach's, though another device switches meanwhile.
    match.context.set_offline(True)
    mark(match, order(match)[0]).tap()
    ana.send("/profiles/use/", profile=ana.user.profiles.first().pk)
    match.context.set_offline(False)
    eventually(match, lambda: Entry.objects.filter(kind="mark", profile__name="Coach").exists())
    expect(match.locator("#profile-switch")).to_contain_text("My taste")
    match.locator("#profile-switch").tap()
    expect(match.locator("#profile-choices")).to_be_visible()
    eventually(match, lambda: order(match) == as_fan)
    for chart in ("path", "ra", "likings"):
        expect(page.locator(f"#{chart} .point").first).to_be_attached()
    assert page.locator("html").evaluate("root => root.scrollWidth") <= 360

    match.get_by_role("button", name="Coach").tap()
    expect(page.locator("#by-hand")).to_be_visible()
