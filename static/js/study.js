// A participant's round: a rally plays, one key or tap marks it, and the next unmarked one plays.

import { byId, on, onKeys, toast } from "./dom.js";
import { player, rowOf } from "./player.js";
import { Unconfirmed } from "./unconfirmed.js";

const card = (row) => byId(`rally-${row}`);
const marks = new Unconfirmed((row) => card(row)?.dataset.given ?? "", paint);
const rows = (selector = ".card") => [...document.querySelectorAll(selector)].map(rowOf);
const unmarked = () => rows(".card[data-asked]").filter((row) => !marks.get(row));

function paint() {
  for (const button of document.querySelectorAll("[data-mark]")) {
    button.setAttribute("aria-pressed", marks.get(rowOf(button)) === button.dataset.mark);
  }
}

function mark(row, satisfying) {
  if (!card(row)) return;
  const due = unmarked().includes(row);
  marks.enter(row, satisfying, byId("cards").dataset.marks, { row, satisfying });
  const [next] = unmarked();
  if (next !== undefined && row === player.row) player.play(next);
  else if (next === undefined && due) toast("Every rally is marked. Submit the round.");
}

function step(by) {
  const row = rows()[rows().indexOf(player.row) + by];
  if (row !== undefined) player.play(row);
}

let round;

function beginRound() {
  const now = byId("cards")?.dataset.round;
  if (now === round) return;
  const [next] = unmarked();
  if (round && now) toast(`Round ${now}: ${next === undefined ? "nothing new to mark. Submit it to go on." : "here is your new list."}`);
  round = now;
  if (now) player.cue(next ?? rows()[0]);
}

on("click", "[data-mark]", (button) => mark(rowOf(button), button.dataset.mark));
on("click", "[data-step]", (button) => step(Number(button.dataset.step)));
onKeys({ s: () => mark(player.row, "true"), x: () => mark(player.row, "false"), n: () => step(1), p: () => step(-1) }, "Marking", {
  "S X": "Satisfying, not for me",
  "N P": "Next, previous",
});
document.addEventListener("rally", paint);
document.addEventListener("redrawn", beginRound);
beginRound();
