// The timeline: a playhead, a preview under the pointer, and a click to play.

import { byId, on, timecode } from "./dom.js";
import { player } from "./player.js";
import { stretchAt } from "./stretches.js";

const REACH_PX = 5; // a rally in a long match is thinner than a finger or a pointer

export function pointedAt({ clientX }) {
  const { left, width } = byId("timeline").getBoundingClientRect();
  const seconds = Math.max(0, Math.min(1, (clientX - left) / width)) * player.duration;
  const away = player.segments.map(({ span, left_out }) => (left_out ? Infinity : Math.max(span[0] - seconds, seconds - span[1], 0)));
  const nearest = Math.min(...away);
  const reach = stretchAt(seconds) ? 0 : (REACH_PX * player.duration) / width;
  return { seconds, row: nearest <= reach ? away.indexOf(nearest) : null, x: clientX - left, width };
}

/** `scoreOf` gives the text for a rally's score. */
export function startTimeline(scoreOf) {
  on("click", "#timeline", (_, event) => {
    const { seconds, row } = pointedAt(event);
    if (row !== null) player.play(row);
    else if (player.video) player.video.currentTime = seconds;
  });

  on("pointermove", "#timeline", (_, event) => {
    const { seconds, row, x, width } = pointedAt(event);
    const preview = byId("preview");
    const [image, caption] = preview.children;
    preview.hidden = false;
    image.hidden = row === null;
    if (row !== null) image.src = `${byId("analysis").dataset.pictures}${row}.jpg`;
    const words = row === null ? [timecode(seconds), stretchAt(seconds)?.label] : [timecode(player.span(row).start_s), scoreOf(row)];
    caption.textContent = words.filter(Boolean).join(" · ");
    const half = preview.offsetWidth / 2;
    preview.style.left = `${Math.max(half, Math.min(width - half, x))}px`;
  });

  document.addEventListener("playhead", () => {
    const playhead = byId("playhead");
    if (playhead) playhead.style.left = `${(100 * player.time) / player.duration}%`;
  });
}
