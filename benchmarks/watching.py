"""Playing rallies back to back in Chromium, beside one video element that seeks from each to the next.

The video is 720p with a keyframe every 2 s, and every frame between the rallies is red.
Each rally is bluer than the one before, so that a frame left over from an earlier one shows too.
"""

import base64
import statistics
from dataclasses import replace
from pathlib import Path

import av
import cv2
import numpy as np
from playwright.sync_api import Page

from benchmarks.live import new_viewer
from benchmarks.report import Row, finish, options
from reelrank.records import Segment, Span
from tests.simulated import analysed_match

_RATE, _RALLIES = 25, 16
_RALLY_FRAMES, _EVERY_FRAMES = 40, 57  # so that the rallies start all over a group of pictures
_CLICK_TARGET_MS = 200
_BUSY_MS = 150
_BLUER = 15

# A cut's delay: from the last frame shown of one rally until the next is moving, less those frames' length.
# And how much of the rally's end was not shown.
_PLAY = """async ({ naive, busyMs, frameS }) => {
  const { player } = await import("/static/js/player.js");
  const spans = player.segments.map(({ playback }) => playback);
  const frames = [];
  const stop = new AbortController();
  for (const video of player.video.parentElement.querySelectorAll("video")) {
    video.requestVideoFrameCallback(function note(_, { mediaTime, expectedDisplayTime }) {
      if (stop.signal.aborted) return;
      video.requestVideoFrameCallback(note);
      frames.push([mediaTime + frameS / 2, expectedDisplayTime]);
    });
  }
  const spin = () => { for (const until = performance.now() + busyMs; performance.now() < until; ); };
  const busy = setInterval(spin, 2.3 * busyMs || 1e6);
  await new Promise((done) => {
    if (!naive) {
      document.addEventListener("finished", done, { once: true });
      return document.querySelector("[data-play-every]").click();
    }
    const { video } = player;
    let row = 0;
    player.seek(spans[0][0] + 0.002);
    video.play();
    video.requestVideoFrameCallback(function check(_, { mediaTime }) {
      const [from, to] = spans[row];
      if (mediaTime > to - 1.5 * frameS && mediaTime < from + 3) {
        if (++row === spans.length) return done(video.pause());
        video.currentTime = spans[row][0] + 0.002;
      }
      video.requestVideoFrameCallback(check);
    });
  });
  clearInterval(busy);
  stop.abort();
  return spans.slice(1).map(([from, to], row) => {
    const last = frames.findLast(([time]) => spans[row][0] < time && time < spans[row][1] && time < from);
    const moving = frames.find(([time]) => from + frameS < time && time < to);
    const lost = spans[row][1] - last[0] - frameS / 2;
    return [moving[1] - last[1] - 1000 * (frameS / 2 + moving[0] - from), 1000 * lost];
  });
}"""

# From the browser's own time of the click, until a frame after the rally's first is displayed.
_TIME_CLICK = """async (button) => {
  const { player, rowOf } = await import("/static/js/player.js");
  const [from] = player.playback(rowOf(button));
  player.video.pause();
  window.timed = new Promise((done) => addEventListener("click", ({ timeStamp }) => {
    const { video } = player;
    video.requestVideoFrameCallback(function check(_, { mediaTime, expectedDisplayTime }) {
      if (from + 0.004 < mediaTime && mediaTime < from + 1) done(expectedDisplayTime - timeStamp);
      else video.requestVideoFrameCallback(check);
    });
  }, { once: true }));
}"""


def clicks_to_picture_ms(page: Page, pointing_ms: int) -> list[float]:
    """For each card of an open list, when the pointer has rested on it that long."""
    times_ms = []
    for button in page.locator("[data-play]").element_handles():
        button.evaluate(_TIME_CLICK)
        if pointing_ms:
            button.hover()
            page.wait_for_timeout(pointing_ms)
            button.click()
        else:
            button.dispatch_event("click")
        times_ms.append(page.evaluate("window.timed"))
    return times_ms


