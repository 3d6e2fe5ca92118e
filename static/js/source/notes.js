// What lies over a video: why it does not play, and the switch between its light and its full version.

import { write } from "../dom.js";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const drawn = new WeakMap();
const STYLES = make("link", { rel: "stylesheet", href: new URL("../../css/source.css", import.meta.url) });

function draw() {
  const [text, retry] = [make("p", { role: "alert" }), make("button", { type: "button", className: "button", textContent: "Try again" })];
  const [trouble, version] = [make("div", { className: "trouble" }), make("button", { type: "button", className: "version" })];
  // No template has this tag, so a redraw never mistakes it for one of its own elements.
  const notes = make("source-notes");
  trouble.append(text, retry);
  notes.append(trouble, version);
  notes.addEventListener("click", (event) => event.stopPropagation());
  return { notes, trouble, text, retry, version };
}

/** `light` is null where there is no choice. */
export function showNotes(box, { problem, light, retry, toggle }) {
  if (!problem && light === null) return drawn.get(box)?.notes.remove();
  if (!drawn.has(box)) drawn.set(box, draw());
  const parts = drawn.get(box);
  if (!STYLES.isConnected) document.head.append(STYLES);
  if (parts.notes.parentElement !== box) box.append(parts.notes);
  parts.trouble.hidden = !problem;
  write(parts.text, problem ?? "");
  parts.retry.onclick = retry;
  Object.assign(parts.version, { hidden: light === null, onclick: toggle });
  write(parts.version, light ? "Light · switch to full" : "Full · switch to light");
}
