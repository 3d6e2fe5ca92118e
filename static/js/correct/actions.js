// What can be done to the chosen rally, whether by pointer, key or button.

import { toast } from "../dom.js";
import * as changes from "./changes.js";
import { lengthOf, rallies, shared, sheet } from "./changes.js";
import { clamp, frameAt, framesOn, now, show } from "./playhead.js";
import { reveal } from "./view.js";

/** Nudges that follow so closely are one change. */
const NUDGES_MS = 700;
const NEW_RALLY_S = 8;
/** Restored with a rally, so that it has its lead-in and its reaction. */
const [BEFORE_S, AFTER_S] = [2, 5];

let chosenSpan = null;
/** 0 or 1 while the arrow keys move the chosen rally's start or end. */
export let heldEdge = null;
/** The rally as it was before the edge that is being moved. */
let trimming = null;
let nudging;

const toMs = (seconds) => Math.round(1000 * seconds) / 1000;
/** The analysis may put an edge between two frames. */
const firstFrame = ([start]) => (frameAt(start) < start ? frameAt(start, 1) : start);
export const rallyAt = (seconds) => rallies().find(({ span }) => span[0] <= seconds && seconds < span[1]);

/** By time, since any change may renumber the rallies. */
export function chosen() {
  const near = chosenSpan ? rallies().filter(({ span }) => shared(span, chosenSpan) > 0) : [];
  return near.sort((one, other) => shared(other.span, chosenSpan) - shared(one.span, chosenSpan))[0];
}

export function choose(span, edge = null) {
  [chosenSpan, heldEdge] = [span, edge];
  document.dispatchEvent(new Event("changed"));
}

/** The choice goes with the playhead, and stays while that is between rallies. */
export function followPlayhead() {
  const rally = heldEdge === null && !trimming && rallyAt(now());
  if (rally && String(rally.span) !== String(chosenSpan)) choose(rally.span);
}

/** Keep what is being nudged or dragged. Whatever comes next starts from it. */
export function settle() {
  clearTimeout(nudging);
  trimming = null;
  changes.keepSketch();
}

export function abandon() {
  if (trimming) chosenSpan = trimming.span;
  trimming = null;
  changes.sketch(null);
  letGo();
}

export function letGo() {
  settle();
  choose(chosenSpan);
}

function neighbour({ span }, side, among = changes.settledRallies().filter(({ out }) => !out)) {
  return side ? among.find((each) => each.span[0] >= span[1]) : among.findLast((each) => each.span[1] <= span[0]);
}

function changeable() {
  const rally = chosen();
  if (rally && !rally.out) return rally;
  toast(rally ? `This ${sheet.noun} is left out. Restore it first.` : `Choose a ${sheet.noun} first.`);
}

/** Its first or its last frame. */
export function showEdge(edge) {
  const rally = changeable();
  if (!rally) return;
  choose(rally.span, edge);
  show(edge ? framesOn(rally.span[1], -1) : firstFrame(rally.span));
  reveal(rally.span[edge]);
}

/** The nearest frame to this time that lies within the bounds. */
function frameWithin(seconds, least, most) {
  const frame = frameAt((seconds = clamp(seconds, least, most)));
  const fitting = [frame, frameAt(seconds, 1)].filter((each) => each >= toMs(least) && each <= toMs(most));
  return fitting.sort((one, other) => Math.abs(one - seconds) - Math.abs(other - seconds))[0] ?? toMs(seconds);
}

/** An edge that runs into a neighbour pushes that one's edge along. Nothing is kept before `settle`. */
export function moveEdge(edge, seconds) {
  if (!(trimming ??= changeable() ?? null)) return;
  const [shortest, longest] = sheet.limits;
  const { span } = trimming;
  const beside = neighbour(trimming, edge)?.span;
  const time = edge
    ? frameWithin(seconds, span[0] + shortest, Math.min(beside ? beside[1] - shortest : sheet.duration, span[0] + longest))
    : frameWithin(seconds, Math.max(beside ? beside[0] + shortest : 0, span[1] - longest), span[1] - shortest);
  const own = span.with(edge, time);
  const spans = beside && shared(own, beside) > 0 ? [own, beside.with(1 - edge, time)] : [own];
  const edges = [...span, ...spans.flat()];
  chosenSpan = own;
  changes.sketch(time === span[edge] ? null : { kind: "trim", span: [Math.min(...edges), Math.max(...edges)], spans });
  showEdge(edge);
}

