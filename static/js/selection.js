// Choosing any span of time to leave out or restore: by a drag on the timeline, by keys, or by typing.

import { byId, on, onKeys, timecode, toast } from "./dom.js";
import { player } from "./player.js";
import { edit, mayEdit, onSingleClick, stretches } from "./stretches.js";
import { pointedAt } from "./timeline.js";

const DRAG_PX = 6; // less is an unsteady click

const form = byId("selector");
const fields = [form.elements.start, form.elements.end];

const written = (tenths) => timecode(tenths / 10) + (tenths % 10 ? `.${tenths % 10}` : "");

/** `1:02:03`, `4:05.5` or plain seconds; otherwise NaN. */
function parsed(text) {
  if (!/^(\d+:){0,2}\d+([.,]\d*)?$/.test(text.trim())) return NaN;
  return text.replace(",", ".").split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
}

const typed = () => fields.map((field) => parsed(field.value));
const shared = (one, other) => Math.max(0, Math.min(one[1], other[1]) - Math.max(one[0], other[0]));

function fault([start, end]) {
  if (Number.isNaN(start + end)) return "Write times like 4:05 or 1:04:05.";
  if (start >= player.duration) return `The video ends at ${timecode(player.duration)}.`;
  return end > start ? "" : "It must end after it starts.";
}

function paint() {
  const span = typed();
  const wrong = fault(span);
  const band = byId("selection");
  if (band) band.hidden = form.hidden || Boolean(wrong);
  if (form.hidden) return;
  const inside = player.segments.filter((rally) => !rally.left_out && 2 * shared(rally.span, span) >= rally.span[1] - rally.span[0]);
  const noun = byId("timeline").dataset.noun.split(",")[inside.length === 1 ? 0 : 1];
  byId("selector-note").textContent = wrong || `Holds ${inside.length || "no"} ranked ${noun}`;
  byId("selector-note").classList.toggle("error", Boolean(wrong));
  byId("restore-selection").hidden = !stretches().some((stretch) => shared(stretch.span, span));
  for (const button of form.querySelectorAll("button[value]")) button.disabled = Boolean(wrong);
  const [left, right] = span.map((seconds) => Math.min(100, (100 * seconds) / player.duration));
  Object.assign(band.style, { left: `${left}%`, width: `${right - left}%` });
}

function select(start, end) {
  if (!mayEdit()) return;
  // Outwards, so that a span to the video's end leaves no shred.
  [fields[0].value, fields[1].value] = [Math.floor(10 * start + 1e-6), Math.ceil(10 * end - 1e-6)].map(written);
  form.hidden = false;
  paint();
}

function close() {
  if (form.contains(document.activeElement)) document.querySelector("[data-select]")?.focus({ preventScroll: true });
  form.hidden = true;
  paint();
}

function setEdge(edge) {
  const [start, end] = form.hidden ? [] : typed();
  const now = player.time;
  if (edge === "start") select(now, end > now ? end : player.duration);
  else select(start < now ? start : 0, now);
}

function apply(kind, span) {
  if (fault(span)) return;
  close();
  edit(kind, span);
}

function excludeSide(side) {
  const span = side === "before" ? [0, player.time] : [player.time, player.duration];
  if (fault(span)) toast(`There is nothing ${side} the playhead. Move it first.`);
  else apply("exclude", span);
}

/** Leaves out what is selected, and says whether anything was. */
export function excludeSelection() {
  if (form.hidden) return false;
  apply("exclude", typed());
  return true;
}

let pressed = null;
let dragged = false;

on("pointerdown", "#timeline", (_, event) => {
  dragged = false;
  pressed = mayEdit() && event.button === 0 && (event.pointerType !== "touch" || !form.hidden) ? pointedAt(event) : null;
});
on("pointermove", "#timeline", (timeline, event) => {
  if (!pressed || !event.buttons) return;
  const { seconds, x } = pointedAt(event);
  if (!dragged && Math.abs(x - pressed.x) < DRAG_PX) return;
  dragged = true;
  timeline.setPointerCapture(event.pointerId);
  select(Math.min(seconds, pressed.seconds), Math.max(seconds, pressed.seconds));
});
for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, () => (pressed = null));
// A drag ends in a click, which must not play anything.
document.addEventListener("click", (event) => dragged && event.target.closest("#timeline") && event.stopImmediatePropagation(), true);

on("click", "[data-select]", (_, event) => {
  if (!form.hidden) return close();
  select(player.time, Math.min(player.time + 60, player.duration));
  if (event.detail === 0) fields[0].select(); // reached by the keyboard
});
on("click", "[data-edge]", (button) => setEdge(button.dataset.edge));
on("click", "[data-deselect]", close);
onSingleClick("[data-exclude-side]", (button) => excludeSide(button.dataset.excludeSide));
form.addEventListener("input", paint);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  apply(event.submitter.value, typed());
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || form.hidden) return;
  event.preventDefault();
  close();
});
document.addEventListener("redrawn", () => (mayEdit() ? paint() : close()));

const whenAllowed = (action, argument) => () => mayEdit() && action(argument);
onKeys({
  i: whenAllowed(setEdge, "start"),
  o: whenAllowed(setEdge, "end"),
  "[": whenAllowed(excludeSide, "before"),
  "]": whenAllowed(excludeSide, "after"),
}, "Leaving out", { "I O": "Start, end a stretch at the playhead", "[ ]": "Leave out all before, after the playhead" });
