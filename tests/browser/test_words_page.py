from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.web.conftest import Visitor, do_jobs
from tests.words_model import coloured, use_stand_in


def test_an_admin_turns_the_search_on_and_a_phrase_finds_its_moment(visit, monkeypatch):
    use_stand_in(monkeypatch)
    admin = Visitor("admin", "admin")
    coloured(admin, red=(48, 51))
    page = visit(admin, "/search/settings/")
    page.get_by_role("button", name="Turn on").click()
    expect(page.get_by_role("heading", name="It is on")).to_be_visible()
    assert_accessible(page)
    do_jobs()
    expect(page.get_by_text("1 of 1 video is described")).to_be_visible()

    page = visit(admin, "/rallies/")
    page.get_by_role("searchbox", name="Search by words").fill("red")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Searching.")).to_be_visible()
    do_jobs()
    expect(page.get_by_text("These look most like your words")).to_be_visible()
    picture = page.locator("img[src*='/moments/']")
    expect(picture).to_have_count(1)
    page.wait_for_function("picture => picture.naturalWidth > 0", arg=picture.element_handle())
