// The part of the video that the close-up shows. Fires "viewed".

import { sheet } from "./changes.js";
import { clamp } from "./playhead.js";

const NARROWEST_S = 1;

export const view = { start: 0, length: 90 };

export function look(start, length = view.length) {
  view.length = clamp(length, Math.min(NARROWEST_S, sheet.duration), sheet.duration);
  view.start = clamp(start, 0, sheet.duration - view.length);
  document.dispatchEvent(new Event("viewed"));
}

export const shareOf = (seconds) => (seconds - view.start) / view.length;
const isInView = (seconds) => shareOf(seconds) >= 0 && shareOf(seconds) <= 1;

/** This time keeps its place. Out of view, it comes to the middle. */
export function zoom(factor, seconds) {
  const length = clamp(view.length / factor, NARROWEST_S, sheet.duration);
  look(seconds - length * (isInView(seconds) ? shareOf(seconds) : 0.5), length);
}

export function reveal(seconds) {
  if (!isInView(seconds)) look(seconds - view.length / 4);
}

/** A second time, the whole video. */
export function fit(span) {
  const before = { ...view };
  const margin = span && Math.max((span[1] - span[0]) / 4, 2);
  if (span) look(span[0] - margin, span[1] - span[0] + 2 * margin);
  if (view.start === before.start && view.length === before.length) look(0, sheet.duration);
}
