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
  ace: (value) => (value ? value.toPrecision(2) : "none"),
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
  byId("now").hidden = standing.places[row] === undefined;
  if (byId("now").hidden) return;
  const { span, features } = player.segments[row];
  byId("now-title").textContent = `${timecode(span[0])} to ${timecode(span[1])}`;
  byId("now-standing").textContent = `Number ${standing.places[row]} of ${standing.places.length} · score ${scoreOf(row)}`;
  for (const cell of document.querySelectorAll("[data-feature]")) {
    const value = features[cell.dataset.feature];
    cell.textContent = value === null ? "–" : FEATURES[cell.dataset.feature](value);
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
onKeys({ s: () => toggle(player.row, true), x: () => toggle(player.row, false), n: () => step(1), p: () => step(-1) });

document.addEventListener("rally", paint);
document.addEventListener("watched", () => send(urls.plays, player.span(player.row)));
startTimeline(scoreOf);
showMoves(() => standing.places);
