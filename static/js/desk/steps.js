// A rater's steps on this video: those that the server has shown, and then those still on their way to it.

import { byId, readJson } from "../dom.js";
import { newId, send } from "../outbox.js";

const urls = byId("desk").dataset;
let shown = readJson("steps");
let unshown = [];
/** No undo is ever taken back, so these need no word from the server. */
const undone = new Set();

const changed = () => document.dispatchEvent(new Event("stepped"));
const standing = () => [...shown, ...unshown].filter(({ id }) => !undone.has(id));

export const judges = (step) => Boolean(step) && (step.score !== null || step.kind === "no_rally");

export const steps = {
  /** The step that speaks for each row, the latest last. The server's `Ratings` has the same rule. */
  get words() {
    const words = new Map();
    for (const step of standing()) {
      if (step.kind === "skip" && judges(words.get(step.row))) continue;
      words.delete(step.row);
      if (judges(step) || step.kind === "skip") words.set(step.row, step);
    }
    return words;
  },

  /** An import is undone as a whole, on its own page. */
  get last() {
    return standing().findLast(({ imported }) => !imported);
  },

  async add({ row, span: [start_s, end_s] }, kind, score = null) {
    const step = { id: newId(), row, kind, score };
    unshown.push(step);
    if (await send(urls.labels, { client_id: step.id, start_s, end_s, kind, score: score ?? "" })) return;
    unshown = unshown.filter((each) => each !== step);
    changed();
  },

  async undo({ id }) {
    undone.add(id);
    if (await send(urls.undos, { undoes: id })) return;
    undone.delete(id);
    changed();
  },

  /** Take in a push. A new analysis has rows of its own, which only the server can find for a step. */
  read(newRows) {
    shown = readJson("steps");
    const known = new Set(shown.map(({ id }) => id));
    unshown = newRows ? [] : unshown.filter(({ id }) => !known.has(id));
  },
};
