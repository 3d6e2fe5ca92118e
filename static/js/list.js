// The ranked list, drawn from the page's `standing`. Fires "listed" after each drawing.
//
// On a match, `standing` has every rally's score, place and mark by row. Across the library it has only the cards.

import { around, arrange } from "./arrange.js";
import { Card } from "./card.js";
import { byId, readJson, write } from "./dom.js";
import { holds } from "./holding.js";
import { player } from "./player.js";

const NOTHING = { cards: [], dividers: {} };

const cards = new Map();
const dividers = {};
/** Those that were played or marked while listed. They stay where they were met, until the round ends. */
const passed = new Set();
let read;

export const list = {
  standing: NOTHING,

  /** The keys of the cards, in the order shown. */
  keys: [],

  rally: (key) => cards.get(key)?.rally,

  mark(key) {
    return (this.standing.marks ? this.standing.marks[key] : this.rally(key)?.mark) ?? null;
  },

  /** Undefined for a rally that is not ranked. */
  score(key) {
    return (this.standing.scores ? this.standing.scores[key] : this.rally(key)?.score) ?? undefined;
  },
};

function dividerOf(group, words) {
  dividers[group] ??= Object.assign(document.createElement("li"), { className: "divider" });
  write(dividers[group], words);
  return dividers[group];
}

function draw() {
  const { standing } = list;
  const ranked = [];
  for (const [index, rally] of standing.cards.entries()) {
    const { key, group } = rally;
    if (group !== standing.cards[index - 1]?.group && group in standing.dividers) ranked.push(dividerOf(group, standing.dividers[group]));
    if (!cards.has(key)) cards.set(key, new Card(key));
    const card = cards.get(key);
    if (group !== "seen") passed.delete(key);
    else if (card.rally && card.rally.group !== group) passed.add(key);
    card.fill(rally);
    ranked.push(card.element);
  }
  const shown = (keys) => keys.filter((key) => list.score(key) !== undefined).map((key) => cards.get(key)?.element).filter((item) => item?.isConnected);
  const firm = shown(holds.keys);
  const held = new Set([...firm, ...shown([...passed])]);
  arrange(around(ranked, held), held, firm[0]);

  for (const [key, card] of cards) {
    if (card.element.isConnected) card.stand(list.score(key), standing.places?.[key]);
    else cards.delete(key);
  }
  const keyOf = new Map([...cards].map(([key, card]) => [card.element, key]));
  list.keys = [...byId("cards").children].filter((item) => keyOf.has(item)).map((item) => keyOf.get(item));
}

/** What is no longer this viewer's to see must not be held on to. */
function dropUnlisted() {
  const listed = new Set(list.standing.cards.map(({ key }) => key));
  for (const [key, card] of cards) {
    if (listed.has(key)) continue;
    card.element.remove();
    cards.delete(key);
  }
}

function showMoves(before, keysBefore) {
  const { places, cards: ranked } = list.standing;
  const order = ({ cards: all }) => all.filter(({ group }) => group !== "seen").map(({ key, score }) => `${key} ${score}`);
  let moved;
  if (places) {
    if (String(places) === String(before.places)) return;
    // Leaving a rally out, or restoring one, shifts all below it, which is no news.
    const sameRallies = places.length === before.places?.length && places.every((place, row) => !place === !before.places[row]);
    moved = (key) => (sameRallies ? before.places[key] - places[key] : 0);
  } else {
    if (!ranked.length || String(order(list.standing)) === String(order(before))) return;
    const afresh = !keysBefore.some((key) => cards.has(key));
    moved = (key) => (afresh ? 0 : keysBefore.includes(key) ? keysBefore.indexOf(key) - list.keys.indexOf(key) : Infinity);
  }
  for (const [key, card] of cards) card.moved(moved(key));
}

const announce = () => document.dispatchEvent(new Event("listed"));

function follow() {
  const text = byId("standing")?.textContent;
  if (text === read) return announce();
  read = text;
  const { standing: before, keys } = list;
  list.standing = readJson("standing") ?? NOTHING;
  if (list.standing.round !== before.round) {
    holds.loosen();
    passed.clear();
  }
  if (list.standing.sight !== before.sight) dropUnlisted();
  draw();
  showMoves(before, keys);
  player.highlight();
  announce();
}

export function startList() {
  document.addEventListener("redrawn", follow);
  document.addEventListener("released", () => {
    draw();
    player.highlight();
    announce();
  });
  follow();
}
