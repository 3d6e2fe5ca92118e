"""How soon a video that browsers cannot play is seen to move, in Chromium against a real server.

The inputs are a few drawn seconds, looped, and their analyses are made up. It needs 13 GB of disk.
"""

import os
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorTrc
from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.report import Row, finish, options
from hlsite.commands.startup import open_library
from reelrank.media.mp4 import sound_frame
from reelrank.media.pieces import pieces, plan_for
from reelrank.media.probe import probe
from reelrank.media.source import Source
from reelrank.records import Segment, Span
from tests.browser import steps
from tests.browser.chromium import launch
from tests.server import Server, wait_until
from tests.simulated import analysed_match

TARGET_S = 15
_LOOP_S, _RALLY_S, _RALLY_EVERY_S, _SEEKS, _SAMPLED_PIECES = 4, 8, 37.3, 3, 4
_SOUND_HZ, _MATRIX_BT2020 = 48_000, 9

# Until the player presents two frames in turn that lie just after `from`, or after where it was put.
_MOVING = """from => new Promise((moved, failed) => {
  document.addEventListener("sourcefailed", () => failed("the video does not play"), true);
  const watch = (video, last) => video.requestVideoFrameCallback((_, { mediaTime }) => {
    const there = from === null ? mediaTime > 1 : Math.abs(mediaTime - from) < 2;
    if (there && last < mediaTime && video.id === "player") moved();
    else watch(video, there ? mediaTime : undefined);
  });
  for (const video of document.querySelectorAll("video")) watch(video);
})"""


@dataclass(frozen=True)
class Form:
    name: str
    file: str
    minutes: int
    size: tuple[int, int]
    rate: int
    bit_rate: int
    codec: str
    options: dict[str, str]
    sound: str
    hdr: bool = False


_X264 = {"preset": "superfast"}
_X265 = {"preset": "ultrafast", "x265-params": "log-level=none:open-gop=0"}
FORMS = (
    Form("Three hours of 1080i", "1080i.ts", 180, (1920, 1080), 25, 8_000_000, "libx264",
         _X264 | {"flags": "+ildct+ilme"}, "ac3"),
    Form("4K HEVC, 10-bit HLG", "4k.mov", 10, (3840, 2160), 30, 25_000_000, "libx265", _X265, "aac", True),
    Form("720p H.264 in MKV", "720p.mkv", 30, (1280, 720), 25, 3_000_000, "libx264", _X264, "ac3"),
)  # fmt: skip


