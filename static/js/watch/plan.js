// "I have 5 minutes": the slider from the best rally to the whole match, and the buttons that play it.

import { drawChosen } from "../curve.js";
import { byId, held, on, onKeys, timecode, write } from "../dom.js";
import { list } from "../list.js";
import { player } from "../player.js";
import { recall, remember } from "../storage.js";
import { BEST, EVERY, fitting, stopsFor, total, WHOLE } from "./fitting.js";
import { chosen, inMatchOrder, inOrder, onMatch, playRows, rechoose, stop, unseen } from "./programme.js";
import { spoilerFree } from "./spoilers.js";

const slider = byId("budget");
let wanted = Number(recall("reelrank.budget") ?? 300);
let stops = [];
/** Whether what is playing is the slider's choice. */
let own = false;

const lengthOf = (row) => player.playback(row)[1] - player.playback(row)[0];

/** From the best down. The segments of a listed moment share a place, and its card stands for them all. */
function ranked() {
  const { places } = list.standing;
  if (!places) return onMatch() ? [] : unseen().filter((key) => player.segments[key]);
  const byPlace = [];
  for (const [row, place] of places.entries()) {
    const kept = place && player.segments[row] && !player.segments[row].left_out;
    if (kept && (byPlace[place] === undefined || player.moments.get(row))) byPlace[place] = row;
  }
  return byPlace.filter(() => true);
}

/** The stop that is nearest to the wish without passing it, so that a wish outlives a shorter match. */
function budget(rows) {
  if (!spoilerFree() && wanted >= total(rows.map(lengthOf))) return stops.findLast((time) => time <= Math.max(wanted, EVERY));
  return stops.findLast((time) => time <= wanted);
}

function choose(rows, seconds) {
  const welcome = seconds >= EVERY ? rows : rows.filter((row) => list.mark(row) !== false);
  const picked = fitting(welcome.map(lengthOf), seconds).map((index) => welcome[index]);
  return onMatch() ? inMatchOrder(picked) : inOrder(picked);
}

function wordsFor(seconds, [one]) {
  const named = { [BEST]: `The best ${one}`, [EVERY]: onMatch() ? `Every ${one}` : "The whole list", [WHOLE]: "The whole video" };
  return named[seconds] ?? `I have ${seconds < 60 ? `${seconds} seconds` : seconds === 60 ? "1 minute" : `${seconds / 60} minutes`}`;
}

/** Brings the slider up to date, and gives what it stands for. */
function paint() {
  const rows = ranked();
  stops = [...stopsFor(spoilerFree() ? null : rows.map(lengthOf)), ...(onMatch() ? [WHOLE] : [])];
  const seconds = budget(rows);
  const picked = choose(rows, seconds);
  const spans = seconds === WHOLE ? [[0, player.duration]] : (chosen() && own ? chosen() : picked).map((row) => player.playback(row)).filter(Boolean);
  const nouns = (byId("timeline")?.dataset.noun ?? "rally,rallies").split(",");
  const holds = seconds === WHOLE ? "Uncut" : `${spans.length} ${nouns[spans.length === 1 ? 0 : 1]}`;
  byId("plan").classList.toggle("unusable", !rows.length || !player.video);
  Object.assign(slider, { max: stops.length - 1, value: stops.indexOf(seconds), ariaValueText: wordsFor(seconds, nouns) });
  slider.style.setProperty("--share", slider.value / slider.max);
  write(byId("budget-words"), slider.ariaValueText);
  write(byId("budget-holds"), `${holds} · ${timecode(total(spans.map(([from, to]) => to - from)))}`);
  drawChosen(spans);
  return { seconds, picked };
}

function wish(seconds) {
  wanted = seconds;
  remember("reelrank.budget", seconds);
  const { picked } = paint();
  if (own && chosen()) adopt(rechoose, picked);
}

function adopt(how, rows) {
  how(rows);
  own = true;
  paint();
}

function watch() {
  const { seconds, picked } = paint();
  if (seconds !== WHOLE) return adopt(playRows, picked);
  stop();
  player.playSpan([0, player.duration]);
}

function playEvery() {
  wish(EVERY);
  watch();
}

const nudge = (by) => held(() => wish(stops[slider.valueAsNumber + by] ?? wanted));

if (slider) {
  document.addEventListener("listed", ({ detail }) => detail.whole && queueMicrotask(paint));
  document.addEventListener("spoilers", paint);
  document.addEventListener("programmed", () => {
    own = false;
    paint();
  });
  on("input", "#budget", () => wish(stops[slider.valueAsNumber]));
  on("keydown", "#budget", (_, { key }) => key === "Enter" && watch());
  on("click", "#watch", watch);
  on("click", "[data-play-every]", playEvery);
  onKeys({ w: watch, "(": nudge(-1), ")": nudge(1) }, "What to watch", { W: "What fits in your time", "( )": "Less, more time" });
  if (byId("match")) onKeys({ d: playEvery }, "What to watch", { D: "Every rally, without dead time" });
}
