// Lays a list's items out. Each is placed by a transform, so that a new order costs the browser no layout.
//
// What is on screen is drawn at once, and the rest after that is painted. The order in the document follows
// when the items have come to rest.

import { byId } from "./dom.js";

const [PAINT_MS, SLIDE_MS] = [50, 350];

const list = byId("ranked");
let items = [];
let later;
/** A press may be a mark, whose new list must not wait. */
let busyUntil = 0;

/** The part of the list that is on screen. Call it while the layout is clean, or it costs one. */
export function inSight() {
  const [{ top }, frame] = [list, byId("cards")].map((element) => element.getBoundingClientRect());
  return [Math.max(frame.top, 0) - top, innerHeight - top];
}

/** The `held` keep their very spot, and the others flow round them in the order given. Returns all, from the top. */
export function laidOut(ranked, held) {
  const fixed = [...held].sort((one, other) => one.top - other.top);
  const all = [];
  let free = 0;
  for (const item of ranked.filter((each) => !held.has(each))) {
    while (fixed.length && fixed[0].top < free + item.height) {
      free = fixed[0].top + fixed[0].height;
      all.push(fixed.shift());
    }
    item.top = free;
    free += item.height;
    all.push(item);
  }
  return [...all, ...fixed];
}

/** `drawn` is called after each of the two parts, with whether that was the last. */
export function arrange(fresh, [from, to], drawn) {
  const staying = new Set(fresh);
  for (const item of items) if (!staying.has(item)) item.element?.remove();
  const first = !items.length;
  items = fresh;
  list.style.height = `${items.length && items.at(-1).top + items.at(-1).height}px`;

  const shows = (item, top) => top + item.height > from && top < to;
  for (const item of items) if (first || shows(item, item.top) || shows(item, item.shownAt)) place(item);
  drawn(first);
  clearTimeout(later);
  later = setTimeout(() => {
    items.forEach(place);
    drawn(true);
    later = setTimeout(reorder, SLIDE_MS);
  }, PAINT_MS);
}

function place(item) {
  item.draw();
  if (item.shownAt !== item.top) item.element.style.translate = `0 ${(item.shownAt = item.top)}px`;
  if (!item.element.isConnected) list.append(item.element);
}

/** For Tab and for screen readers. One item at a time, the furthest first, so that no click has to wait. */
function reorder() {
  if (performance.now() < busyUntil) return void (later = setTimeout(reorder, PAINT_MS));
  const now = [...list.children];
  const away = items.map(({ element }, slot) => (element.matches(":hover, :focus-within") ? 0 : Math.abs(now.indexOf(element) - slot)));
  const furthest = Math.max(0, ...away);
  if (!furthest) return;
  const slot = away.indexOf(furthest);
  const { element } = items[slot];
  list.insertBefore(element, now.filter((other) => other !== element)[slot] ?? null);
  later = setTimeout(reorder, 15);
}

for (const type of ["pointerdown", "keydown"]) document.addEventListener(type, () => (busyUntil = performance.now() + SLIDE_MS));
