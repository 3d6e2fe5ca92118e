// The labelling desk: a rally plays, one key judges it, and the next plays. Nothing waits for the server.

import { byId, on, onKeys, readJson, timecode, write } from "../dom.js";
import { screen } from "./screen.js";
import { judges, steps } from "./steps.js";

let queue, rallies;
/** The row that is on screen, or null, and what spoke for it when it came there. */
let current = null;
let wordThen;

const choices = () => [...document.querySelectorAll("[data-give]")];

function readQueue() {
  queue = readJson("queue") ?? { rallies: [] };
  rallies = new Map(queue.rallies.map((rally) => [rally.row, rally]));
}

/** Those that have no word, in this rater's order, and then the skipped. */
function waiting(words) {
  const skipped = [...words.values()].filter(({ kind, row }) => kind === "skip" && rallies.has(row));
  return [...queue.rallies.filter(({ row }) => !words.has(row)), ...skipped].map(({ row }) => row);
}

/** Without a row, the first that waits. */
function show(row) {
  const { words } = steps;
  current = (queue.stream && (row ?? waiting(words)[0])) ?? null;
  wordThen = words.get(current)?.id;
  if (current === null) screen.stop();
  else screen.play(queue.stream, rallies.get(current).playback);
  paint();
}

function paint() {
  const { words } = steps;
  const left = waiting(words);
  const next = left.find((row) => row !== current);
  if (current !== null && next !== undefined) screen.preload(queue.stream, rallies.get(next).playback);

  const skipped = left.filter((row) => words.has(row)).length;
  write(byId("count"), `${rallies.size - left.length} of ${rallies.size} scored${skipped ? `, ${skipped} skipped` : ""}`);
  byId("progress").value = rallies.size && 1 - left.length / rallies.size;
  byId("all-done").hidden = current !== null || left.length > 0 || !rallies.size;
  byId("desk").dataset.row = current ?? "";
  for (const button of choices()) button.setAttribute("aria-pressed", words.get(current)?.score === Number(button.dataset.give));
  for (const button of document.querySelectorAll("[data-give], [data-act]:not([data-act=faster])")) {
    button.disabled = button.dataset.act === "undo" ? !steps.last : current === null;
  }
  paintGiven([...words.values()].filter(({ row }) => rallies.has(row)).reverse());
}

const cards = new Map();

function paintGiven(latestFirst) {
  const list = byId("given");
  const grades = new Map(choices().map(({ dataset, textContent }) => [`${dataset.kind} ${Number(dataset.give)}`, textContent]));
  let before = list.firstElementChild;
  for (const { row, kind, score } of latestFirst) {
    const card = cards.get(row) ?? newCard(row);
    const worded = { skip: "Skipped", no_rally: "Rejected" }[kind] ?? grades.get(`${kind} ${score}`) ?? score.toFixed(2);
    write(card.querySelector(".word"), worded);
    card.className = `${kind}${row === current ? " current" : ""}`;
    if (card === before) before = card.nextElementSibling;
    else list.insertBefore(card, before);
  }
  while (list.childElementCount > latestFirst.length) list.lastElementChild.remove();
}

function newCard(row) {
  const card = byId("given-card").content.firstElementChild.cloneNode(true);
  card.dataset.again = row;
  card.querySelector("img").src = `${queue.pictures}${row}.jpg`;
  write(card.querySelector(".time"), timecode(rallies.get(row).span[0]));
  cards.set(row, card);
  return card;
}

function say(kind, score) {
  if (current === null) return;
  // Skipping one that was opened again leaves its score alone, and is nothing to undo.
  if (kind !== "skip" || !judges(steps.words.get(current))) steps.add(rallies.get(current), kind, score);
  show();
}

const give = (button) => button && say(button.dataset.kind, Number(button.dataset.give));

const actions = {
  skip: () => say("skip"),
  reject: () => say("no_rally"),
  replay: () => screen.replay(),
  pause: () => screen.pause(),
  faster: () => screen.faster(),
  undo() {
    const { last } = steps;
    if (!last) return;
    steps.undo(last);
    show(rallies.has(last.row) ? last.row : undefined);
  },
};

/** The rally on screen stays there, unless it has gone or was judged on another device. */
function catchUp() {
  const word = steps.words.get(current);
  if (!rallies.has(current) || (judges(word) && word.id !== wordThen)) show();
  else paint();
}

document.addEventListener("stepped", catchUp);
document.addEventListener("redrawn", () => {
  const before = queue;
  readQueue();
  const newRows = before.pictures !== queue.pictures;
  steps.read(newRows);
  if (newRows) cards.clear();
  if (newRows || before.stream !== queue.stream) show();
  else catchUp();
});

on("click", "[data-give]", give);
on("click", "[data-act]", (button) => actions[button.dataset.act]());
on("click", "[data-again]", (card) => show(Number(card.dataset.again)));
const digits = [..."0123456789"].map((key) => [key, () => give(document.querySelector(`[data-give][aria-keyshortcuts="${key}"]`))]);
const { undo, skip, reject, replay, pause, faster } = actions;
onKeys({ ...Object.fromEntries(digits), u: undo, backspace: undo, n: skip, x: reject, r: replay, f: faster, " ": pause });

readQueue();
show();
