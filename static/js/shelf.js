// The library page: its filters, which live in the address, and the selection.

import { byId, on, toast, write } from "./dom.js";
import { follow } from "./live.js";

const TYPING_PAUSE_MS = 250;
/** Their ids fill the 8 kB that proxies allow an address. */
const MOST_IN_A_LINK = 150;
const NEW_REEL = byId("make-reel").href;

const picked = new Set();
let lastPicked, typing;

const matching = () => byId("shelf")?.dataset.matching.split(",") ?? [];

function show() {
  const all = matching();
  // Nothing is acted on that the filters hide, or that has left the library.
  const ids = all.filter((id) => picked.has(id));
  picked.clear();
  ids.forEach((id) => picked.add(id));

  const whole = ids.length > 0 && ids.length === all.length;
  for (const box of document.querySelectorAll(".pick input")) box.checked = picked.has(box.value);
  if (byId("pick-all")) Object.assign(byId("pick-all"), { checked: whole, indeterminate: ids.length > 0 && !whole });
  byId("bulk").hidden = !ids.length;
  for (const count of document.querySelectorAll("[data-picked]")) write(count, `${ids.length} video${ids.length === 1 ? "" : "s"}`);
  for (const control of document.querySelectorAll(":is(#bulk, .sheet) [name=videos]")) control.value = ids.join();
  const query = whole ? byId("shelf").dataset.query : new URLSearchParams(ids.map((id) => ["video", id]));
  byId("make-reel").href = `${NEW_REEL}?${query}`;
}

function pick(ids, wanted) {
  ids.forEach((id) => (wanted ? picked.add(id) : picked.delete(id)));
  show();
}

on("click", ".pick input", (box, event) => {
  const all = matching();
  const ends = [event.shiftKey && all.includes(lastPicked) ? lastPicked : box.value, box.value].map((id) => all.indexOf(id));
  lastPicked = box.value;
  pick(all.slice(Math.min(...ends), Math.max(...ends) + 1), box.checked);
});
on("click", "#pick-all", (box) => pick(matching(), box.checked));
on("click", "#pick-none", () => pick(matching(), false));
document.addEventListener("keydown", ({ key, target }) => {
  const taken = target.matches("[type=search]") || document.querySelector("dialog[open], :is(.sheet, .menu):popover-open");
  if (key === "Escape" && !taken) pick(matching(), false);
});
document.addEventListener("redrawn", show);

on("click", "#make-reel", (link, event) => {
  if (new URL(link.href).searchParams.getAll("video").length <= MOST_IN_A_LINK) return;
  event.preventDefault();
  toast(`For a reel of more than ${MOST_IN_A_LINK} videos, filter the library and select all.`, "bad");
});

// A sheet opens empty, or the last edit would be made to the next selection too.
for (const sheet of [byId("bulk-edit"), byId("bulk-move")]) {
  sheet.addEventListener("beforetoggle", ({ newState }) => newState === "open" && sheet.querySelector("form").reset());
  sheet.addEventListener("toggle", ({ newState }) => newState === "open" && sheet.querySelector(".field :is(input, select)").focus());
}

function find() {
  clearTimeout(typing);
  const query = String(new URLSearchParams([...new FormData(byId("find"))].filter(([, value]) => value)));
  follow(location.pathname + (query && `?${query}`));
}

on("input", "#find [name]", (field) => {
  if (field.matches("select")) return find();
  field.dataset.keep = ""; // a redraw lags behind the typing
  field.removeAttribute("aria-invalid");
  clearTimeout(typing);
  typing = setTimeout(find, TYPING_PAUSE_MS);
});
on("submit", "#find", (form, event) => {
  event.preventDefault();
  find();
});

/** The address is new, so what was typed gives way to it. */
function go(url, options) {
  clearTimeout(typing);
  for (const field of document.querySelectorAll("#find [data-keep]")) {
    delete field.dataset.keep;
    field.value = field.defaultValue = new URL(url).searchParams.get(field.name) ?? "";
  }
  follow(url, options);
}

on("click", "a[data-follow]", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href, { remember: true });
  scrollTo(0, 0);
});
addEventListener("popstate", () => go(location.href));