def draw(form: Form, path: Path, rng: np.random.Generator) -> None:
    """A pan over a texture with a keyframe every second, encoded once and then repeated."""
    (width, height), count = form.size, _LOOP_S * form.rate
    texture = cv2.resize(rng.integers(256, size=(180, 400, 3), dtype=np.uint8), (width + 4 * count, height))
    with av.open(path, "w") as out:
        picture = out.add_stream(form.codec, form.rate, form.options)
        sound = out.add_stream(form.sound, _SOUND_HZ, layout="stereo")
        assert isinstance(picture, av.VideoStream)
        assert isinstance(sound, av.AudioStream)
        codec = picture.codec_context
        codec.width, codec.height, codec.bit_rate, codec.gop_size = width, height, form.bit_rate, form.rate
        if form.hdr:
            codec.pix_fmt, codec.colorspace = "yuv420p10le", _MATRIX_BT2020
            codec.color_primaries, codec.color_trc = ColorPrimaries.BT2020, ColorTrc.ARIB_STD_B67
        packets = []
        for left in range(0, 4 * count, 4):
            pixels = np.ascontiguousarray(texture[:, left : left + width], np.uint8)
            packets += picture.encode(av.VideoFrame.from_ndarray(pixels))
        noise = rng.normal(0, 0.05, (_LOOP_S * _SOUND_HZ, 2)).astype(np.float32)
        heard = sound.encode(sound_frame(noise, _SOUND_HZ, 0)) + sound.encode(None)
        loop = [*packets, *picture.encode(None), *heard[1:]]
        loop.sort(key=lambda packet: (packet.dts or 0) * packet.time_base)
        stored = [(each, bytes(each), round(_LOOP_S / each.time_base)) for each in loop]
        for turn in range(60 * form.minutes // _LOOP_S):
            for packet, content, ticks in stored:
                copy = av.Packet(content)
                copy.stream, copy.time_base = packet.stream, packet.time_base
                copy.pts, copy.dts = (packet.pts or 0) + turn * ticks, (packet.dts or 0) + turn * ticks
                copy.is_keyframe = packet.is_keyframe
                out.mux_one(copy)


def rank(source: Source) -> tuple[str, float]:
    """Add the video as its jobs would. Returns its address, and the moment at which it was ranked."""
    from django.db import transaction

    from accounts.models import User
    from library.streaming import wishes
    from tests.stocked import store
    from tests.streamed import inspected

    video = inspected(User.objects.get(), source)
    starts_s = np.arange(5, source.duration_s - _RALLY_EVERY_S, _RALLY_EVERY_S).tolist()
    segments = tuple(
        Segment(at_s, at_s + _RALLY_S, playback=Span(at_s, at_s + _RALLY_S)) for at_s in starts_s
    )
    result = replace(analysed_match(0, len(segments)), duration_s=source.duration_s, segments=segments)
    with transaction.atomic():
        wishes.prepare(store(video, result))
    return video.get_absolute_url(), time.monotonic()


def measure(form: Form, source: Source, page: Page, server: Server, seed: int) -> Iterator[Row]:
    from library.models import Job

    address, ranked_at = rank(source)
    page.goto(server.url + address)
    page.locator(f"#rally-{wait_until(lambda: steps.order(page))[0]} [data-play]").first.click()
    page.evaluate(_MOVING, None)
    first_s = time.monotonic() - ranked_at
    met = first_s <= TARGET_S
    yield Row(f"{form.name}: from ranked to the top rally moving", f"{first_s:.1f} s", f"{TARGET_S} s", met)

    seeks_s = []
    for rally in np.random.default_rng(seed).choice(int(source.duration_s / _RALLY_EVERY_S), _SEEKS, False):
        began, between_s = time.monotonic(), (rally + 0.8) * _RALLY_EVERY_S
        page.locator("#player").evaluate("(video, to) => { video.currentTime = to; video.play() }", between_s)
        page.evaluate(_MOVING, between_s)
        seeks_s.append(time.monotonic() - began)
    yield Row("  a seek to an unconverted place", ", ".join(f"{each:.1f} s" for each in seeks_s))

    page.goto("about:blank")
    wait_until(lambda: Job.objects.all().delete()[0] == 0)
    plan = plan_for(source)
    began, processor = time.monotonic(), time.process_time()
    list(islice(pieces(source, plan), _SAMPLED_PIECES))
    made_s = plan.edges_s[_SAMPLED_PIECES]
    pace, cost = (time.monotonic() - began) / made_s, (time.process_time() - processor) / made_s
    yield Row("  a second of it takes", f"{pace:.2f} s ({cost:.2f} s of processor time)")
    yield Row("  the whole video, at that pace", f"{pace * source.duration_s:.0f} s")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--inputs", type=Path, help="keep the drawn videos in this folder, for the next run")
    args = parser.parse_args()
    rows: list[Row] = []
    expect.set_options(timeout=120_000)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        inputs = args.inputs or Path(folder)
        for form in FORMS:
            if not (inputs / form.file).exists():
                draw(form, inputs / form.file, np.random.default_rng(args.seed))
        sources = [probe(inputs / form.file) for form in FORMS]
        with Server(Path(folder)) as server:
            # Playwright runs an event loop in this thread, though nothing here is asynchronous.
            os.environ.update(REELRANK_DATA=str(server.data), DJANGO_ALLOW_ASYNC_UNSAFE="1")
            open_library()
            page = steps.join(launch(driver).new_context(), server.setup_link, "viewer")
            for form, source in zip(FORMS, sources, strict=True):
                rows += measure(form, source, page, server, args.seed)
    finish(rows)


if __name__ == "__main__":
    main()
