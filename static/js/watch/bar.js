// The controls of library/parts/player.html, and their keys. The browser's own would give away the time left,
// and know nothing of clips. Fires "looped" on the sequence when the loop is turned on.

import { byId, held, on, onKeys, timecode, write } from "../dom.js";
import { isFull, setFull } from "./full.js";
import "./help.js";
import { focusedByKeys } from "./remote.js";

const RATES = [0.1, 0.25, 0.5, 1, 1.5, 2];
const SLOWER = { 1: 0.5, 0.5: 0.25 };
const SKIP_S = 5;
const IDLE_MS = 2500;
const INSIDE_S = 0.01; // the slider's far end is still within the clip

let sequence;
let idling;

/** What the position slider spans. */
function range() {
  const { from = 0, to = Infinity } = sequence.clip ?? sequence.finished ?? {};
  return [from, Math.min(to, sequence.video.duration || (to < Infinity ? to : 0))];
}

function paintTime() {
  const scrub = byId("scrub");
  if (!scrub) return;
  const [from, to] = range();
  const elapsed = Math.max(0, sequence.video.currentTime - from);
  const share = to > from ? Math.min(1, elapsed / (to - from)) : 0;
  Object.assign(scrub, { value: share, ariaValueText: timecode(elapsed) });
  scrub.style.setProperty("--share", share);
  write(byId("elapsed"), timecode(elapsed));
  write(byId("total"), to > from ? ` / ${timecode(to - from)}` : "");
}

function paint() {
  if (!byId("controls")) return;
  const { paused, muted, volume, playbackRate, readyState, error, parentElement } = sequence.video;
  parentElement.classList.toggle("playing", !paused);
  parentElement.classList.toggle("waiting-for-data", !paused && !error && readyState < HTMLMediaElement.HAVE_FUTURE_DATA);
  if (!paused || sequence.stepping) parentElement.classList.add("begun");
  byId("play").ariaLabel = paused ? "Play" : "Pause";
  for (const [id, pressed] of Object.entries({ loop: sequence.loop, mute: muted, full: isFull() })) byId(id).ariaPressed = pressed;
  byId("volume").value = muted ? 0 : volume;
  byId("volume").style.setProperty("--share", byId("volume").value);
  byId("speed").classList.toggle("changed", playbackRate !== 1);
  write(byId("rate"), `${playbackRate}×`);
  paintTime();
}

function wake() {
  const { classList } = document.documentElement;
  classList.remove("idle");
  clearTimeout(idling);
  idling = setTimeout(() => classList.add("idle"), IDLE_MS);
}

const togglePlay = () => (sequence.video.paused ? sequence.resume() : sequence.pause());
const toggleMute = () => (sequence.video.muted = !sequence.video.muted);
const toggleFull = () => setFull(!isFull());
const setRate = (rate) => rate && Object.assign(sequence.video, { defaultPlaybackRate: rate, playbackRate: rate });
const stepping = (by) => held(() => sequence.step(by), () => !sequence.stepping);

function toggleLoop() {
  sequence.loop = !sequence.loop;
  if (sequence.loop) sequence.dispatchEvent(new Event("looped"));
  paint();
}

/** Space and the arrows also work the control that has the focus, if the keyboard put it there. */
function sharedKeys(event) {
  const { key, target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.defaultPrevented) return;
  if (target.closest("input:not([type=range]), select, textarea, dialog, [popover]")) return;
  const [slider, free] = [target.matches("input"), target === document.body || !focusedByKeys()];
  const by = { ArrowLeft: -SKIP_S, ArrowRight: SKIP_S }[key];
  const seeks = slider ? target.id === "scrub" : (isFull() && target.id === "picture") || (free && sequence.video.matches(".begun *"));
  if (by && seeks) sequence.skip(by);
  else if (key !== " " || !(free || slider)) return;
  else if (!event.repeat) togglePlay();
  event.preventDefault();
}

export function startBar(played) {
  sequence = played;
  sequence.addEventListener("change", paint);
  sequence.addEventListener("time", paintTime);

  let asleep;
  on("pointerdown", "#picture", (picture, { pointerType }) => (asleep = pointerType === "touch" && picture.matches(".idle .playing *")));
  on("click", "#picture", (_, { detail }) => (asleep && detail) || togglePlay());
  on("dblclick", "#picture", toggleFull);
  // After the above, which must see whether the controls were showing.
  for (const type of ["pointerdown", "pointermove"]) on(type, ".screen, .timeline", wake);
  document.addEventListener("keydown", wake);
  document.addEventListener("marked", wake);
  wake();

  on("click", "#play", togglePlay);
  on("click", "[data-frames]", ({ dataset }) => sequence.step(Number(dataset.frames)));
  on("click", "#speed", () => setRate(SLOWER[sequence.video.playbackRate] ?? 1));
  on("click", "#loop", toggleLoop);
  on("click", "#mute", toggleMute);
  on("click", "#full", toggleFull);
  on("input", "#volume", ({ valueAsNumber }) => Object.assign(sequence.video, { volume: valueAsNumber, muted: !valueAsNumber }));
  on("input", "#scrub", ({ valueAsNumber }) => {
    const [from, to] = range();
    sequence.video.currentTime = from + valueAsNumber * Math.max(0, to - from - INSIDE_S);
  });
  // Left to itself, the browser would start both videos.
  navigator.mediaSession?.setActionHandler("play", () => sequence.resume());

  document.addEventListener("keydown", sharedKeys);
  const actions = {
    k: togglePlay,
    ",": stepping(-1),
    ".": stepping(1),
    "<": () => setRate(RATES.findLast((rate) => rate < sequence.video.playbackRate)),
    ">": () => setRate(RATES.find((rate) => rate > sequence.video.playbackRate)),
    l: toggleLoop,
    m: toggleMute,
    f: toggleFull,
  };
  onKeys(actions, "Playing", {
    "Space K": "Play or pause",
    "← →": `${SKIP_S} seconds back, on`,
    ", .": "One frame back, on",
    "< >": "Slower, faster",
    L: "Loop",
    M: "Mute",
    F: "Full screen",
  });
  paint();
}