def _draw(file: Path, rng: np.random.Generator) -> None:
    texture = cv2.resize(rng.integers(256, size=(180, 720, 3), dtype=np.uint8), (2880, 720))
    with av.open(file, "w", "mp4") as container:
        settings = {"preset": "superfast", "g": str(2 * _RATE), "sc_threshold": "0"}
        stream = container.add_stream("libx264", _RATE, settings)
        stream.width, stream.height, stream.bit_rate = 1280, 720, 3_000_000
        sound = container.add_stream("aac", 48_000, layout="mono")
        for number in range(_RALLIES * _EVERY_FRAMES):
            picture = np.array(texture[:, number : number + 1280], np.uint8)
            picture[..., 2] = _BLUER * (number // _EVERY_FRAMES)
            if number % _EVERY_FRAMES >= _RALLY_FRAMES:
                picture[..., 1:] = 0
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture)))
            hush = av.AudioFrame.from_ndarray(np.zeros((1, 48_000 // _RATE), np.float32), "fltp", "mono")
            hush.sample_rate = 48_000
            container.mux(sound.encode(hush))
        container.mux([*stream.encode(), *sound.encode()])


def _stock(rng: np.random.Generator) -> str:
    from accounts.models import User
    from library.playback import fingerprint
    from tests.stocked import stock, store

    video = stock(User.objects.get())
    _draw(video.source.path, rng)
    video.sources.update(fingerprint=fingerprint(video.source.path))
    firsts = range(0, _RALLIES * _EVERY_FRAMES, _EVERY_FRAMES)
    spans = [Span(first / _RATE, (first + _RALLY_FRAMES) / _RATE) for first in firsts]
    segments = tuple(Segment(span.start_s, span.end_s, playback=span) for span in spans)
    store(video, replace(analysed_match(0, _RALLIES), duration_s=firsts.stop / _RATE, segments=segments))
    return str(video.get_absolute_url())


def _play(page: Page, naive: bool, busy_ms: int = 0) -> list[list[float]]:
    cuts = page.evaluate(_PLAY, {"naive": naive, "busyMs": busy_ms, "frameS": 1 / _RATE})
    return [list(column) for column in zip(*cuts, strict=True)]


def _flashes(page: Page, naive: bool, busy_ms: int) -> int:
    """How often the middle of the picture turns red or black or goes back, in a recording of the screen."""
    session, pictures = page.context.new_cdp_session(page), []

    def keep(frame: dict[str, str]) -> None:
        pictures.append(frame["data"])
        session.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    session.on("Page.screencastFrame", keep)
    page.evaluate("async () => (await import('/static/js/player.js')).player.cue(0)")
    page.wait_for_timeout(500)
    session.send("Page.startScreencast", {"format": "jpeg", "maxWidth": 128})
    _play(page, naive, busy_ms)
    session.send("Page.stopScreencast")
    page.wait_for_timeout(200)
    decoded = [cv2.imdecode(np.frombuffer(base64.b64decode(each), np.uint8), 1) for each in pictures]
    colours = np.array([np.asarray(each)[20:28, 20:36].mean((0, 1)) for each in decoded])
    red = (colours[:, 2] > 60) & (colours[:, 1] < 30)
    rows = np.where(red, 0, colours[:, 0] / _BLUER)
    stray = red | (rows < np.maximum.accumulate(rows) - 0.6)
    return int(np.sum(stray[1:] & ~stray[:-1]))


def _spread(times_ms: list[float]) -> str:
    return f"median {statistics.median(times_ms):.0f} ms, worst {max(times_ms):.0f} ms"


def main() -> None:
    with new_viewer(options(__doc__).parse_args().seed) as viewer:
        viewer.open(_stock(viewer.rng))
        page = viewer.page
        (own_ms, lost_ms), (naive_ms, _) = _play(page, naive=False), _play(page, naive=True)
        met = statistics.median(own_ms) < 1000 / _RATE
        rows = [
            Row("delay at a cut", _spread(own_ms), "one frame", met),
            Row("  by seeking", _spread(naive_ms)),
            Row("left off a rally's end", _spread(lost_ms)),
        ]
        for words, busy_ms in (("", 0), (f", scripts busy {_BUSY_MS} ms at a time", _BUSY_MS)):
            own, naive = (_flashes(page, each, busy_ms) for each in (False, True))
            rows += [Row(f"cuts with a stray frame{words}", f"{own} of {_RALLIES}", "0", not own)]
            rows += [Row("  by seeking", f"{naive} of {_RALLIES}")]
        for words, pointing_ms in (("after pointing for 300 ms", 300), ("unannounced", 0)):
            times_ms = clicks_to_picture_ms(page, pointing_ms)
            met = statistics.median(times_ms) < _CLICK_TARGET_MS
            rows += [
                Row(f"click to a moving picture, {words}", _spread(times_ms), f"{_CLICK_TARGET_MS} ms", met)
            ]
    finish(rows)


if __name__ == "__main__":
    main()
