// The stretches that are left out: playing one, leaving out and restoring, and undoing either.

import "./correct/link.js";
import { byId, on, onKeys, timecode, toast } from "./dom.js";
import { newId, send } from "./outbox.js";
import { player } from "./player.js";

const urls = byId("match")?.dataset;
const spanOf = ({ dataset }) => [Number(dataset.start), Number(dataset.end)];

let listed;
const read = () => (listed = [...document.querySelectorAll("#left-out li")].map((line) => ({ span: spanOf(line), label: line.dataset.label })));
read();
document.addEventListener("redrawn", read);

export const stretches = () => listed;
export const stretchAt = (seconds) => listed.find(({ span }) => span[0] <= seconds && seconds < span[1]);
export const mayEdit = () => byId("timeline")?.dataset.editable !== undefined;

let offer;

/** Leave out ("exclude") or "restore" a span, for everyone. */
export async function edit(kind, [start_s, end_s]) {
  const client_id = newId();
  if (!mayEdit() || !(await send(urls.edits, { kind, start_s, end_s, client_id }))) return;
  offer?.remove();
  offer = toast(`${kind === "exclude" ? "Left out" : "Restored"} ${timecode(start_s)} to ${timecode(end_s)}.`, "offer");
  offer.appendChild(Object.assign(document.createElement("button"), { textContent: "Undo" })).dataset.undo = client_id;
}

/** Leave a rally or a whole moment out, or restore it with its lead-in and its reaction. */
export function toggleRally(row) {
  const rally = player.segments[row];
  if (rally) edit(rally.left_out ? "restore" : "exclude", rally.left_out ? rally.playback : player.extent(row));
}

function undo(button) {
  offer?.remove();
  if (button) send(urls.undos, { undoes: button.dataset.undo });
}

// After the first half of a double click, another line or card may have moved under the pointer.
export const onSingleClick = (selector, handler) => on("click", selector, (button, event) => event.detail < 2 && handler(button));

on("click", "[data-play-stretch]", (button) => player.playSpan(spanOf(button.closest("[data-start]"))));
onSingleClick("[data-restore-stretch]", (button) => edit("restore", spanOf(button.closest("[data-start]"))));
onSingleClick("[data-undo]", undo);
// The toast is there before the push that brings the list's own button up to date.
onKeys({ z: () => undo(document.querySelector(".toast [data-undo]") ?? byId("undo")) }, "Leaving out", { Z: "Undo the last edit" });
