"""How soon the web app answers, in Chromium against a real server, in a small and a large library.

Analyses and scene scores are made up, so it needs no data. Each time stands beside a bare request.
"""

import os
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import psutil
from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.key_to_picture import key_to_picture_ms, stock_match
from benchmarks.report import Row, finish, options
from hlsite.commands.startup import open_library
from tests.browser import steps
from tests.browser.chromium import launch
from tests.server import Server

RALLIES, MARKS, TRIES = 200, 100, 40
TARGET_MS, ONE_MATCH_TARGET_MS = 100, 50

# From the browser's own time of the click until the frame that shows the server's new list is painted.
_WATCH = """() => {
  const ranking = () => document.getElementById("standing").textContent;
  const before = ranking();
  let clicked;
  addEventListener("click", (event) => (clicked = event.timeStamp), { capture: true, once: true });
  window.timed = new Promise((done) => document.addEventListener("listed", function check() {
    if (ranking() === before) return;
    document.removeEventListener("listed", check);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => done(performance.now() - clicked);
    requestAnimationFrame(() => port2.postMessage(null));
  }));
}"""

_FETCH = """async (path) => {
  const began = performance.now();
  await (await fetch(path)).text();
  return performance.now() - began;
}"""


@dataclass(frozen=True)
class Viewer:
    """Signed in to a server of their own."""

    page: Page
    server: Server
    rng: np.random.Generator

    def open(self, path: str) -> None:
        self.page.goto(self.server.url + path, timeout=0)
        steps.connected(self.page)

    def click(self, button: Locator) -> float:
        """With the mouse, as a person does. Returns the milliseconds to the new list."""
        self.page.mouse.move(0, 0)
        self.page.wait_for_timeout(450)  # for the cards to come to rest
        button.hover()
        self.page.wait_for_timeout(150)
        self.page.evaluate(_WATCH)
        self.page.mouse.down()
        self.page.mouse.up()
        return self.page.evaluate("window.timed")

    def mark(self) -> float:
        """One of the best unmarked rallies, either way. With none listed, a mark changes to the other."""
        cards = self.page.locator(".card:not(:has([aria-pressed=true]))")
        if not (count := cards.count()):
            return self.click(self.page.locator(".card [data-mark][aria-pressed=false]").first)
        card = cards.nth(self.rng.integers(min(count, 5)).item())
        return self.click(card.locator(self.rng.choice([".yes", ".no"])))

    def marks(self) -> list[float]:
        """In rounds of 20."""
        times_ms = []
        for turn in range(1, MARKS + 1):
            times_ms.append(self.mark())
            if turn % 20 == 0:
                self.click(self.page.locator("#submit-round"))
        return times_ms

    def fetches(self, path: str) -> list[float]:
        return [self.page.evaluate(_FETCH, path) for _ in range(TRIES)]

    def row(self, name: str, times_ms: list[float], target_ms: int = TARGET_MS) -> Row:
        median, slow = np.percentile(times_ms, [50, 95])
        bare = slow / np.percentile(self.fetches("/healthz"), 95)
        figure = f"median {median:.0f} ms; 95th percentile {slow:.0f} ms, {bare:.0f} bare requests"
        return Row(name, figure, f"{target_ms} ms", bool(slow <= target_ms))


@contextmanager
def new_viewer(seed: int) -> Iterator[Viewer]:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server, sync_playwright() as driver:
        # Playwright runs an event loop in this thread, though nothing here is asynchronous.
        os.environ.update(REELRANK_DATA=str(server.data), DJANGO_ALLOW_ASYNC_UNSAFE="1")
        open_library()
        page = steps.join(launch(driver).new_context(), server.setup_link, "viewer")
        yield Viewer(page, server, np.random.default_rng(seed))


