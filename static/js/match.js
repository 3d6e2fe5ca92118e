// The match page: marking rallies, playing down the list, and the panel on the current rally.

import { byId, on, onKeys, readJson, timecode } from "./dom.js";
import { send } from "./outbox.js";
import { player } from "./player.js";
import { showMoves } from "./reorder.js";
import { startTimeline } from "./timeline.js";
import { Unconfirmed } from "./unconfirmed.js";

const urls = byId("match").dataset;
const seconds = (value) => `${value.toFixed(1)} s`;
const FEATURES = {
  ammv: (value) => value.toFixed(3),
  dsr: (value) => `${value.toFixed(2)} / s`,
  ace: (value) => (value ? `${value.toFixed(1)} ×` : "none"),
  apes: (value) => `${value.toFixed(0)} Hz`,
  hd: seconds,
  cd: seconds,
  esd: seconds,
};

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
  if (standing.places[row] === undefined) return void (byId("now").hidden = true);
  const { span, features } = player.segments[row];
  byId("now-title").textContent = `${timecode(span[0])} to ${timecode(span[1])}`;
  byId("now-standing").textContent = `No. ${standing.places[row]} of ${standing.places.length} · ${scoreOf(row)}`;
  for (const cell of document.querySelectorAll("[data-feature]")) {
    const value = features[cell.dataset.feature];
    cell.textContent = value === null ? "–" : FEATURES[cell.dataset.feature](value);
  }
  if (byId("now").hidden) {
    // On a phone the panel opens above the list, which must not jump under the finger.
    const top = byId("cards").getBoundingClientRect().top;
    byId("now").hidden = false;
    scrollBy(0, byId("cards").getBoundingClientRect().top - top);
  }
}

function toggle(row, satisfying) {
  if (row === null) return;
  const value = marks.get(row) === satisfying ? null : satisfying;
  marks.enter(row, value, urls.marks, { ...player.span(row), satisfying: value ?? "" });
}

function step(by) {
  const row = standing.listed[standing.listed.indexOf(player.row) + by];
  if (row !== undefined) player.play(row);
}

let playingAll = false;
on("click", "[data-play], #timeline", () => (playingAll = false));
on("click", "[data-play-all]", () => {
  playingAll = true;
  player.play(standing.listed[0]);
});
document.addEventListener("rallyended", () => playingAll && step(1));

on("click", "[data-mark]", (button) => toggle(rowOf(button), button.dataset.mark === "true"));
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
onKeys({ s: markByKey(true), x: markByKey(false), n: () => step(1), p: () => step(-1) });

document.addEventListener("rally", paint);
document.addEventListener("watched", () => send(urls.plays, player.span(player.row)));
startTimeline(scoreOf);
showMoves(() => standing.places);
