// What plays after the current rally: down the list, or through a choice of rallies. Fires "programmed" when that changes.

import { on, onKeys } from "../dom.js";
import { holds } from "../holding.js";
import { list } from "../list.js";
import { player } from "../player.js";
import { spoilerFree } from "./spoilers.js";

export const onMatch = () => Array.isArray(player.segments);
const playable = (row) => player.segments[row] && !player.segments[row].left_out;

/** Matches go in the order in which they first come up. */
export function inMatchOrder(rows) {
  const videos = rows.map((row) => player.segments[row].video);
  const place = (row) => videos.indexOf(player.segments[row].video);
  return rows.toSorted((one, other) => place(one) - place(other) || player.segments[one].span[0] - player.segments[other].span[0]);
}

/** These rows as they would be played. */
export const inOrder = (rows) => (spoilerFree() ? inMatchOrder(rows.filter(playable)) : rows);

/** The listed rallies that "Play all" plays. */
export const unseen = () => list.keys.filter((key) => list.rally(key).group !== "seen");

/** The list may be re-ranked while it is played, so it gives the best that has not had its turn, as many as it had. */
class DownTheList {
  played = [];
  count = unseen().length;

  reached(row) {
    if (!this.played.includes(row)) this.played.push(row);
  }

  beside(by) {
    const known = this.played.filter(playable);
    const again = known.includes(player.row) ? known[known.indexOf(player.row) + by] : undefined;
    if (again !== undefined || by < 0 || this.played.length >= this.count) return again;
    return unseen().find((key) => !this.played.includes(key));
  }
}

/** It stays as it was chosen, whatever is marked meanwhile. */
class Choice {
  constructor(rows) {
    this.rows = rows;
  }

  reached(row) {
    if (!onMatch()) holds.planned = this.rows.slice(this.rows.indexOf(row) + 1);
  }

  beside(by) {
    const rows = by > 0 ? this.rows.filter(playable) : this.rows.filter(playable).reverse();
    if (!onMatch() || player.row === null) return rows[rows.indexOf(player.row) + 1];
    // By time, so that it goes on from wherever the viewer has clicked on the timeline.
    const startOf = (row) => player.extent(row)[0];
    return rows.find((row) => by * (startOf(row) - startOf(player.row)) > 0);
  }
}

let running = null;

/** The rows of the choice that is being played, if one is. */
export const chosen = () => running?.rows;

function run(programme) {
  if (running === programme) return;
  running = programme;
  holds.planned = [];
  document.dispatchEvent(new Event("programmed"));
}

export const stop = () => run(null);

/** Go on with other rows, after the rally that is playing. */
export function rechoose(rows) {
  run(new Choice(rows));
  running.reached(player.row);
}

export function playRows(rows) {
  if (!rows.length) return;
  run(new Choice(rows));
  player.play(rows[0]);
}

function playAll() {
  const rows = inOrder(unseen());
  if (spoilerFree() || !rows.length) return playRows(rows);
  run(new DownTheList());
  player.play(rows[0]);
}

/** Where the current rally stood in the list, so that N goes on from there once it has left. */
let lastIndex = -1;

function listedBeside(by) {
  if (spoilerFree()) return player.started ? new Choice(inOrder(list.keys)).beside(by) : inOrder(list.keys)[0];
  const index = list.keys.indexOf(player.row);
  return list.keys[index < 0 && lastIndex >= 0 ? lastIndex + Math.min(by, 0) : index + by];
}

const step = (by) => player.play(running ? running.beside(by) : listedBeside(by));

player.following = () => running?.beside(1) ?? null;

document.addEventListener("rally", () => {
  lastIndex = list.keys.indexOf(player.row);
  if (player.row === null) stop();
  else running?.reached(player.row);
});
document.addEventListener("finished", stop);
document.addEventListener("spoilers", () => spoilerFree() && running && rechoose(inOrder(chosen() ?? unseen())));

on("click", "[data-play], [data-play-stretch]", stop);
on("pointerdown", "#timeline", () => chosen() || stop());
on("click", "[data-play-all]", playAll);
on("click", "[data-step]", (button) => step(Number(button.dataset.step)));
onKeys({ n: () => step(1), p: () => step(-1) }, "Playing", { "N P": "Next, previous rally" });
onKeys({ g: playAll }, "What to watch", { G: "The list, back to back" });
