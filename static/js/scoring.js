// The scoring page: a rally plays, one key or tap scores it, and the next unscored one plays.

import { byId, on, onKeys, toast } from "./dom.js";
import { player } from "./player.js";
import { Unconfirmed } from "./unconfirmed.js";

const card = (row) => byId(`rally-${row}`);
const scores = new Unconfirmed((row) => card(row)?.dataset.score ?? "", paint);
/** A rally that is left out has no card. */
const rows = () => [...player.segments.keys()].filter(card);
const unscored = () => rows().filter((row) => !scores.get(row));

function paint() {
  for (const row of rows()) card(row).querySelector(".given").textContent = scores.get(row);
  for (const button of document.querySelectorAll(".steps button")) {
    button.setAttribute("aria-pressed", scores.get(player.row) === button.dataset.give);
  }
  if (player.row === null) return;
  const number = rows().indexOf(player.row) + 1;
  byId("asking").textContent = number ? `How exciting is rally ${number}?` : "This one is left out, and takes no score.";
}

function give(score) {
  const { row } = player;
  if (!card(row)) return;
  const wasUnscored = !scores.get(row);
  scores.enter(row, score, byId("desk").dataset.labels, { ...player.span(row), score });
  if (!score) return;
  const left = unscored();
  if (left.length) player.play(left.find((other) => other > row) ?? left[0]);
  else if (wasUnscored) toast("Every rally of this match is scored.");
}

function step(by) {
  const row = by > 0 ? rows().find((other) => other > player.row) : rows().findLast((other) => other < player.row);
  if (row !== undefined) player.play(row);
}

const digits = Object.fromEntries([..."1234567890"].map((key, i) => [key, () => give(((i + 1) / 10).toFixed(1))]));

on("click", "[data-give]", (button) => give(button.dataset.give));
on("click", "[data-step]", () => step(1));
onKeys({ ...digits, backspace: () => give(""), n: () => step(1), p: () => step(-1) });

document.addEventListener("rally", paint);
const start = () => player.row === null && player.cue(unscored()[0] ?? rows()[0]);
document.addEventListener("redrawn", start);
start();
