// A segment's ten frames with their maps and weights. A second, hidden video supplies the pictures.

import { byId, timecode } from "../dom.js";
import { load, loaded } from "../source.js";
import { weightOf } from "./maps.js";
import { paintHeat, rangeOf } from "./paint.js";

const WIDTH = 192;
const source = Object.assign(document.createElement("video"), { muted: true, playsInline: true, preload: "metadata" });
let shown;

const next = (type) =>
  new Promise((done) => {
    for (const each of [type, "error"]) source.addEventListener(each, done, { once: true });
  });

export async function showStrip(segment, stream) {
  if (segment === shown) return;
  shown = segment;
  // The bars are on the colours' scale: weights often differ only in their second decimal.
  const [lowest, highest] = segment ? rangeOf(segment) : [];
  const frames = (segment?.times ?? []).map((time, index) => {
    const frame = document.importNode(byId("heat-frame").content.firstElementChild, true);
    const weight = weightOf(segment.maps[index]);
    frame.dataset.time = time;
    frame.ariaLabel = `Frame at ${timecode(time)}, weight ${weight.toFixed(2)}`;
    frame.querySelector("span").textContent = weight.toFixed(2);
    frame.querySelector("progress").value = (255 * weight - lowest) / (highest - lowest) || 0;
    return frame;
  });
  byId("heat-strip").replaceChildren(...frames);
  if (!segment) return;
  if (loaded(source) !== stream) load(source, stream);
  if (!source.readyState) await next("loadedmetadata");
  for (const [index, frame] of frames.entries()) {
    if (shown !== segment || source.error) return;
    source.currentTime = segment.times[index];
    await next("seeked");
    const size = { width: WIDTH, height: Math.round((WIDTH * source.videoHeight) / source.videoWidth) || WIDTH };
    const pen = Object.assign(frame.querySelector("canvas"), size).getContext("2d");
    pen.drawImage(source, 0, 0, size.width, size.height);
    paintHeat(pen, segment.maps[index], [lowest, highest], [0, 0, size.width, size.height]);
    frame.classList.add("drawn");
  }
}

/** Marks the frame nearest the playhead. */
export function pointAt(seconds) {
  const frames = [...byId("heat-strip").children];
  const distances = frames.map(({ dataset }) => Math.abs(dataset.time - seconds));
  const nearest = distances.indexOf(Math.min(...distances));
  frames.forEach((frame, index) => frame.classList.toggle("current", index === nearest));
}
