// The video, and the times of its frames. Fires "moved" when the playhead does.

import { byId } from "../dom.js";
import { request } from "../http.js";
import { load, loaded } from "../source.js";
import { sheet } from "./changes.js";

/** A frame's time is known to the millisecond, so it is looked for a little after it. */
const INSIDE_S = 0.002;
/** Until the frames' own times have come. */
const USUAL_FRAME_MS = 40;

export const video = byId("player");
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

let framesMs = null;
let framesUrl = null;
/** Where the video is to go once it can: seeking again before a seek has ended would show no frame at all. */
let wanted = null;
let stopAt = Infinity;

function frameNumber(seconds) {
  const ms = 1000 * seconds + 0.5;
  if (!framesMs) return Math.floor(ms / USUAL_FRAME_MS);
  let [low, high] = [0, framesMs.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (framesMs[middle] <= ms) low = middle;
    else high = middle;
  }
  return low;
}

/** When the frame starts that is shown at this time, or one so many after it. Past the last, the video's end. */
export function frameAt(seconds, later = 0) {
  const number = Math.max(frameNumber(seconds) + later, 0);
  return Math.min((framesMs ? framesMs[number] ?? Infinity : number * USUAL_FRAME_MS) / 1000, sheet.duration);
}

/** The start of a frame, `count` on from a time that may lie between two. */
export const framesOn = (seconds, count) => (count < 0 ? frameAt(seconds - INSIDE_S, count + 1) : frameAt(seconds, count));

export const now = () => frameAt(wanted ?? video.currentTime);

const announce = () => document.dispatchEvent(new Event("moved"));

function catchUp() {
  if (wanted === null || video.seeking || !video.readyState) return;
  video.currentTime = wanted;
  wanted = null;
}

export function seek(seconds) {
  wanted = frameAt(clamp(seconds, 0, sheet.duration - INSIDE_S)) + INSIDE_S;
  stopAt = Infinity;
  catchUp();
  announce();
}

/** Stand still on this frame. */
export function show(seconds) {
  video.pause();
  seek(seconds);
}

export function play(span) {
  if (span) seek(span[0]);
  stopAt = span?.[1] ?? Infinity;
  video.play().catch(() => {}); // a pause may come first, and source.js says why a video cannot play
}

function stopIfDue() {
  if (wanted === null && video.currentTime >= stopAt) show(framesOn(stopAt, -1));
}

function follow() {
  stopIfDue();
  if (video.paused) return;
  announce();
  requestAnimationFrame(follow);
}

export async function takeSheet() {
  if (sheet.stream && loaded(video) !== sheet.stream) {
    wanted ??= video.currentTime;
    load(video, sheet.stream);
  }
  if (!sheet.frames || sheet.frames === framesUrl) return;
  const answer = await request((framesUrl = sheet.frames), {});
  if (answer?.status !== 200) return void (framesUrl = null);
  let ms = 0;
  framesMs = Uint32Array.from(JSON.parse(answer.text), (gap) => (ms += gap));
  byId("bench").dataset.framesKnown = "";
}

for (const type of ["seeked", "loadedmetadata"]) video.addEventListener(type, catchUp);
video.addEventListener("play", follow);
video.addEventListener("timeupdate", stopIfDue); // a hidden tab gets no animation frames
video.addEventListener("pause", announce);
