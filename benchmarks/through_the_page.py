"""One video's way through the web app, timed in Chromium: upload, analysis, and a click on a rally."""

import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.report import Row
from benchmarks.watching import clicks_to_picture_ms
from tests.browser import steps
from tests.browser.chromium import launch
from tests.server import Server

_PATIENCE_MS = 3_600_000


def page_rows(video: Path, command_s: float) -> list[Row]:
    """`command_s` is what `reelrank rank` took for the same video."""
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server, sync_playwright() as driver:
        page = steps.join(launch(driver).new_context(), server.setup_link, "viewer")
        began_s = time.perf_counter()
        page.locator("#files").set_input_files(video)
        page.locator("[data-region=activity] .task").wait_for(timeout=_PATIENCE_MS)
        uploaded_s = time.perf_counter()
        page.locator("a.tile").wait_for(timeout=_PATIENCE_MS)
        analysis_s = time.perf_counter() - uploaded_s

        page.locator("a.tile").click()
        page.locator("body[data-live] #player").wait_for()
        clicks_ms = clicks_to_picture_ms(page, 0)
    return [
        Row("Upload in the browser", f"{video.stat().st_size / 1e6:.0f} MB in {uploaded_s - began_s:.1f} s"),
        Row(
            "From there to the ranking", f"{analysis_s:.1f} s, {analysis_s / command_s:.2f} of the command's"
        ),
        Row("Click to a moving picture", f"median {statistics.median(clicks_ms):.0f} ms"),
    ]
