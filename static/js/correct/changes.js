// The rallies as the user should see them: what the server has, then what is on its way, then what is being dragged.
//
// A change has a `kind` and the `span` of time that it is about. A correction also has the `spans` that
// the rallies there now have (library/corrections/spans.py). Fires "changed".

import { byId, readJson } from "../dom.js";
import { newId, send } from "../outbox.js";

const urls = byId("bench").dataset;

export let sheet = readJson("sheet");
let waiting = [];
let draft = null;
const undone = [];
/** By id, the rallies that a change made here has replaced, so that its undoing shows at once. */
const replaced = new Map();

export const lengthOf = ([start, end]) => end - start;
export const shared = (one, other) => Math.min(one[1], other[1]) - Math.max(one[0], other[0]);
const announce = () => document.dispatchEvent(new Event("changed"));

function swapped(rallies, span, others) {
  return [...rallies.filter((rally) => shared(rally.span, span) <= 0), ...others].sort((one, other) => one.span[0] - other.span[0]);
}

function applied(rallies, { kind, span, spans, undoes }) {
  if (kind === "undo") return replaced.has(undoes) ? swapped(rallies, span, replaced.get(undoes)) : rallies;
  if (spans.length) return swapped(rallies, span, spans.map((each) => ({ span: each, out: false, drawn: true })));
  return rallies.map((rally) => (2 * shared(rally.span, span) >= lengthOf(rally.span) ? { ...rally, out: kind === "exclude" } : rally));
}

export const settledRallies = () => waiting.reduce(applied, sheet.rallies);
export const rallies = () => (draft ? applied(settledRallies(), draft) : settledRallies());

/** The changes that stand, oldest first. */
export function history() {
  const gone = new Set(waiting.map(({ undoes }) => undoes));
  return [...sheet.changes, ...waiting].filter(({ id, kind }) => kind !== "undo" && !gone.has(id));
}

export const isSaving = () => Boolean(draft) || waiting.length > 0;
export const canUndo = () => Boolean(draft) || history().length > 0;
export const canRedo = () => !draft && undone.length > 0;

async function post(change, url, fields) {
  const id = newId();
  replaced.set(id, settledRallies().filter((rally) => shared(rally.span, change.span) > 0));
  waiting.push({ ...change, id });
  announce();
  if (await send(url, { ...fields, client_id: id })) return;
  waiting = waiting.filter((each) => each.id !== id);
  announce();
}

function enter({ kind, span, spans }) {
  const fields = { kind, start_s: span[0], end_s: span[1] };
  if (spans.length) post({ kind, span, spans }, urls.corrections, { ...fields, spans_s: JSON.stringify(spans) });
  else post({ kind, span, spans }, urls.edits, fields);
}

export function make(change) {
  undone.length = 0;
  enter(change);
}

/** Show a change that may still move. Null takes it back. */
export function sketch(change) {
  draft = change;
  announce();
}

export function keepSketch() {
  const change = draft;
  draft = null;
  if (change) make(change);
}

/** Both give the change, if there was one. */
export function undo() {
  const last = history().at(-1);
  if (!last) return null;
  undone.push(last);
  post({ kind: "undo", span: last.span, undoes: last.id }, urls.undos, { undoes: last.id });
  return last;
}

export function redo() {
  const last = undone.pop();
  if (last) enter(last);
  return last;
}

document.addEventListener("redrawn", () => {
  sheet = readJson("sheet");
  // The outbox keeps its order, so all before the last that has arrived have arrived too.
  waiting = waiting.slice(waiting.findLastIndex(({ id }) => sheet?.received.includes(id)) + 1);
  announce();
});
