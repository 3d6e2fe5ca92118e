// The ranked list, drawn from the page's `standing`. Fires "listed" after each drawing, with whether it is `whole` yet.
//
// On a match, `standing` has every rally's score, place and mark by row. Across the library it has the cards,
// and the marks of those that may be held; `sight` then names the analyses that the viewer may see.

import { arrange, inSight, laidOut } from "./arrange.js";
import { Card, Divider } from "./card.js";
import { byId, readJson } from "./dom.js";
import { holds } from "./holding.js";
import { player } from "./player.js";

const NOTHING = { cards: [], marks: {}, dividers: {} };

const cards = new Map();
const dividers = {};
/** Those that were played or marked while listed. They stay where they were met, until the round ends. */
const passed = new Set();
let read, analyses;

export const list = {
  standing: NOTHING,

  /** The keys of the cards, in the order shown. */
  keys: [],

  rally: (key) => cards.get(key)?.rally,

  mark(key) {
    return this.standing.marks[key] ?? null;
  },

  /** Undefined for a rally that is not ranked. */
  score(key) {
    return (this.standing.scores ? this.standing.scores[key] : this.rally(key)?.score) ?? undefined;
  },
};

/** The server's order, with a divider before each group. */
function ranked() {
  const items = [];
  let lastGroup;
  for (const key of passed) if (!(key in list.standing.marks)) passed.delete(key);
  for (const rally of list.standing.cards) {
    const { key, group } = rally;
    if (!cards.has(key)) cards.set(key, new Card(key));
    const card = cards.get(key);
    if (group === "seen" && card.rally && card.rally.group !== group) passed.add(key);
    card.rally = rally;
    if (passed.has(key)) continue;
    const words = group !== lastGroup && list.standing.dividers[group];
    if (words) items.push(Object.assign((dividers[group] ??= new Divider()), { words }));
    items.push(card);
    lastGroup = group;
  }
  return items;
}

function ordered() {
  const inOrder = ranked();
  const held = [...holds.keys, ...passed].filter((key) => cards.get(key)?.top !== undefined && list.score(key));
  const items = laidOut(inOrder, new Set(held.map((key) => cards.get(key))));
  list.keys = items.filter((item) => item instanceof Card).map(({ key }) => key);
  for (const [key, card] of cards) {
    if (list.keys.includes(key)) Object.assign(card, { score: list.score(key), mark: list.mark(key), place: list.standing.places?.[key] });
    else cards.delete(key);
  }
  return items;
}

/** A card must not be held on to once its analysis is gone, or is no longer this viewer's to see. */
function dropVoid(before) {
  const stands = (key) => (byId("sight") ? analyses.includes(key.replace(/-\d+$/, "")) : list.standing.analysis === before.analysis);
  const listed = new Set(list.standing.cards.map(({ key }) => key));
  for (const key of cards.keys()) if (!listed.has(key) && !stands(key)) cards.delete(key);
}

/** Gives how far a card has moved; or nothing, if the ranking is as it was. */
function moves(before, keysBefore) {
  const { places } = list.standing;
  if (places) {
    if (String(places) === String(before.places)) return null;
    // Leaving a rally out, or restoring one, shifts all below it, which is no news.
    const sameRallies = places.length === before.places?.length && places.every((place, row) => !place === !before.places[row]);
    return (key) => (sameRallies ? before.places[key] - places[key] : 0);
  }
  if (String(list.keys) === String(keysBefore)) return null;
  if (!keysBefore.some((key) => cards.has(key))) return () => 0;
  return (key) => (keysBefore.includes(key) ? keysBefore.indexOf(key) - list.keys.indexOf(key) : Infinity);
}

function announce(whole) {
  player.highlight();
  document.dispatchEvent(new CustomEvent("listed", { detail: { whole } }));
}

function follow(sight) {
  const [text, visible] = ["standing", "sight"].map((id) => byId(id)?.textContent);
  if (text === read && visible === analyses) return announce(true);
  [read, analyses] = [text, visible];
  const { standing: before, keys } = list;
  list.standing = readJson("standing") ?? NOTHING;
  if (list.standing.round !== before.round) {
    holds.loosen();
    passed.clear();
  }
  dropVoid(before);
  const items = ordered();
  player.moments = new Map([...cards].map(([key, { rally }]) => [key, rally.moment]));
  const moved = moves(before, keys);
  if (moved) for (const [key, card] of cards) card.moved = moved(key);
  arrange(items, sight, announce);
}

export function startList() {
  let sight;
  document.addEventListener("redrawing", () => (sight = inSight()));
  document.addEventListener("redrawn", () => follow(sight));
  document.addEventListener("released", () => arrange(ordered(), inSight(), announce));
  follow(inSight());
}
