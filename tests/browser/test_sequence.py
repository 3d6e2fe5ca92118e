"""Clips back to back, on videos whose frames carry their own time."""

import base64
from fractions import Fraction

import pytest

from tests.browser.steps import eventually, on_screen_s
from tests.engine.media.clips import write_clip
from tests.web.conftest import Visitor

SET_UP = """async (files) => {
  const { Sequence } = await import("/static/js/watch/sequence.js");
  const box = document.body.appendChild(Object.assign(document.createElement("div"), { id: "box" }));
  Object.assign(box.style, { position: "fixed", inset: "0 auto auto 0", width: "160px", height: "90px" });
  box.style.zIndex = 99;
  window.sequence = new Sequence(box.appendChild(document.createElement("video")));
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const streams = files.map((text) => URL.createObjectURL(new Blob([bytes(text)], { type: "video/mp4" })));
  window.clip = ([file, from, to]) => ({ stream: streams[file], from, to });
  Object.assign(window, { seen: [], entered: [], ended: 0 });
  sequence.addEventListener("clip", () => entered.push(sequence.clip.from));
  sequence.addEventListener("ended", () => (ended += 1));
  const opaque = (video) => getComputedStyle(video).opacity > 0.5;
  for (const video of box.children) {
    Object.assign(video.style, { position: "absolute", width: "100%", height: "100%", objectFit: "fill" });
    video.muted = true;
    video.requestVideoFrameCallback(function note(_, { mediaTime }) {
      video.requestVideoFrameCallback(note);
      const onTop = opaque(video) && (video === sequence.video || !opaque(sequence.video));
      if (onTop) seen.push([streams.indexOf(video.src), mediaTime]);
    });
  }
}"""
NTSC = Fraction(30000, 1001)
# Edges on frames, rounded as they are stored, and between frames. The second and third join up.
CLIPS = [
    (0, 2.0, 2.4),
    (1, 1.001, 1.335),
    (1, 1.335, 1.602),
    (0, 0.41, 0.79),
    (0, 4.6, 5.0),
    (1, 3.003, 3.337),
]
LATER_S = 4  # what the second video's frames show, beyond their own time


def uneven(time_s):
    return round(25 * time_s) not in (27, 28, 29, 31)


@pytest.fixture
def page(visit, tmp_path):
    files = [
        write_clip(tmp_path / "a.mp4", keep=uneven),
        write_clip(
            tmp_path / "b.mp4", span_s=(4.004, 8), offset_s=-4.004, rate=NTSC, size=(128, 96), sound=None
        ),
    ]
    page = visit(Visitor("ana"), "/library/", viewport={"width": 400, "height": 300})
    page.evaluate(SET_UP, [base64.b64encode(file.read_bytes()).decode() for file in files])
    return page


def comes_to_show(page, time_s):
    eventually(page, lambda: on_screen_s(page.locator("#box")) == pytest.approx(time_s, abs=0.006))


def test_clips_of_two_videos_follow_each_other_with_no_frame_from_outside_them(page):
    page.evaluate("clips => sequence.cue(clip(clips[0]))", CLIPS)
    comes_to_show(page, 2.0)
    page.evaluate("clips => { seen.length = entered.length = 0; sequence.playList(clips.map(clip)) }", CLIPS)
    page.wait_for_function("() => ended === 1")
    comes_to_show(page, LATER_S + 0.004 + 3.303)

    assert page.evaluate("entered") == [start_s for _, start_s, _ in CLIPS]
    seen = page.evaluate("seen")
    # The clip that begins between two frames begins with the one that is on show at that time.
    firsts_s = {0.41: 0.4}
    stray = [
        (file, time_s)
        for file, time_s in seen
        if not any(
            file == own and firsts_s.get(start_s, start_s) - 0.002 <= time_s < end_s - 0.002
            for own, start_s, end_s in CLIPS
        )
    ]
    assert seen
    assert stray == []
    assert page.evaluate("sequence.video.paused")

    # A hidden tab reports no frames and runs no animations.
    page.evaluate("""clips => {
      for (const video of box.children) video.requestVideoFrameCallback = () => {};
      Object.defineProperty(document, "hidden", { value: true });
      entered.length = 0;
      sequence.playList(clips.map(clip), 3);
    }""", CLIPS)  # fmt: skip
    page.wait_for_function("() => ended === 2")
    assert page.evaluate("entered") == [start_s for _, start_s, _ in CLIPS[3:]]


def test_a_step_is_one_frame_however_unevenly_they_come(page):
    page.evaluate("sequence.cue(clip([0, 1.0, 2.0]))")
    comes_to_show(page, 1.0)
    for by, time_s in [(1, 1.04), (1, 1.2), (1, 1.28), (-1, 1.2), (-1, 1.04)]:
        page.evaluate("by => sequence.step(by)", by)
        comes_to_show(page, time_s)
