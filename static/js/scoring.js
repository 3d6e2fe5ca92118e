// The scoring page: a rally plays, one key or tap scores it, and the next unscored one plays.

import { byId, on, onKeys, toast } from "./dom.js";
import { player } from "./player.js";
import { Unconfirmed } from "./unconfirmed.js";

const card = (row) => byId(`rally-${row}`);
const scores = new Unconfirmed((row) => card(row)?.dataset.score ?? "", paint);
const unscored = () => [...player.segments.keys()].filter((row) => !scores.get(row));

function paint() {
  for (const row of player.segments.keys()) card(row).querySelector(".given").textContent = scores.get(row);
  for (const button of document.querySelectorAll(".steps button")) {
    button.setAttribute("aria-pressed", scores.get(player.row) === button.dataset.give);
  }
  if (player.row !== null) byId("asking").textContent = `How exciting is rally ${player.row + 1}?`;
}

function give(score) {
  const { row } = player;
  if (row === null) return;
  const wasUnscored = !scores.get(row);
  scores.enter(row, score, byId("desk").dataset.labels, { ...player.span(row), score });
  if (!score) return;
  const left = unscored();
  if (left.length) player.play(left.find((other) => other > row) ?? left[0]);
  else if (wasUnscored) toast("Every rally of this match is scored.");
}

const step = (by) => player.segments[player.row + by] && player.play(player.row + by);
const digits = Object.fromEntries([..."1234567890"].map((key, i) => [key, () => give(((i + 1) / 10).toFixed(1))]));

on("click", "[data-give]", (button) => give(button.dataset.give));
on("click", "[data-step]", () => step(1));
onKeys({ ...digits, backspace: () => give(""), n: () => step(1), p: () => step(-1) });

document.addEventListener("rally", paint);
const start = () => player.row === null && player.cue(unscored()[0] ?? 0);
document.addEventListener("redrawn", start);
start();
