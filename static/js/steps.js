// The marks and rounds that "Undo" goes back through. The page names each, since an undo may arrive much later.
//
// A step has its entry's `id`. A mark's has its `row` too, and what it replaced as `before`, if it was made here.

import { list } from "./list.js";

/** The latest last. One is `saved` once the server has it, and `shown` once a list has followed from it. */
let steps = [];
const taken = new Set();
let lastId, profile;

export async function addStep(step, accepted) {
  steps.push(step);
  step.saved = await accepted;
  if (!step.saved) steps = steps.filter((each) => each !== step);
}

/** Undefined when the page knows of no earlier one. */
export function takeStep() {
  const step = steps.pop();
  if (step) taken.add(step.id);
  return step;
}

/** When its undo was refused, the server's word on what is last counts again. */
export function returnStep({ id }) {
  taken.delete(id);
  lastId = undefined;
  follow();
}

function follow() {
  const { last, profile: shownProfile } = list.standing;
  if (profile !== shownProfile) [profile, steps, lastId] = [shownProfile, [], undefined];
  if (last?.id === lastId) return;
  lastId = last?.id;
  if (taken.has(lastId)) return;
  const at = steps.findIndex(({ id }) => id === lastId);
  // A step from elsewhere may not have come alone, so what lies under it is unknown.
  if (at < 0) steps = [...(last ? [{ ...last, saved: true, shown: true }] : []), ...steps.filter(({ saved }) => !saved)];
  else steps = steps.filter((step, index) => (index <= at ? (step.shown = true) : !step.shown));
}

document.addEventListener("listed", follow);
