// Mouse, wheel and fingers on the close-up and on the overview.

import { byId } from "../dom.js";
import * as actions from "./actions.js";
import { sheet, sketch } from "./changes.js";
import { RULER_PX } from "./drawing.js";
import { seek, show } from "./playhead.js";
import { look, reveal, view, zoom } from "./view.js";

const DRAG_PX = 5; // less is an unsteady click
const WHEEL_PX = { zoom: 300, pinch: 70, line: 33 };

const [closeUp, whole] = [byId("close-up"), byId("whole")];

function shareAlong(element, x) {
  const { left, width } = element.getBoundingClientRect();
  return (x - left) / width;
}
const timeAt = (x) => view.start + view.length * shareAlong(closeUp, x);

/** Where each pointer that is down now is. */
const pointers = new Map();
/** What they are doing: `move` is called once they have really moved, and `tap` if they never did. */
let gesture = null;

function trimming(edge, x) {
  actions.showEdge(edge);
  const offset = actions.chosen().span[edge] - timeAt(x);
  const move = (to) => actions.moveEdge(edge, timeAt(to) + offset);
  // A handle is a small target, so it moves from the first pixel.
  return { move, end: actions.settle, moved: true };
}

function drawing(from) {
  const move = (x) => {
    const span = actions.roomFor(from, timeAt(x));
    sketch(span && { kind: "add", span, spans: [span] });
    if (span) actions.choose(span);
    show(timeAt(x));
  };
  return { move, end: actions.settle };
}

/** The times under the pointers stay under them. */
function holding() {
  const held = [...pointers.values()].map(timeAt);
  const move = () => {
    const [first, second] = [...pointers.values()].map((x) => shareAlong(closeUp, x));
    if (held.length > 1) look(view.start, Math.abs((held[1] - held[0]) / (second - first)) || view.length);
    look(held[0] - first * view.length);
  };
  return held.length > 1 ? { move, moved: true } : { move, tap: () => seek(held[0]) };
}

function begin(event) {
  const edge = event.target.dataset.edge;
  if (pointers.size > 1) actions.abandon();
  else if (edge) return actions.settle(), trimming(Number(edge), event.clientX);
  else actions.letGo();
  if (pointers.size === 1 && event.offsetY < RULER_PX) {
    const scrub = (x) => (show(timeAt(x)), reveal(timeAt(x)));
    return { move: scrub, tap: scrub };
  }
  return event.shiftKey ? drawing(timeAt(event.clientX)) : holding();
}

closeUp.addEventListener("pointerdown", (event) => {
  if (event.button || pointers.size === 2) return;
  pointers.set(event.pointerId, event.clientX);
  closeUp.setPointerCapture(event.pointerId);
  gesture = { ...begin(event), x: event.clientX };
});
closeUp.addEventListener("pointermove", ({ pointerId, clientX }) => {
  if (!pointers.has(pointerId) || pointers.get(pointerId) === clientX) return;
  pointers.set(pointerId, clientX);
  if (gesture && (gesture.moved ||= Math.abs(clientX - gesture.x) >= DRAG_PX)) gesture.move(clientX);
});
closeUp.addEventListener("pointerup", ({ pointerId, clientX }) => {
  if (!pointers.delete(pointerId)) return;
  if (gesture?.moved) gesture.end?.();
  else gesture?.tap?.(clientX);
  gesture = null;
});
closeUp.addEventListener("pointercancel", ({ pointerId }) => pointers.delete(pointerId) && dropGesture());
closeUp.addEventListener("dblclick", ({ clientX, offsetY }) => {
  const onHandle = actions.heldEdge !== null;
  if (offsetY >= RULER_PX && !onHandle && !actions.rallyAt(timeAt(clientX))) actions.add(timeAt(clientX));
});

/** Takes back what is being dragged, and says whether anything was. */
export function dropGesture() {
  if (!gesture) return false;
  gesture = null;
  actions.abandon();
  return true;
}

closeUp.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const [across, down] = [event.deltaX, event.deltaY].map((delta) => delta * (event.deltaMode ? WHEEL_PX.line : 1));
    if (event.shiftKey || Math.abs(across) > Math.abs(down)) look(view.start + ((across || down) * view.length) / closeUp.clientWidth);
    // A trackpad reports a pinch as a wheel with Ctrl.
    else zoom(2 ** (-down / (event.ctrlKey ? WHEEL_PX.pinch : WHEEL_PX.zoom)), timeAt(event.clientX));
  },
  { passive: false },
);

function jump({ clientX }) {
  const time = sheet.duration * shareAlong(whole, clientX);
  look(time - view.length / 2);
  seek(time);
}
whole.addEventListener("pointerdown", (event) => {
  if (event.button) return;
  actions.letGo();
  whole.setPointerCapture(event.pointerId);
  jump(event);
});
whole.addEventListener("pointermove", (event) => whole.hasPointerCapture(event.pointerId) && jump(event));
