// The timeline: a playhead, a preview under the pointer, and a click to play.

import { byId, on, timecode } from "./dom.js";
import { player } from "./player.js";

const REACH_PX = 5; // a rally in a long match is thinner than a finger or a pointer

const duration = () => Number(byId("analysis").dataset.duration);

function pointedAt(timeline, { clientX }) {
  const { left, width } = timeline.getBoundingClientRect();
  const seconds = Math.max(0, Math.min(1, (clientX - left) / width)) * duration();
  const away = player.segments.map(({ span }) => Math.max(span[0] - seconds, seconds - span[1], 0));
  const nearest = Math.min(...away);
  const row = nearest <= (REACH_PX * duration()) / width ? away.indexOf(nearest) : null;
  return { seconds, row, x: clientX - left, width };
}

/** `scoreOf` gives the text for a rally's score. */
export function startTimeline(scoreOf) {
  on("click", "#timeline", (timeline, event) => {
    const { seconds, row } = pointedAt(timeline, event);
    if (row !== null) player.play(row);
    else if (player.video) player.video.currentTime = seconds;
  });

  on("pointermove", "#timeline", (timeline, event) => {
    const { seconds, row, x, width } = pointedAt(timeline, event);
    const preview = byId("preview");
    const [image, caption] = preview.children;
    preview.hidden = false;
    image.hidden = row === null;
    if (row !== null) image.src = `${byId("analysis").dataset.pictures}${row}.jpg`;
    caption.textContent = row === null ? timecode(seconds) : `${timecode(player.span(row).start_s)} · ${scoreOf(row)}`;
    const half = preview.offsetWidth / 2;
    preview.style.left = `${Math.max(half, Math.min(width - half, x))}px`;
  });

  document.addEventListener("playhead", () => {
    const playhead = byId("playhead");
    if (playhead && player.video) playhead.style.left = `${(100 * player.video.currentTime) / duration()}%`;
  });
}
