// What every list of rallies does: marking, undoing, and playing down the list. Fires "marked".

import { playReplay, showDetails } from "./details.js";
import { byId, on, onKeys, toast } from "./dom.js";
import { holds } from "./holding.js";
import { list } from "./list.js";
import { newId, send } from "./outbox.js";
import { player, rowOf } from "./player.js";
import { addStep, returnStep, takeStep } from "./steps.js";
import { Unconfirmed } from "./unconfirmed.js";

const { entries } = byId("side").dataset;

export const marks = new Unconfirmed((row) => list.mark(row), paint, "listed");

function paint() {
  for (const button of document.querySelectorAll("[data-mark]")) {
    const pressed = String(String(marks.get(rowOf(button))) === button.dataset.mark);
    if (button.getAttribute("aria-pressed") !== pressed) button.setAttribute("aria-pressed", pressed);
  }
  showDetails();
}

function toggle(row, satisfying) {
  if (list.score(row) === undefined) return;
  const [id, before] = [newId(), marks.get(row)];
  const value = before === satisfying ? null : satisfying;
  addStep({ id, row, before }, marks.enter(row, value, `${entries}marks/`, { client_id: id, ...player.span(row), satisfying: value ?? "" }));
  // Without a connection no new footer comes, and these can wait in the outbox like the mark.
  for (const button of byId("round").querySelectorAll("button")) button.disabled = false;
  document.dispatchEvent(new CustomEvent("marked", { detail: { row, value } }));
}

document.addEventListener("entered", ({ detail: { url, id, accepted } }) => url === `${entries}rounds/` && addStep({ id }, accepted));

async function undo() {
  if (!byId("round")) return;
  const step = takeStep();
  if (!step) return toast(list.standing.last ? "Nothing more can be undone until the server answers." : "There is nothing to undo in this session.");
  const { id, row, before } = step;
  const post = [`${entries}undo/`, { undoes: id }];
  if (!(await (row === undefined ? send(...post) : marks.enter(row, before ?? null, ...post)))) return returnStep(step);
  if (before === undefined) marks.forget();
  toast("Undone.");
}

/** Where the current rally stood in the list, so that N goes on from there once it has left. */
let lastIndex = -1;
document.addEventListener("rally", () => (lastIndex = list.keys.indexOf(player.row)));

function step(by) {
  const index = list.keys.indexOf(player.row);
  const row = list.keys[index < 0 && lastIndex >= 0 ? lastIndex + Math.min(by, 0) : index + by];
  if (row !== undefined) player.play(row);
}

/** Those that "Play all" has been through, while it runs. The list may be re-ranked under it. */
let playedAll = null;
export const stopPlayingAll = () => (playedAll = null);

function playOn() {
  const row = list.keys.find((key) => !playedAll.has(key) && list.rally(key).group !== "seen");
  if (row === undefined) return stopPlayingAll();
  playedAll.add(row);
  player.play(row);
}

on("click", "[data-play], [data-replay]", stopPlayingAll);
on("click", "[data-play-all]", () => {
  playedAll = new Set();
  playOn();
});
document.addEventListener("rally", () => playedAll?.add(player.row));
document.addEventListener("rallyended", () => playedAll && playOn());
on("click", "[data-play]", () => document.querySelector(".screen").scrollIntoView({ block: "nearest", behavior: "smooth" }));

on("click", "[data-mark]", (button) => toggle(rowOf(button), button.dataset.mark === "true"));
on("click", "[data-undo-latest]", undo);
on("click", "[data-replay]", (button) => playReplay(button.value));
on("click", "[data-step]", (button) => step(Number(button.dataset.step)));
on("click", "#submit-round", () => {
  byId("cards").scrollTo({ top: 0, behavior: "smooth" });
  const hidden = byId("list-head").getBoundingClientRect().top - document.querySelector(".screen").offsetHeight;
  if (hidden < 0) scrollBy({ top: hidden, behavior: "smooth" });
});

/** What a key acts on: the card that was reached with Tab, or else the current rally. */
export const chosenRow = () => holds.tabbedTo ?? player.row;

// Its code is loaded only for those who open it.
const toggleHeat = () => import("./heat/panel.js").then((panel) => panel.toggle());
on("click", "[data-toggle-heat]", toggleHeat);

onKeys({
  h: toggleHeat,
  s: () => toggle(chosenRow(), true),
  x: () => toggle(chosenRow(), false),
  u: undo,
  n: () => step(1),
  p: () => step(-1),
  r: () => {
    stopPlayingAll();
    playReplay();
  },
});

document.addEventListener("rally", paint);
document.addEventListener("watched", () => send(`${entries}plays/`, player.span(player.row)));
