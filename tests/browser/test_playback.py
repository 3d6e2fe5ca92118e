"""Each way of serving a video plays, and seeks to the frame that the clock names."""

import threading
from contextlib import contextmanager

import numpy as np
import pytest
from django.db import connection
from playwright.sync_api import expect

from library.jobs import queue
from library.jobs.runner import execute
from library.models import Job
from library.streaming import wishes
from tests.browser.axe import assert_accessible
from tests.engine.media.clips import FORMS, shown_s, write_clip, write_form
from tests.streamed import ranked
from tests.web.conftest import Visitor

PHONE = {"viewport": {"width": 390, "height": 844}, "screen": {"width": 390, "height": 844}}
FRAME_S = 0.042
WAYS = "clean.mp4", "surround.mkv", "interlaced.mts", "size_and_layout_change.ts", "GH010001.MP4"
"""One for each way of serving. These also seek back, and play across the seams."""

# Seeks, and gives the time, the pixels and the shape of the first frame that is presented there.
_SHOWN = """async ([url, to]) => {
  const { load } = await import("/static/js/source.js");
  window.video ??= document.body.appendChild(document.createElement("video"));
  const shown = new Promise(function next(done, failed) {
    video.addEventListener("sourcefailed", failed);
    setTimeout(failed, 120_000, "no frame came");
    video.requestVideoFrameCallback((_, { mediaTime }) => {
      if (Math.abs(mediaTime - to) > 0.2) return next(done, failed);
      const canvas = new OffscreenCanvas(40, 16).getContext("2d");
      canvas.drawImage(video, 0, 0, 40, 16);
      done([mediaTime, [...canvas.getImageData(0, 0, 40, 16).data], video.videoWidth / video.videoHeight]);
    });
  });
  if (url) load(video, url);
  video.currentTime = to;
  return shown;
}"""
_PLAY_OUT = """from => new Promise((ended, failed) => {
  setTimeout(failed, 120_000, "it did not end");
  Object.assign(video, { currentTime: from, playbackRate: 8, muted: true, onended: ended }).play();
}).then(() => [video.duration, video.buffered.length, video.webkitAudioDecodedByteCount > 0])"""


@contextmanager
def worker():
    stopped = threading.Event()

    def work():
        while not stopped.wait(0.01):
            if (waiting := Job.objects.filter(state="queued").first()) and (job := queue.claim(waiting.id)):
                execute(job)
        connection.close()

    thread = threading.Thread(target=work)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


@pytest.fixture
def owner(site):
    return Visitor("owner")


def seek(page, to_s, url=None):
    """The browser's time of the frame that it shows, and the time that the frame itself tells."""
    time_s, pixels, shape = page.evaluate(_SHOWN, [url, to_s])
    assert shape == pytest.approx(16 / 9, abs=0.04)
    return time_s, shown_s(np.reshape(pixels, (16, 40, 4))[..., 1])


def test_every_form_seeks_to_the_right_frame_and_plays_to_the_end(owner, visit, tmp_path):
    page = visit(owner, "/reels/links/")
    for number, name in enumerate(FORMS):
        (folder := tmp_path / str(number)).mkdir()
        url = ranked(owner.user, write_form(folder, name)).analysis.stream_url
        with worker():
            for to_s in (4.62, 1.02, 2.34)[: 3 if name in WAYS else 1]:
                time_s, told_s = seek(page, to_s, url if to_s == 4.62 else None)
                assert time_s == pytest.approx(told_s, abs=0.006), name
                assert to_s - FRAME_S <= time_s <= to_s, name
            length_s, stretches, heard = page.evaluate(_PLAY_OUT, 1.5 if name in WAYS else 5.6)
        assert (length_s, heard) == (pytest.approx(6, abs=0.1), name != "no_sound.mp4"), name
        assert stretches == 1 or name not in WAYS, name


def test_a_phone_gets_the_light_version_and_can_switch_in_place(owner, visit, tmp_path, monkeypatch):
    monkeypatch.setattr("library.playback._HEAVY_BITS_PER_S", 1000)
    video = ranked(owner.user, write_clip(tmp_path / "heavy.mp4", size=(1440, 810), rate=2, sound=None))
    height = "wanted => document.getElementById('player').videoHeight === wanted"
    with worker():
        page = visit(owner, video.get_absolute_url(), **PHONE)
        page.wait_for_function(height, arg=720)
        page.locator("#player").evaluate("video => { video.currentTime = 3 }")
        page.get_by_role("button", name="switch to full").click()
        page.wait_for_function(height, arg=810)
        assert page.locator("#player").evaluate("video => video.currentTime") == 3
        page.reload()
        expect(page.get_by_role("button", name="switch to light")).to_be_visible()


def test_the_desk_says_when_no_worker_runs_or_the_file_is_gone(site, visit, tmp_path, monkeypatch):
    monkeypatch.setattr(wishes, "WORKER_WITHIN_S", 0)
    rater = Visitor("rater", "rater")
    path = write_form(tmp_path, "mpeg4.avi")
    page = visit(rater, f"/videos/{ranked(rater.user, path).id}/score/")
    note, again = page.locator("source-notes"), page.get_by_role("button", name="Try again")
    expect(note).to_contain_text("no worker is running")
    assert_accessible(page)

    away = path.rename(tmp_path / "elsewhere")
    again.click()
    expect(note).to_contain_text("its drive is offline")

    away.rename(path)
    monkeypatch.setattr(wishes, "WORKER_WITHIN_S", 600)
    Job.objects.all().delete()
    with worker():
        again.click()
        page.wait_for_function("() => document.querySelector('video.front').currentTime > 1")
        expect(note).to_have_count(0)
