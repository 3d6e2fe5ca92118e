// "Where it looked": lays the attention map over the video, in step with it, and shows the strip of frames.

import { byId, on, onMedia, write } from "../dom.js";
import { player } from "../player.js";
import { blank, pictureBox } from "../seen/canvas.js";
import { loaded } from "../source.js";
import { mapAt, Maps } from "./maps.js";
import { paintHeat, rangeOf } from "./paint.js";
import { pointAt, showStrip } from "./strip.js";

const NONE = "No scene model ranks this video yet.";

const panel = byId("heat");
let maps, source;

export function toggle() {
  panel.hidden = !panel.hidden;
  source = null;
  draw();
  // On a phone it opens far above its button, behind the video.
  panel.scrollIntoView({ block: "nearest" });
}

function draw() {
  const { video, time: now } = player;
  const [canvas, stream] = [byId("heat-map"), video && loaded(video)];
  for (const button of document.querySelectorAll("[aria-controls=heat]")) button.ariaExpanded = !panel.hidden;
  canvas?.toggleAttribute("hidden", panel.hidden || !stream);
  if (panel.hidden || !stream) return showStrip(null);
  // A new model gives the analysis a new revision.
  const wanted = stream + byId("analysis")?.dataset.revision + byId("scene-note")?.textContent;
  if (source !== wanted) [source, maps] = [wanted, new Maps(new URL("attention/", new URL(stream, location)).pathname, draw)];
  const segment = maps.near(now);
  const { pen, width, height } = blank(canvas);
  write(byId("heat-note"), maps.note === undefined ? "Loading…" : maps.note || (segment === null ? NONE : ""));
  if (segment === undefined) return;
  showStrip(segment, stream);
  pointAt(now);
  const box = pictureBox(video, width, height);
  if (box && segment && segment.span[0] <= now && now <= segment.span[1]) paintHeat(pen, mapAt(segment, now), rangeOf(segment), box);
}

on("click", "#heat-strip [data-time]", ({ dataset }) => {
  player.video.pause();
  player.video.currentTime = Number(dataset.time);
});
for (const type of ["playhead", "redrawn", "rally"]) document.addEventListener(type, draw);
for (const type of ["seeked", "pause", "loadeddata", "resize"]) onMedia(type, draw);
new ResizeObserver(() => requestAnimationFrame(draw)).observe(panel);
