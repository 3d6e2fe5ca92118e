from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.web.conftest import Visitor


def test_find_select_edit_bin_and_undo(visit):
    owner = Visitor("owner")
    final = owner.stock(title="Final", rallies=2, players=["Novak Đoković"])
    semi = owner.stock(title="Semi", rallies=2, players=["Novak Đoković", "Radek Štěpánek"])
    owner.stock(title="Club night", rallies=2)
    page = visit(owner, "/library/")
    tiles, bar = page.locator(".tile > strong"), page.get_by_role("region", name="Selection")
    search, reel = page.get_by_role("searchbox"), bar.get_by_role("link", name="Make a reel")

    search.press_sequentially("djokovic")
    page.wait_for_url("**/library/?q=djokovic")
    expect(tiles).to_have_text(["Semi", "Final"])
    expect(search).to_be_focused()
    page.get_by_label("Select Final").check()
    assert reel.get_attribute("href").endswith(f"/reels/new/?video={final.id}")

    owner.send("/library/change/", videos=semi.id, add_tags="grass")
    expect(page.get_by_label("Tag", exact=True)).to_contain_text("grass")
    expect(page.get_by_label("Select Final")).to_be_checked()
    expect(search).to_have_value("djokovic")
    page.get_by_label("Select all").check()
    assert reel.get_attribute("href").endswith("/reels/new/?q=djokovic")

    bar.get_by_role("button", name="Edit").click()
    expect(page.get_by_label("Add players")).to_be_focused()
    page.get_by_label("Add tags").fill("classic, gr")
    expect(page.locator("#known-tag option")).to_have_attribute("value", "classic, grass")
    assert_accessible(page)
    page.get_by_label("Add tags").fill("classic")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Tag", exact=True)).to_contain_text("classic")

    page.get_by_role("link", name="Clear the filters").click()
    expect(tiles).to_have_count(3)
    expect(search).to_have_value("")
    expect(bar).to_contain_text("2 videos selected")
    page.get_by_label("Tag", exact=True).select_option("grass")
    expect(bar).to_contain_text("1 video selected")
    bar.get_by_role("button", name="Move to the bin").click()
    expect(tiles).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(tiles).to_have_text(["Semi"])

    tiles.click()
    page.get_by_role("link", name="Video settings").click()
    page.wait_for_url("**/edit/")
    page.get_by_role("button", name="Move to the bin").click()
    page.get_by_role("link", name="the bin", exact=True).click()
    page.wait_for_url("**/bin/")
    page.get_by_role("button", name="Delete for good: Semi").click()
    assert_accessible(page)
    page.get_by_role("dialog").get_by_role("button", name="Delete for good").click()
    expect(page.get_by_text("The bin is empty")).to_be_visible()
