// The page on which rallies are corrected: its keys and buttons.

import { byId, held, on, onKeys } from "../dom.js";
import { csrfToken, request } from "../http.js";
import "../watch/help.js";
import * as actions from "./actions.js";
import { rallies, sheet } from "./changes.js";
import { fetchGuides, forgetColours } from "./drawing.js";
import { draw } from "./panel.js";
import { frameAt, now, play, seek, show, takeSheet, video } from "./playhead.js";
import { dropGesture } from "./pointing.js";
import { fit, look, reveal, view, zoom } from "./view.js";

const ZOOM = 1.6;
const [LEAP_FRAMES, SKIP_S, OPENING_S] = [10, 2, 90];

const closeUp = byId("close-up");
let due = false;

function redraw() {
  if (due || !sheet) return;
  due = true;
  queueMicrotask(() => ((due = false), draw()));
}

function moveBy(frames) {
  show(frameAt(now(), frames));
  reveal(now());
}

function skip(seconds) {
  seek(now() + seconds);
  reveal(now());
}

/** Each of these ends the moving of an edge. */
const DEEDS = {
  play: () => (video.paused ? play() : video.pause()),
  watch: () => actions.chosen() && play(actions.chosen().span),
  back: () => moveBy(-1),
  on: () => moveBy(1),
  rewind: () => skip(-SKIP_S),
  forward: () => skip(SKIP_S),
  previous: () => actions.step(0),
  next: () => actions.step(1),
  split: actions.split,
  merge: actions.merge,
  add: actions.add,
  remove: actions.remove,
  undo: () => actions.travel("undo"),
  redo: () => actions.travel("redo"),
  start: () => actions.edgeHere(0),
  end: () => actions.edgeHere(1),
  holdStart: () => actions.showEdge(0),
  holdEnd: () => actions.showEdge(1),
};
const LOOKS = { in: () => zoom(ZOOM, now()), out: () => zoom(1 / ZOOM, now()), fit: () => fit(actions.chosen()?.span) };

const doing = (name) => () => {
  if (!sheet) return;
  if (name in LOOKS) return LOOKS[name]();
  dropGesture();
  actions.letGo();
  DEEDS[name]();
};
const keys = (names, repeating = false) => Object.fromEntries(Object.entries(names).map(([key, name]) => [key, repeating ? held(doing(name)) : doing(name)]));
const edgeOf = (button) => Number(button.closest("[data-of]").dataset.of);

// The second half of a double click would delete and then restore, or merge a third.
on("click", "[data-do]", (button, event) => (event.detail > 1 && button.closest(".tools")) || doing(button.dataset.do)());
on("click", "[data-nudge]", (button) => actions.nudge(edgeOf(button), Number(button.dataset.nudge)));
on("click", "[data-show]", (button) => doing(edgeOf(button) ? "holdEnd" : "holdStart")());
on("click", "[data-here]", (button) => doing(edgeOf(button) ? "end" : "start")());
on("click", "[data-span]", (button) => (actions.letGo(), actions.goTo(JSON.parse(button.dataset.span))));
// After a click, Space must play, and not press the button again.
on("click", "#bench button", (_, event) => event.detail && closeUp.focus({ preventScroll: true, focusVisible: false }));
on("keyup", ".handle", (handle, event) => event.key === "Tab" && actions.showEdge(Number(handle.dataset.edge)));

onKeys({ ...keys({ k: "play", r: "watch" }), ...keys({ ",": "back", ".": "on", j: "rewind", l: "forward", p: "previous", n: "next" }, true) }, "Playing", {
  "Space K": "Play or pause",
  R: "Play the chosen one from start to end",
  ", .": "One frame back, on",
  "J L": `${SKIP_S} s back, on`,
  "P N": "Previous, next",
});
onKeys(keys({ i: "start", o: "end", "[": "holdStart", "]": "holdEnd" }), "Trimming", {
  "I O": "Start, end at the playhead",
  "[ ]": "Hold the start, the end",
  "← →": `Move what is held, or else the playhead, by a frame. With Shift, by ${LEAP_FRAMES}`,
  Esc: "Let go, or give up a drag",
});
onKeys(keys({ s: "split", m: "merge", a: "add", x: "remove", delete: "remove", backspace: "remove", z: "undo", y: "redo" }), "Correcting", {
  S: "Split at the playhead",
  M: "Merge with the next",
  A: "Add one at the playhead",
  "X Delete": "Delete, or restore",
  "Z Y": "Undo, redo",
});
onKeys({ ...keys({ "+": "in", "=": "in", "-": "out" }, true), ...keys({ f: "fit" }) }, "Timeline", {
  "+ −": "Zoom in, out",
  F: "Fit the chosen one, then the whole video",
});

// These depend on Shift, Ctrl or the focus, of which `onKeys` knows nothing.
document.addEventListener("keydown", (event) => {
  const { key, target, shiftKey } = event;
  const side = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!sheet || event.altKey || target.closest("dialog, [popover]")) return;
  if (event.ctrlKey || event.metaKey) {
    const name = { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
    if (!name) return;
    doing(name)();
  } else if (side) {
    const frames = side * (shiftKey ? LEAP_FRAMES : 1);
    if (actions.heldEdge === null) moveBy(frames);
    else actions.nudge(actions.heldEdge, frames);
  } else if (key === " " && !target.closest("button")) doing("play")();
  else return void (key === "Escape" && (dropGesture() || actions.letGo()));
  event.preventDefault();
});

let opened = false;

function open() {
  opened = true;
  byId("bench").hidden = false;
  const time = Number(new URLSearchParams(location.hash.slice(1)).get("t")) || (rallies()[0]?.span[0] ?? 0);
  const length = Math.min(OPENING_S, closeUp.clientWidth / 8);
  look(time - length / 3, length);
  seek(time);
  // An edge may lie within the frame, and the playhead may be in a lead-in or a reaction.
  const away = ({ span }) => Math.max(span[0] - time, time - span[1]);
  const nearest = rallies().toSorted((one, other) => away(one) - away(other))[0];
  if (nearest && away(nearest) < view.length / 4) actions.choose(nearest.span);
  // The worker gets ready meanwhile, and lists the frames.
  request(byId("bench").dataset.measure, { method: "POST", headers: { "X-CSRFToken": csrfToken() } });
}

function refresh() {
  if (!sheet) return;
  if (!opened) open();
  for (const fetching of [takeSheet(), fetchGuides()]) fetching.then(redraw);
}

document.addEventListener("moved", () => {
  actions.followPlayhead();
  if (!video.paused) reveal(now());
});
document.addEventListener("redrawn", refresh);
for (const type of ["changed", "moved", "viewed"]) document.addEventListener(type, redraw);
const recolour = () => (forgetColours(), redraw());
document.addEventListener("themed", recolour);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", recolour);
new ResizeObserver(redraw).observe(closeUp);
document.addEventListener("visibilitychange", actions.settle);
refresh();
