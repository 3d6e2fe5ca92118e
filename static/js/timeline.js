// The timeline: a playhead, a preview under the pointer or a finger, and a click to play.

import { byId, on, timecode } from "./dom.js";
import { player } from "./player.js";
import { load, loaded } from "./source.js";
import { stretchAt } from "./stretches.js";

const REACH_PX = 5; // a rally in a long match is thinner than a finger or a pointer
const CLOSE_S = 0.01;

let touched = false;

export function pointedAt({ clientX }) {
  const { left, width } = byId("timeline").getBoundingClientRect();
  const seconds = Math.max(0, Math.min(1, (clientX - left) / width)) * player.duration;
  const away = player.segments.map(({ span, left_out }) => (left_out ? Infinity : Math.max(span[0] - seconds, seconds - span[1], 0)));
  const nearest = Math.min(...away);
  const reach = stretchAt(seconds) ? 0 : (REACH_PX * player.duration) / width;
  return { seconds, row: nearest <= reach ? away.indexOf(nearest) : null, x: clientX - left, width };
}

function go(event) {
  const { seconds, row } = pointedAt(event);
  if (row !== null) player.play(row);
  else player.seek(seconds);
}

/** The time that the preview's own video should show. It makes one seek at a time, always to the latest. */
let wanted;

function catchUp(video) {
  if (video.readyState && !video.seeking && Math.abs(video.currentTime - wanted) > CLOSE_S) video.currentTime = wanted;
}

function showFrame(video, seconds) {
  const stream = loaded(player.video);
  wanted = seconds;
  if (loaded(video) === stream) return catchUp(video);
  load(video, stream);
  video.currentTime = seconds;
  video.onseeked = video.onloadeddata = () => catchUp(video);
}

function preview(event, scoreOf) {
  const { seconds, row, x, width } = pointedAt(event);
  const box = byId("preview");
  const [image, video, caption] = box.children;
  box.hidden = false;
  image.hidden = row === null;
  video.hidden = row !== null || !player.video;
  if (!image.hidden) image.src = `${byId("analysis").dataset.pictures}${row}.jpg`;
  if (!video.hidden) showFrame(video, seconds);
  const words = row === null ? [timecode(seconds), stretchAt(seconds)?.label] : [timecode(player.span(row).start_s), scoreOf(row)];
  caption.textContent = words.filter(Boolean).join(" · ");
  const half = box.offsetWidth / 2;
  box.style.left = `${Math.max(half, Math.min(width - half, x))}px`;
}

/** `scoreOf` gives the text for a rally's score. */
export function startTimeline(scoreOf) {
  // A finger that slides along it makes no click, so it acts where it is lifted. Unless it is choosing a stretch.
  on("click", "#timeline", (_, event) => touched || go(event));
  on("pointerup", "#timeline", (_, event) => touched && byId("selector").hidden && go(event));
  on("pointerdown", "#timeline", (_, { pointerType }) => (touched = pointerType === "touch"));
  for (const type of ["pointerdown", "pointermove"]) on(type, "#timeline", (_, event) => preview(event, scoreOf));
  on("pointerout", "#timeline", (timeline, { relatedTarget }) => (byId("preview").hidden = !timeline.contains(relatedTarget)));

  document.addEventListener("playhead", () => {
    const playhead = byId("playhead");
    if (playhead) playhead.style.left = `${(100 * player.time) / player.duration}%`;
  });
}
