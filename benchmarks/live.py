"""How soon the web app answers, in Chromium against a real server, in a small and a large library.

The analyses are made up, so it needs no data. Each time stands beside a bare request in the same run.
"""

import os
import tempfile
import time
import uuid
from pathlib import Path

import cv2
import numpy as np
import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.report import Row, finish, options
from hlsite.commands.startup import open_library
from tests.browser import steps
from tests.browser.chromium import launch
from tests.server import Server

RALLIES, ROUNDS, TARGET_MS = 200, 40, 100

_CLICK_TO_LIST = """(button) => new Promise((done) => {
  const text = (selector) => document.querySelector(selector).textContent;
  const state = () => text("#round strong").split("·")[0] + text(".facts");
  const [before, began] = [state(), performance.now()];
  document.addEventListener("redrawn", function check() {
    if (state() === before) return;
    document.removeEventListener("redrawn", check);
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)));
  });
  document.querySelector(button).click();
})"""

_FETCH = """async (path) => {
  const began = performance.now();
  await (await fetch(path)).text();
  return performance.now() - began;
}"""


def stock_library(matches: int, marked: int, seed: int) -> str:
    """Add matches, with a round of 20 marks on some of them. Returns the last one's address."""
    from django.db import transaction

    from accounts.models import User
    from feedback.models import Entry
    from tests.stocked import stock

    user, rng = User.objects.get(), np.random.default_rng(seed)
    for index in range(matches):
        with transaction.atomic():
            video = stock(user, rallies=RALLIES, seed=int(rng.integers(2**31)))
            if index >= marked:
                continue
            spans_s = video.analysis.spans_s[rng.choice(RALLIES, 20, replace=False)].tolist()
            entries = [
                Entry(kind="mark", start_s=start_s, end_s=end_s, value={"satisfying": rng.random() < 0.5})
                for start_s, end_s in spans_s
            ]
            entries.append(Entry(kind="round", value={"passing": spans_s, "next_best": []}))
            for entry in entries:
                entry.user, entry.video, entry.client_id = user, video, uuid.uuid4()
            Entry.objects.bulk_create(entries)
    thumbnail = cv2.imencode(
        ".jpg", cv2.resize(rng.integers(256, size=(36, 64, 3), dtype=np.uint8), (640, 360))
    )
    for row in range(RALLIES):
        (video.analysis.folder / f"{row}.jpg").write_bytes(thumbnail[1].tobytes())
    return str(video.get_absolute_url())


def measure(page: Page, server: Server, path: str, library: str) -> list[Row]:
    page.goto(server.url + path)
    steps.connected(page)
    clicks = []
    for turn in range(ROUNDS):
        page.locator(".card .mark.yes").nth(turn % 20).click()
        page.wait_for_timeout(500)  # for the cards to come to rest
        clicks.append(page.evaluate(_CLICK_TO_LIST, "#submit-round"))
    edits = []
    for button in [".card [data-exclude]", "#undo"] * (ROUNDS // 2):
        page.wait_for_timeout(500)
        edits.append(page.evaluate(_CLICK_TO_LIST, button))

    def fetches(path: str) -> list[float]:
        return [page.evaluate(_FETCH, path) for _ in range(ROUNDS)]

    bare_ms = np.percentile(fetches("/healthz"), 95)
    pages = {"library": "/", "match": path, "profile": "/profile/", "scoring": f"{path}score/"}
    times = {"click to new list": clicks, "edit to new list": edits}
    times |= {f"{name} page": fetches(path) for name, path in pages.items()}
    rows = []
    for name, times_ms in times.items():
        median, slow = np.percentile(times_ms, [50, 95])
        figure = f"median {median:.0f} ms; 95th percentile {slow:.0f} ms, {slow / bare_ms:.0f} bare requests"
        rows.append(Row(f"{library}: {name}", figure, f"{TARGET_MS} ms", bool(slow <= TARGET_MS)))
    return rows


def main() -> None:
    seed = options(__doc__).parse_args().seed
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server, sync_playwright() as driver:
        # Playwright runs an event loop in this thread, though nothing here is asynchronous.
        os.environ.update(REELRANK_DATA=str(server.data), DJANGO_ALLOW_ASYNC_UNSAFE="1")
        open_library()
        page = steps.join(launch(driver).new_context(), server.setup_link, "viewer")
        rows = measure(page, server, stock_library(1, 0, seed), "1 match")
        rows += measure(page, server, stock_library(499, 100, seed + 1), "500 matches, 2,000 marks")
        time.sleep(1)
        memory_mb = psutil.Process(server.process.pid).memory_info().rss / 1e6
    finish([*rows, Row("web process afterwards", f"{memory_mb:.0f} MB", "200 MB", memory_mb < 200)])


if __name__ == "__main__":
    main()
