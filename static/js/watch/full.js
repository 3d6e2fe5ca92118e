// Full screen. It is the page that goes full screen, and the style sheet that fills it with the player, so marks,
// messages and overlays go on working. Where the browser has no full screen, as on an iPhone, it fills the window.

import { byId } from "../dom.js";

const root = document.documentElement;

export const isFull = () => root.classList.contains("full");

export function setFull(full) {
  if (full === isFull() || (full && !byId("picture")?.checkVisibility())) return;
  root.classList.toggle("full", full);
  byId("full")?.setAttribute("aria-pressed", full);
  if (full) root.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
  // What had the focus may be out of sight now.
  if (root.classList.contains("steering")) byId("picture")?.focus();
  else document.activeElement.blur();
  document.dispatchEvent(new Event("playhead")); // the overlays have a new size
}

document.addEventListener("fullscreenchange", () => document.fullscreenElement || setFull(false));
document.addEventListener("redrawn", () => byId("picture") || setFull(false));
