// Puts a list's items into a new order, and slides them there.

import { byId } from "./dom.js";

const list = byId("cards");
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** Room above the first item, which keeps a card in place where scrolling cannot. */
let slack = 0;

/** `ranked` in its order, except that each of `held` keeps the slot that it has now. */
export function around(ranked, held) {
  const items = ranked.filter((item) => !held.has(item));
  for (const [slot, item] of [...list.children].entries()) if (held.has(item)) items.splice(slot, 0, item);
  const isDivider = (item) => item?.classList.contains("divider") ?? true;
  return items.filter((item, slot) => !(isDivider(item) && isDivider(items[slot + 1])));
}

/** `anchor` stays on the same spot of the screen. The `held` never leave the page, so they keep the focus. */
export function arrange(items, held, anchor) {
  const before = [...list.children];
  if (items.length === before.length && items.every((item, slot) => item === before[slot]) && (anchor || !slack)) return;
  const tops = new Map(before.map((item) => [item, item.offsetTop]));

  const staying = new Set(items);
  for (const item of before) if (!staying.has(item)) item.remove();
  let next = list.firstElementChild;
  for (const item of items) {
    if (item === next || (held.has(item) && item.isConnected)) next = item.nextElementSibling;
    else list.insertBefore(item, next);
  }
  const scrolled = steady(anchor && tops.get(anchor), anchor);
  if (before.length && !calm.matches) slide(items, tops, scrolled);
}

/** A divider is lower than a card, so keeping the slot is not always enough. Returns how far it scrolled. */
function steady(top, anchor) {
  const setSlack = (pixels) => slack !== pixels && list.style.setProperty("--slack", `${(slack = pixels)}px`);
  if (!anchor) return setSlack(0), 0;
  const drift = anchor.offsetTop - top;
  if (!drift) return 0;
  const scroller = list.scrollHeight > list.clientHeight ? list : document.scrollingElement;
  const from = scroller.scrollTop;
  scroller.scrollTop += drift;
  const scrolled = Math.round(scroller.scrollTop - from);
  setSlack(Math.max(0, slack + scrolled - drift));
  return scrolled;
}

function slide(items, tops, scrolled) {
  const origin = list.getBoundingClientRect().top - list.scrollTop;
  const inView = items.map((item) => [item, item.offsetTop]).filter(([item, top]) => origin + top + item.offsetHeight > 0 && origin + top < innerHeight);
  for (const [item, top] of inView) {
    const shift = tops.get(item) - top + scrolled;
    if (shift === 0) continue;
    const from = tops.has(item) ? { translate: `0 ${shift}px` } : { opacity: 0 };
    item.animate([{ ...from, offset: 0 }], { duration: 350, easing: "cubic-bezier(.2, .8, .2, 1)" });
  }
}
