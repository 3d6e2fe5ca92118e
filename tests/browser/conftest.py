import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch
from tests.browser.steps import open_tab, sign_in
from tests.served import served
from tests.server import Server

expect.set_options(timeout=20_000)


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as server:
        yield server
    assert "Traceback" not in server.log


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright, pytest.MonkeyPatch.context() as patch:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright runs an event loop in this thread
        chromium = launch(playwright)
        yield chromium
        chromium.close()


@pytest.fixture
def new_browser(chromium):
    """Each call gives a browser with cookies of its own. A script error or a policy violation fails."""
    faults = []

    def watch(message):
        if message.type == "error" and "Content Security Policy" in message.text:
            faults.append(message.text)

    def new_browser(**options):
        context = chromium.new_context(**{"viewport": {"width": 1400, "height": 900}, **options})
        context.on("console", watch)
        context.on("weberror", lambda event: faults.append(event.error))
        return context

    yield new_browser
    for context in chromium.contexts:
        context.close()
    assert faults == []


@pytest.fixture
def site(transactional_db, settings):
    """The address of a server on the test's own database, which a `Visitor` can stock and use too."""
    with served() as address:
        # The server has its middleware by now. A Visitor cannot run this one beside Playwright's loop.
        settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if not name.startswith("servestatic")]
        yield address


@pytest.fixture
def visit(site, new_browser):
    """Opens a page of `site` in a new browser, signed in as a `Visitor`."""

    def visit(visitor, path, **options):
        return open_tab(sign_in(new_browser(**options), site, visitor), site + path)

    return visit
