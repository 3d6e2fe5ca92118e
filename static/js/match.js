// The match page: marking rallies, leaving them out, and playing down the list.

import { playReplay, showDetails } from "./details.js";
import { byId, on, onKeys, readJson } from "./dom.js";
import { send } from "./outbox.js";
import { player } from "./player.js";
import { showMoves } from "./reorder.js";
import { excludeSelection } from "./selection.js";
import { onSingleClick, toggleRally } from "./stretches.js";
import { startTimeline } from "./timeline.js";
import { Unconfirmed } from "./unconfirmed.js";

const urls = byId("match").dataset;

let standing;
const readStanding = () => (standing = readJson("standing") ?? { scores: [], places: [], marks: {}, listed: [] });
readStanding();
document.addEventListener("redrawn", readStanding);

const marks = new Unconfirmed((row) => standing.marks[row] ?? null, paint);
const scoreOf = (row) => standing.scores[row].toFixed(2);
/** The buttons under the player speak for the current rally. */
const rowOf = (element) => Number(element.closest("[data-row]")?.dataset.row ?? player.row);

function paint() {
  const { row } = player;
  for (const button of document.querySelectorAll("[data-mark]")) {
    button.setAttribute("aria-pressed", String(marks.get(rowOf(button))) === button.dataset.mark);
  }
  const place = standing.places[row];
  showDetails(place && `No. ${place} of ${standing.places.filter(Boolean).length} · ${scoreOf(row)}`);
}

function toggle(row, satisfying) {
  if (!standing.places[row]) return;
  const value = marks.get(row) === satisfying ? null : satisfying;
  marks.enter(row, value, urls.marks, { ...player.span(row), satisfying: value ?? "" });
}

/** Where the current rally stood in the list, so that N goes on from there once it is left out. */
let lastIndex = -1;
document.addEventListener("rally", () => (lastIndex = standing.listed.indexOf(player.row)));

function step(by) {
  const gone = !standing.places[player.row] && lastIndex >= 0;
  const row = standing.listed[gone ? lastIndex + Math.min(by, 0) : standing.listed.indexOf(player.row) + by];
  if (row !== undefined) player.play(row);
}

let playingAll = false;
on("click", "[data-play], [data-replay], [data-play-stretch], #timeline", () => {
  playingAll = false;
  // The list of what is left out lies far enough down to scroll the video away.
  document.querySelector(".screen").scrollIntoView({ block: "nearest", behavior: "smooth" });
});
on("click", "[data-play-all]", () => {
  playingAll = true;
  player.play(standing.listed[0]);
});
document.addEventListener("rallyended", () => playingAll && step(1));

on("click", "[data-mark]", (button) => toggle(rowOf(button), button.dataset.mark === "true"));
onSingleClick("[data-exclude], [data-restore]", (button) => toggleRally(rowOf(button)));
on("click", "[data-replay]", (button) => playReplay(button.value));
on("click", "[data-step]", (button) => step(Number(button.dataset.step)));
on("click", "#submit-round", () => {
  byId("cards").scrollTo({ top: 0, behavior: "smooth" });
  const hidden = byId("list-head").getBoundingClientRect().top - document.querySelector(".screen").offsetHeight;
  if (hidden < 0) scrollBy({ top: hidden, behavior: "smooth" });
});

/** The card that was reached with Tab, or else the current rally. */
let tabbedTo = null;
on("keyup", "body", (_, { key, target }) => {
  if (key === "Tab") tabbedTo = target.closest("[data-row]") && rowOf(target);
});
document.addEventListener("rally", () => (tabbedTo = null));
const markByKey = (satisfying) => () => toggle(tabbedTo ?? player.row, satisfying);

// Its code is loaded only for those who open it.
const toggleSeen = () => byId("timeline") && import("./seen/panel.js").then((panel) => panel.toggle());
on("click", "[data-toggle-seen]", toggleSeen);

onKeys({
  s: markByKey(true),
  x: markByKey(false),
  n: () => step(1),
  p: () => step(-1),
  r: () => {
    playingAll = false;
    playReplay();
  },
  e: () => excludeSelection() || toggleRally(tabbedTo ?? player.row),
  v: toggleSeen,
});

document.addEventListener("rally", paint);
document.addEventListener("watched", () => send(urls.plays, player.span(player.row)));
startTimeline(scoreOf);
showMoves(() => standing.places);
