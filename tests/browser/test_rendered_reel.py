from base64 import b64decode, b64encode

import numpy as np
import pytest

from reelrank.reels.render import render
from tests.engine.media.clips import shown_s
from tests.engine.reels.rendered import clips_of, copyable, frames_in_s

WATCH = """async ([data, times]) => {
  const video = Object.assign(document.createElement("video"), {muted: true, defaultPlaybackRate: 4});
  const next = (name) => new Promise((resolve, reject) => {
    video.addEventListener(name, resolve, {once: true});
    setTimeout(reject, 20000, `no ${name} at ${video.currentTime} s`);
    video.onerror = () => reject(video.error.message);
  });
  video.src = `data:video/mp4;base64,${data}`;
  document.body.append(video);
  await Promise.all([next("ended"), video.play()]);
  const sheet = new OffscreenCanvas(160, 90).getContext("2d"), pictures = [];
  for (const time of times) {
    video.currentTime = time;
    await next("seeked");
    // On a busy machine, the picture from before a seek can stay up for a while after it.
    for (let tries = 0; ; tries += 1) {
      const frame = new VideoFrame(video), due = Math.abs(frame.timestamp / 1e6 + 0.02 - time) < 0.01;
      sheet.drawImage(frame, 0, 0);
      frame.close();
      if (due) break;
      if (tries > 1000) throw `no frame at ${time} s`;
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    const green = sheet.getImageData(0, 0, 160, 90).data.filter((_, i) => i % 4 == 1);
    pictures.push(btoa(String.fromCharCode(...green)));
  }
  return {duration: video.duration, pictures};
}"""


def test_a_reel_of_copied_and_encoded_parts_plays_and_seeks_at_every_seam(new_browser, tmp_path):
    clips = clips_of(copyable(tmp_path / "match.mp4", "cabac=0:ref=5"), (3.6, 5.4), (0.6, 2.4))
    rendered = render(clips, tmp_path / "reel.mp4")
    assert 0.5 < rendered.copied_share < 1
    numbers = np.array([0, 9, 10, 34, 35, 44, 45, 54, 55, 79, 80, 89])[::-1]

    data = b64encode((tmp_path / "reel.mp4").read_bytes()).decode()
    seen = new_browser().new_page().evaluate(WATCH, [data, ((numbers + 0.5) / 25).tolist()])
    greys = [np.frombuffer(b64decode(picture), np.uint8).reshape(90, 160) for picture in seen["pictures"]]
    assert seen["duration"] == pytest.approx(3.6, abs=0.002)
    assert list(map(shown_s, greys)) == pytest.approx(np.concatenate(list(map(frames_in_s, clips)))[numbers])
