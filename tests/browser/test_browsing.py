"""A coach annotates a match by keys, loses the connection meanwhile, and then finds the rallies again."""

import re

from playwright.sync_api import expect

from library.models.notes import Note
from tests.browser.axe import assert_accessible
from tests.browser.steps import connected, eventually
from tests.noted import remark
from tests.stocked import give_picture
from tests.web.conftest import Visitor


def test_annotating_a_match_and_finding_its_rallies(visit, site):
    coach = Visitor("coach", "admin")
    video = coach.stock(rallies=5, players=["Ann", "Bob"], audience="members")
    give_picture(video)
    starts_s = [segment["span"][0] for segment in video.analysis.segments]
    page = visit(coach, f"/rallies/?video={video.id}&sort=time", permissions=["clipboard-read"])
    cards, won = page.locator(".card"), page.locator("[data-winner][aria-pressed=true]")

    def choose(row):
        """Cued and not played, so that the rally stays current however slow the machine is."""
        key = f"{video.analysis.id}-{row}"
        page.evaluate("key => import('/static/js/player.js').then(({player}) => player.cue(key))", key)
        expect(page.locator(f"#rally-{key}.current")).to_be_attached()

    expect(cards).to_have_count(5)
    # The keys reach the search box before the player, as the eye does.
    expect(page.locator("main :is(a, button, input)").first).to_have_attribute("type", "search")
    choose(0)
    expect(page.locator("[data-winner='1']")).to_contain_text("Ann")
    page.context.set_offline(True)
    expect(page.locator("body[data-live]")).not_to_be_attached()
    for key, name in (("2", "Bob"), ("1", "Ann")):
        page.keyboard.press(key)
        expect(won).to_contain_text(name)
    page.keyboard.press("t")
    expect(page.locator("[name=tags]")).to_be_focused()
    page.keyboard.type("lob, 2nd serve")
    page.locator("#remark-form textarea").fill("<i>Deep</i> return")
    choose(1)  # the form stays with the rally that it was opened on
    page.locator("#remark-form").get_by_role("button", name="Save").click()
    choose(0)
    expect(page.locator("#notes-remarks")).to_contain_text("lob2nd serve<i>Deep</i> returnOnly you")
    assert not Note.objects.exists()
    page.context.set_offline(False)
    expect(cards.filter(has_text="Ann won · lob, 2nd serve")).to_have_count(1)

    choose(3)
    page.get_by_role("button", name="Name the players").click()
    page.get_by_label("Player on side 2").fill("ann")
    page.get_by_role("button", name="From here on").click()
    expect(page.locator("#players-form")).to_be_visible()  # refused, since Ann is on both sides
    expect(page.get_by_label("Player on side 2")).to_have_value("ann")
    page.get_by_label("Player on side 2").fill("Cy")
    page.get_by_role("button", name="From here on").click()
    choose(4)
    page.keyboard.press("2")
    expect(won).to_contain_text("Cy")
    page.keyboard.press("c")
    eventually(page, lambda: str(video.id) in page.evaluate("navigator.clipboard.readText()"))
    link = page.evaluate("navigator.clipboard.readText()")
    assert link.startswith(f"{site}{video.get_absolute_url()}#t=")
    assert abs(float(link.partition("#t=")[2]) - starts_s[4]) < 0.011
    eventually(page, lambda: Note.objects.count() == 5)

    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Not lost by").fill("Ann")
    page.evaluate("document.querySelector('#toasts').replaceChildren()")
    assert_accessible(page)
    page.get_by_role("button", name="Show rallies").click()
    expect(page.locator("#found")).to_have_text("4 rallies")
    connected(page)
    page.locator("#sort").select_option("-hd")
    expect(page).to_have_url(re.compile(r"not_lost_by=Ann.*sort=-hd"))
    expect(cards.filter(has_text="Length: ")).to_have_count(4)

    remark(Visitor("parent"), video, 4, text="That was out!", shared="true")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(link)
    expect(won).to_contain_text("Cy")
    assert page.evaluate("scrollY") == 0  # though the rally's panel has opened above the list
    page.get_by_role("button", name="Hide").click()
    expect(page.locator("#notes-remarks")).to_be_empty()
    page.keyboard.press("b")
    expect(won).to_be_hidden()
    expect(page.locator("#notes").get_by_text("Ann v Cy")).to_be_visible()
    page.keyboard.press("0")
    expect(won).to_have_count(0)
    nav = page.get_by_role("navigation", name="Main")
    assert nav.evaluate("nav => nav.scrollWidth <= nav.clientWidth")
    eventually(page, lambda: Note.objects.count() == 8)
