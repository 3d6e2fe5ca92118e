import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch
from tests.server import Server

expect.set_options(timeout=20_000)


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as server:
        yield server
    assert "Traceback" not in server.log


@pytest.fixture
def new_browser():
    """Each call gives a browser with cookies of its own. A script error or a policy violation fails."""
    faults = []

    def watch(message):
        if message.type == "error" and "Content Security Policy" in message.text:
            faults.append(message.text)

    with sync_playwright() as playwright:
        chromium = launch(playwright)

        def new_browser(**options):
            context = chromium.new_context(**{"viewport": {"width": 1400, "height": 900}, **options})
            context.on("console", watch)
            context.on("weberror", lambda event: faults.append(event.error))
            return context

        yield new_browser
        chromium.close()
    assert faults == []