def stock_library(matches: int, marked: int, rng: np.random.Generator) -> str:
    """Add matches, and a new profile with a round of 20 marks on some. Returns the last one's address."""
    from django.conf import settings
    from django.db import transaction

    from accounts.models import User
    from feedback.models import Entry
    from tests.scenes import give_scenes
    from tests.stocked import stock

    pictures = Path(tempfile.mkdtemp(dir=settings.DATA_DIR))
    noise = cv2.resize(rng.integers(256, size=(36, 64, 3), dtype=np.uint8), (640, 360))
    for name in ("poster", *range(RALLIES)):
        cv2.imwrite(str(pictures / f"{name}.jpg"), noise)

    user = User.objects.get()
    profile = user.profiles.create(name=f"{matches} more")
    for index in range(matches):
        with transaction.atomic():
            video = stock(user, rallies=RALLIES, seed=int(rng.integers(2**31)))
            for picture in pictures.iterdir():
                (own := video.analysis.folder / picture.name).unlink()
                own.hardlink_to(picture)
            give_scenes(video, seed=int(rng.integers(2**31)))
            if index >= marked:
                continue
            spans_s = video.analysis.spans_s[rng.choice(RALLIES, 20, replace=False)].tolist()
            entries = [
                Entry(kind="mark", start_s=start_s, end_s=end_s, value={"satisfying": rng.random() < 0.5})
                for start_s, end_s in spans_s
            ]
            entries.append(Entry(kind="round", value={"passing": spans_s, "next_best": []}))
            for entry in entries:
                entry.user, entry.profile, entry.scope = user, profile, Entry.Scope.MATCH
                entry.video, entry.client_id = video, uuid.uuid4()
            Entry.objects.bulk_create(entries)
    return str(video.get_absolute_url())


def _libraries(viewer: Viewer) -> Iterator[tuple[str, str, Row]]:
    """Each library in turn: its name, a match in it, and how soon a mark re-ranks all of it."""
    path = stock_library(1, 0, viewer.rng)
    viewer.open(path)
    yield "1 match", path, viewer.row("mark to new list, 200 rallies", viewer.marks(), ONE_MATCH_TARGET_MS)
    viewer.page.goto("about:blank")
    path = stock_library(499, 100, viewer.rng)
    viewer.open("/")
    name = "mark to new list, 100,000 rallies, 2,000 earlier marks"
    yield "500 matches, 2,000 marks", path, viewer.row(name, viewer.marks())


def mark_rows(seed: int) -> list[Row]:
    with new_viewer(seed) as viewer:
        return [row for _, _, row in _libraries(viewer)]


def _other_rows(viewer: Viewer, library: str, path: str) -> list[Row]:
    page = viewer.page
    viewer.open(path)
    page.get_by_label("Session settings").click()
    page.get_by_label("After each round").check()
    page.get_by_role("button", name="Save").click()
    page.get_by_text("re-ranks each round").wait_for()
    rounds = []
    for _ in range(TRIES):
        viewer.mark()
        rounds.append(viewer.click(page.locator("#submit-round")))
    buttons = [page.locator(".card [data-exclude]").first, page.locator("#undo")] * (TRIES // 2)
    times = {"round to new list": rounds, "edit to new list": list(map(viewer.click, buttons))}
    pages = {
        "home": "/",
        "library": "/library/",
        "match": path,
        "profile": "/profile/",
        "scoring": f"{path}score/",
    }
    times |= {f"{name} page": viewer.fetches(path) for name, path in pages.items()}
    return [viewer.row(f"{library}: {name}", times_ms) for name, times_ms in times.items()]


def _desk_rows(viewer: Viewer, footage: Path | None) -> list[Row]:
    viewer.open(f"{stock_match(footage, viewer.rng)}score/")
    shown_ms, moving_ms = key_to_picture_ms(viewer.page)
    viewer.page.goto(viewer.server.url + "/library/")
    moving = viewer.row("desk: key to the next rally in motion", moving_ms)
    return [viewer.row("desk: key to the next rally's picture", shown_ms), Row(moving.measure, moving.figure)]


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--footage", type=Path, help="an H.264 MP4 for the desk, in place of a drawn one")
    args, rows = parser.parse_args(), []
    with new_viewer(args.seed) as viewer:
        for library, path, marking in _libraries(viewer):
            rows += [marking, *_other_rows(viewer, library, path)]
        rows += _desk_rows(viewer, args.footage)
        time.sleep(1)
        memory_mb = psutil.Process(viewer.server.process.pid).memory_info().rss / 1e6
    finish([*rows, Row("web process afterwards", f"{memory_mb:.0f} MB", "200 MB", memory_mb < 200)])


if __name__ == "__main__":
    main()
