"""For `live`: a match in 720p at the labelling desk, and the time from a key to the next rally."""

import shutil
from dataclasses import replace
from pathlib import Path

import av
import cv2
import numpy as np
from playwright.sync_api import Page

from reelrank.records import Segment, Span
from tests.simulated import analysed_match

KEYS = 60
_WATCHED_MS = 1000  # before each key: quicker than anyone can judge a rally
_DRAWN_S, _RATE, _RALLY_S = 60, 25, 8

# From the browser's own time of the key, until a frame is painted with the next rally's video in front and
# at its start; and until that video presents a later frame.
_WATCH = """() => {
  const row = () => document.getElementById("desk").dataset.row;
  const { rallies } = JSON.parse(document.getElementById("queue").textContent);
  const before = row();
  window.timed = new Promise((done) => addEventListener("keydown", ({ timeStamp }) => {
    const video = document.querySelector("video.front");
    const [start] = rallies.find((rally) => String(rally.row) === row()).playback;
    const there = (time) => row() !== before && start - 0.05 < time && time < start + 2;
    const shown = new Promise(function check(painted) {
      requestAnimationFrame(() => {
        if (!video.matches(".ready") || video.seeking || !there(video.currentTime)) return check(painted);
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => painted(performance.now() - timeStamp);
        port2.postMessage(null);
      });
    });
    const moving = new Promise(function check(moved) {
      video.requestVideoFrameCallback((_, { mediaTime, expectedDisplayTime }) =>
        there(mediaTime) && mediaTime > start ? moved(expectedDisplayTime - timeStamp) : check(moved));
    });
    done(Promise.all([shown, moving]));
  }, { once: true }));
}"""


def key_to_picture_ms(page: Page) -> tuple[list[float], list[float]]:
    """On an open desk: the times until each next rally shows, and until it moves."""
    page.locator("video.front.ready").wait_for()
    times_ms = []
    for turn in range(KEYS):
        page.wait_for_timeout(_WATCHED_MS)
        page.evaluate(_WATCH)
        page.keyboard.press(str(turn % 10))
        times_ms.append(page.evaluate("window.timed"))
    return [shown for shown, _ in times_ms], [moving for _, moving in times_ms]


def stock_match(footage: Path | None, rng: np.random.Generator) -> str:
    """Made-up rallies all over a real video file, on keyframes or between. Returns the match's address."""
    from accounts.models import User
    from library.playback import fingerprint
    from tests.stocked import stock, store

    video = stock(User.objects.get())
    file = video.source.path
    if footage:
        shutil.copyfile(footage, file)
    else:
        _draw(file, rng)
    video.sources.update(fingerprint=fingerprint(file))
    with av.open(file) as opened:
        duration_s = (opened.duration or 0) / av.time_base
    starts_s = np.linspace(0.3, duration_s - _RALLY_S, 200).tolist()
    step_s = starts_s[1] - starts_s[0]
    segments = tuple(Segment(at_s, at_s + step_s, playback=Span(at_s, at_s + _RALLY_S)) for at_s in starts_s)
    store(video, replace(analysed_match(0, len(segments)), duration_s=duration_s, segments=segments))
    return str(video.get_absolute_url())


def _draw(file: Path, rng: np.random.Generator) -> None:
    """A pan over a texture, at a broadcast's bit rate, with a keyframe every 2 s."""
    texture = cv2.resize(rng.integers(256, size=(180, 720, 3), dtype=np.uint8), (2880, 720))
    with av.open(file, "w", "mp4") as container:
        stream = container.add_stream("libx264", _RATE, {"preset": "superfast", "g": str(2 * _RATE)})
        stream.width, stream.height, stream.bit_rate = 1280, 720, 3_000_000
        for left in range(_DRAWN_S * _RATE):
            picture = np.ascontiguousarray(texture[:, left : left + 1280], np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture)))
        container.mux(stream.encode())
