// Plays a disputed rally over the agreement page, so that the reader keeps their place in the list.

import { byId, on } from "./dom.js";

const dialog = byId("viewing");
const video = dialog.querySelector("video");

on("click", "[data-view]", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  dialog.querySelector("a").href = link.href;
  video.src = link.dataset.view;
  dialog.showModal();
});

dialog.addEventListener("close", () => {
  video.removeAttribute("src");
  video.load();
});
