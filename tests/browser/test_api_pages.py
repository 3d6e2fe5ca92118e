import requests
from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.browser.steps import sign_in
from tests.web.conftest import Visitor


def test_a_token_is_made_used_and_revoked_and_the_reference_reads_well(site, new_browser):
    page = sign_in(new_browser(viewport={"width": 390, "height": 800}), site, Visitor("ann")).new_page()
    page.goto(f"{site}/tokens/")
    page.get_by_label("Name").fill("Laptop")
    page.keyboard.press("Enter")
    headers = {"Authorization": f"Bearer {page.get_by_label('Your new token').input_value()}"}
    assert requests.get(f"{site}/api/v1/me", headers=headers).json()["token"]["name"] == "Laptop"
    assert_accessible(page)
    page.get_by_role("button", name="Revoke Laptop").click()
    expect(page.get_by_text("Revoked “Laptop”.")).to_be_visible()
    assert requests.get(f"{site}/api/v1/me", headers=headers).status_code == 401

    page.get_by_role("link", name="REST API").click()
    page.locator("#add_mark summary").press("Enter")
    page.locator("#add_mark").get_by_role("link", name="NewMark").click()
    expect(page.locator("#NewMark + dl")).to_contain_text("Null takes the mark back.")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
