// The words, handles and buttons that go with the canvases.

import { byId, timecode, write } from "../dom.js";
import { chosen, heldEdge } from "./actions.js";
import { canRedo, canUndo, history, isSaving, lengthOf, rallies, sheet } from "./changes.js";
import { exactly, paint } from "./drawing.js";
import { now, video } from "./playhead.js";
import { shareOf, view } from "./view.js";

const DONE = { trim: "Trimmed", split: "Split", merge: "Merged", add: "Added", exclude: "Left out", restore: "Restored" };

const button = (name) => document.querySelector(`button[data-do="${name}"]`);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

function showEdges(rally) {
  byId("edges").hidden = !rally || rally.out;
  for (const handle of document.querySelectorAll(".handle")) {
    const edge = Number(handle.dataset.edge);
    handle.hidden = byId("edges").hidden;
    if (handle.hidden) continue;
    const time = rally.span[edge];
    const row = document.querySelector(`[data-of="${edge}"]`);
    handle.style.left = `${100 * shareOf(time)}%`;
    Object.assign(handle, { ariaValueMin: 0, ariaValueMax: sheet.duration, ariaValueNow: time, ariaValueText: exactly(time) });
    for (const element of [handle, row]) element.classList.toggle("held", edge === heldEdge);
    write(row.querySelector("[data-show]"), exactly(time));
  }
}

function showChosen(rally, all) {
  const noun = sheet.noun[0].toUpperCase() + sheet.noun.slice(1);
  const kept = all.filter(({ out }) => !out);
  const number = kept.findIndex(({ span }) => span[0] === rally?.span[0]) + 1;
  write(byId("chosen-title"), rally ? (rally.out ? `${noun} left out` : `${noun} ${number} of ${kept.length}`) : `No ${sheet.noun} chosen`);
  write(byId("chosen-note"), rally ? `Lasts ${lengthOf(rally.span).toFixed(2)} s` : "Choose one on the timeline, or add one at the playhead.");
  write(byId("remove-word"), rally?.out ? "Restore" : "Delete");
  button("watch").hidden = !rally;
}

function showHistory() {
  const [list, changes] = [byId("changes"), history().reverse()];
  const key = String(changes.map(({ id, by }) => id + by));
  byId("no-changes").hidden = changes.length > 0;
  [button("undo").disabled, button("redo").disabled] = [!canUndo(), !canRedo()];
  if (list.dataset.key === key) return;
  list.dataset.key = key;
  const line = ({ kind, span, by = "" }) => {
    const link = make("button", { textContent: `${DONE[kind]} ${timecode(span[0])}–${timecode(span[1])}` });
    link.dataset.span = JSON.stringify(span);
    link.append(make("span", { className: "hint clip", textContent: by }));
    return make("li").appendChild(link).parentNode;
  };
  list.replaceChildren(...changes.map(line));
}

function progress() {
  const { dataset, textContent } = byId("measuring");
  if (isSaving()) return "Saving…";
  if (dataset.behind) return dataset.failed ? "Not measured" : textContent || "Measuring…";
  return history().length ? "Saved and measured" : "";
}

export function draw() {
  const [all, rally] = [rallies(), chosen()];
  paint(all, rally);
  showEdges(rally);
  showChosen(rally, all);
  showHistory();
  write(byId("progress"), progress());
  write(byId("now"), exactly(now()));
  byId("play").ariaLabel = video.paused ? "Play" : "Pause";
  Object.assign(byId("close-up").dataset, view);
  byId("done").hash = `t=${Math.ceil(100 * now()) / 100}`;
}
