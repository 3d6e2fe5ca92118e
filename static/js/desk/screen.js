// Two video elements take turns. One plays while the other waits beneath it on the next rally's first frame.

import { byId, on, write } from "../dom.js";
import { load, loaded } from "../source.js";
import { recall, remember } from "../storage.js";

const SPEEDS = [1, 1.5, 2, 3];
const SPEED_KEY = "reelrank.speed";
/** The spare seeks only once the new rally is on screen, since both need the decoder. */
const SPARE_AFTER_MS = 120;

const frame = byId("screen");
const bar = byId("played").firstElementChild;
let [front, spare] = frame.querySelectorAll("video");
/** The stream and the start of what each element was last cued to. */
const cued = new Map();
let span = null;
let preloading;

let speed = SPEEDS.find((each) => each === Number(recall(SPEED_KEY))) ?? 1;

const nameOf = (stream, [start_s]) => `${stream} ${start_s}`;
const isOver = () => front.currentTime >= span[1] || front.ended;
// The browser rejects a start that a key has overtaken, or that no gesture allowed. The cover then says "play".
const start = () => front.play().catch(() => {});

function cue(video, stream, playback) {
  if (cued.get(video) === nameOf(stream, playback) && !video.error) return;
  cued.set(video, nameOf(stream, playback));
  // Until it is there, it would show another rally's picture.
  video.classList.remove("ready");
  if (loaded(video) !== stream || video.error) load(video, stream);
  video.currentTime = playback[0];
}

function setSpeed() {
  for (const video of [front, spare]) video.defaultPlaybackRate = video.playbackRate = speed;
  write(byId("speed"), String(speed));
}

export const screen = {
  play(stream, playback) {
    this.stop();
    [front, spare, span] = [spare, front, playback];
    cue(front, stream, playback);
    front.classList.add("front");
    spare.classList.remove("front");
    bar.value = 0;
    start();
  },

  preload(stream, playback) {
    clearTimeout(preloading);
    preloading = setTimeout(() => cue(spare, stream, playback), SPARE_AFTER_MS);
  },

  stop() {
    clearTimeout(preloading);
    front.pause();
    cued.delete(front);
    span = null;
  },

  /** From this share of the rally on. */
  replay(share = 0) {
    if (!span) return;
    if (front.error) load(front, loaded(front));
    front.currentTime = span[0] + share * (span[1] - span[0]);
    start();
  },

  pause() {
    if (!span) return;
    if (front.error || isOver()) this.replay();
    else if (front.paused) start();
    else front.pause();
  },

  faster() {
    speed = SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length];
    setSpeed();
    remember(SPEED_KEY, speed);
  },
};

function follow() {
  frame.classList.toggle("playing", !front.paused);
  if (!span || front.seeking || !front.readyState) return;
  bar.value = (front.currentTime - span[0]) / (span[1] - span[0]);
  if (isOver()) front.pause();
}

// Frames come only while the tab is shown, and "timeupdate" is too coarse to stop on by itself.
let nextFrame;
function eachFrame() {
  cancelAnimationFrame(nextFrame);
  follow();
  if (!front.paused) nextFrame = requestAnimationFrame(eachFrame);
}

for (const video of [front, spare]) {
  for (const type of ["play", "pause", "timeupdate"]) video.addEventListener(type, eachFrame);
  for (const type of ["seeked", "loadeddata"]) video.addEventListener(type, () => video.seeking || video.classList.add("ready"));
}
on("click", "#played", (track, { offsetX }) => screen.replay(offsetX / track.clientWidth));
setSpeed();
