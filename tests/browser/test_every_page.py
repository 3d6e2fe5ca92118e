"""Every page in the table of routes, with content in it."""

from itertools import cycle

from tests.browser.axe import assert_accessible
from tests.browser.steps import connected, sign_in
from tests.web.access.walking import requests
from tests.web.access.world import World

LOOKS = [("dark", 1300), ("light", 390), ("light", 1300), ("dark", 390)]
_PHONE = {"width": 390, "height": 800}


def pages(world):
    """Each once, for the party that is shown the most."""
    found = {}
    for request in requests(world.ids):
        if request.rule.is_page:
            party = next(each for each in ("stranger", "admin", "owner") if each in request.rule.who)
            if party == "admin" and "owner" in request.rule.who:
                party = "owner"
            # Django draws the same three pages for every kind of record.
            kind = request.name.rpartition("_")[2] if request.name.startswith("admin:") else request.name
            found.setdefault((kind, request.rule.ok), (party, request))
    return [*found.values(), ("blind", found["match", None][1])]


def check(page, site, request, scheme, width):
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.set_viewport_size(_PHONE | {"width": width})
    assert page.goto(site + request.url).status == (request.rule.ok or 200)
    if request.is_live:
        connected(page)
    assert_accessible(page)
    assert page.locator("[hx]").count() == 0, request
    page.set_viewport_size(_PHONE)
    # A chart takes its new width a frame or two later.
    page.wait_for_function("() => document.documentElement.scrollWidth <= 390")


def test_every_page_is_accessible_fits_a_phone_and_keeps_text_as_text(site, new_browser, tmp_path, settings):
    settings.PUBLIC_URL = site
    world = World(tmp_path)
    tabs = {
        party: sign_in(new_browser(), site, world.parties[party]).new_page()
        for party in ("owner", "admin", "blind")
    }
    tabs["stranger"] = new_browser().new_page()
    for (party, request), look in zip(pages(world), cycle(LOOKS)):
        check(tabs[party], site, request, *look)
