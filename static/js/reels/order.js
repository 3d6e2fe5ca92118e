// The reel's clips, and changing them. A change shows at once; the server's list follows when all are answered.
// Fires "clips" on the document when the list is drawn.

import { byId, on, onKeys, toast, write } from "../dom.js";
import { send } from "../outbox.js";
import { clipOf, draw } from "./rows.js";

const EDGE_PX = 48; // a clip that is dragged this near an edge scrolls the list

const list = byId("clips");
const urls = byId("running").dataset;

export let clips = [];
let told = null;
let unanswered = 0;
let dragged = null;

function show(fresh) {
  clips = fresh;
  draw(list, clips);
  document.dispatchEvent(new Event("clips"));
}

function hear() {
  const text = byId("reel-clips").textContent;
  if (!unanswered && !dragged && text !== told) show(JSON.parse((told = text)));
}

async function change(url, fields) {
  unanswered += 1;
  const accepted = await send(url, fields);
  unanswered -= 1;
  if (!accepted) told = null;
  hear();
}

const placeOf = (key) => clips.findIndex((clip) => clip.key === key);

function put(key, place) {
  const from = placeOf(key);
  if (place !== from) show(clips.toSpliced(from, 1).toSpliced(place, 0, clips[from]));
}

function save(key) {
  write(byId("said"), `Now number ${placeOf(key) + 1} of ${clips.length}.`);
  change(urls.move, { key, place: placeOf(key) });
}

function moveBy(control, by) {
  const { key } = clipOf(control);
  if (!clips[placeOf(key) + by]) return;
  put(key, placeOf(key) + by);
  control.scrollIntoView({ block: "nearest" });
  save(key);
}

/** Not by the button, which is disabled until the first change has been answered. */
const undo = () => change(byId("undo").dataset.send, {});

function drop(control) {
  const { key, name = "The clip" } = clipOf(control);
  const row = control.closest("li");
  (row.nextElementSibling ?? row.previousElementSibling)?.querySelector("[data-out]").focus({ preventScroll: true });
  show(clips.filter((clip) => clip.key !== key));
  change(urls.drop, { key });
  const offer = toast(`${name} is dropped.`, "offer");
  offer.append(Object.assign(document.createElement("button"), { textContent: "Undo", onclick: undo }));
  // Undo takes back the latest step, which this offer stands for only until there is another.
  document.addEventListener("entered", () => offer.remove(), { once: true });
}

on("click", "#clips [data-by]", (button) => moveBy(button, Number(button.dataset.by)));
on("click", "#clips [data-out]", (button, { detail }) => detail < 2 && drop(button));
list.addEventListener("keydown", (event) => {
  const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (by && (event.altKey || event.target.matches("[data-handle]"))) moveBy(event.target, by);
  else if (["Delete", "Backspace"].includes(event.key) && !event.repeat) drop(event.target);
  else return;
  event.preventDefault();
  event.stopPropagation();
});
onKeys({ u: undo }, "Editing the reel", { "Alt+↑ Alt+↓": "Move the clip that has the focus", Delete: "Drop it", U: "Undo" });

// By pointer events, since phones have no drag and drop. The list holds the pointer: a row that moves would lose it.
on("pointerdown", "#clips [data-handle]", (handle, { pointerId, button, clientY }) => {
  if (button || dragged) return;
  const { key } = clipOf(handle);
  dragged = { key, from: placeOf(key), row: handle.closest("li"), y: clientY };
  dragged.row.classList.add("lifted");
  list.setPointerCapture(pointerId);
  requestAnimationFrame(scrollAtEdges);
});

function follow() {
  const { top, height } = dragged.row.getBoundingClientRect();
  const place = placeOf(dragged.key) + Math.floor((dragged.y - top) / height);
  put(dragged.key, Math.max(0, Math.min(clips.length - 1, place)));
}

function scrollAtEdges() {
  if (!dragged) return;
  const { top, bottom } = byId("running").getBoundingClientRect();
  const past = Math.min(0, dragged.y - Math.max(top, 0) - EDGE_PX) + Math.max(0, dragged.y - Math.min(bottom, innerHeight) + EDGE_PX);
  byId("running").scrollBy(0, past / 3);
  follow();
  requestAnimationFrame(scrollAtEdges);
}

list.addEventListener("pointermove", ({ clientY }) => {
  if (!dragged) return;
  dragged.y = clientY;
  follow();
});
list.addEventListener("lostpointercapture", ({ target }) => {
  if (!dragged || target !== list) return;
  const { key, from, row } = dragged;
  dragged = null;
  row.classList.remove("lifted");
  if (placeOf(key) === from) hear();
  else save(key);
});

document.addEventListener("redrawn", hear);
hear();