export function nudge(edge, frames) {
  if (edge !== heldEdge) settle();
  const rally = changeable();
  if (!rally) return;
  moveEdge(edge, framesOn(rally.span[edge], frames));
  clearTimeout(nudging);
  nudging = setTimeout(settle, NUDGES_MS);
}

/** The frame on show becomes its first or its last. */
export function edgeHere(edge) {
  const rally = changeable();
  const time = edge ? frameAt(now(), 1) : now();
  if (!rally) return;
  if (lengthOf(rally.span.with(edge, time)) <= 0) return toast(`The playhead is ${edge ? "before" : "after"} this ${sheet.noun}.`);
  moveEdge(edge, time);
  letGo();
}

function correct(kind, span, spans, edge) {
  changes.make({ kind, span, spans });
  choose(spans.at(-1), edge);
}

export function split() {
  const [time, rally] = [now(), rallyAt(now())];
  if (!rally || rally.out) return toast(`Move the playhead into a ${sheet.noun} to split it.`);
  const parts = [rally.span.with(1, time), rally.span.with(0, time)];
  if (parts.some((part) => toMs(lengthOf(part)) < sheet.limits[0])) return toast(`Each part must last at least ${sheet.limits[0]} s.`);
  correct("split", rally.span, parts);
}

export function merge() {
  const rally = changeable();
  if (!rally) return;
  const next = neighbour(rally, 1);
  if (!next) return toast(`There is no ${sheet.noun} after this one.`);
  const span = [rally.span[0], next.span[1]];
  correct("merge", span, [span]);
}

/** The span between two times, as far as the rallies around the first leave room. Null if that is too little. */
export function roomFor(from, to) {
  const kept = changes.settledRallies().filter(({ out }) => !out);
  if (kept.some(({ span }) => span[0] <= from && from < span[1])) return null;
  const [before, after] = [0, 1].map((side) => neighbour({ span: [from, from] }, side, kept));
  const span = [from, to].map((time) => clamp(frameAt(time), before?.span[1] ?? 0, after?.span[0] ?? sheet.duration));
  return toMs(Math.abs(lengthOf(span))) >= sheet.limits[0] ? span.sort((one, other) => one - other) : null;
}

export function add(from = now()) {
  const span = roomFor(from, from + NEW_RALLY_S);
  if (!span) return toast(`There is no room for a ${sheet.noun} here. Move the playhead between two, or split one.`);
  correct("add", span, [span]);
  show(span[0]);
}

export function remove() {
  const rally = chosen();
  if (!rally) return void changeable();
  if (!rally.out) return changes.make({ kind: "exclude", span: rally.span, spans: [] });
  const [before, after] = [0, 1].map((side) => neighbour(rally, side, rallies()));
  const span = [Math.max(rally.span[0] - BEFORE_S, before?.span[1] ?? 0), Math.min(rally.span[1] + AFTER_S, after?.span[0] ?? Infinity)];
  changes.make({ kind: "restore", span, spans: [] });
}

export function goTo(span) {
  choose(span);
  show(firstFrame(chosen()?.span ?? span));
  reveal(now());
}

/** To the rally before the playhead's, or after it. */
export function step(side) {
  const next = neighbour(rallyAt(now()) ?? { span: [now(), now()] }, side, rallies());
  if (next) goTo(next.span);
}

/** What is undone or redone comes into view, so that nothing changes unseen. */
export function travel(direction) {
  const change = changes[direction]();
  if (!change) return toast(`There is nothing to ${direction}.`);
  choose(change.span);
  if (now() < change.span[0] || now() >= change.span[1]) goTo(change.span);
}
