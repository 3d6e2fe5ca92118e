"""Finds a Chromium for the tests. Run as a script, it fetches one if there is none."""

import os
import shutil
import subprocess
import sys

NAMES = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


def launch(playwright):
    return playwright.chromium.launch(executable_path=installed(), args=QUIET)


def installed():
    """None means Playwright's own."""
    return os.environ.get("REELRANK_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


if __name__ == "__main__":
    if not installed() and subprocess.call([sys.executable, "-m", "playwright", "install", "chromium"]):
        sys.exit(
            "The tests need Chromium: install it (apt install chromium), or set REELRANK_CHROMIUM to it."
        )
