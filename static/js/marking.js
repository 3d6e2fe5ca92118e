// What every list of rallies does: marking and undoing. Fires "marked".

import { playReplay, showDetails } from "./details.js";
import { byId, on, onKeys, toast } from "./dom.js";
import { holds } from "./holding.js";
import { list } from "./list.js";
import { newId, send } from "./outbox.js";
import { player, rowOf } from "./player.js";
import { addStep, returnStep, takeStep } from "./steps.js";
import { Unconfirmed } from "./unconfirmed.js";
import "./watch/programme.js";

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

on("click", "[data-play]", () => document.querySelector(".screen").scrollIntoView({ block: "nearest", behavior: "smooth" }));

on("click", "[data-mark]", (button) => toggle(rowOf(button), button.dataset.mark === "true"));
on("click", "[data-undo-latest]", undo);
on("click", "[data-replay]", (button) => playReplay(button.value));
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

onKeys({ s: () => toggle(chosenRow(), true), x: () => toggle(chosenRow(), false), u: undo }, "Marking", {
  "S X": "Satisfying, not for me",
  U: "Undo the last mark or round",
});
onKeys({ r: () => playReplay() }, "Playing", { R: "The rally's replay" });
onKeys({ h: toggleHeat }, "Looking closer", { H: "Where the network looked" });

document.addEventListener("rally", paint);
document.addEventListener("watched", () => send(`${entries}plays/`, player.span(player.row)));
