// Plays a disputed rally over the agreement page, so that the reader keeps their place in the list.

import { byId, on } from "./dom.js";
import { load, unload } from "./source.js";

const dialog = byId("viewing");
const video = dialog.querySelector("video");
let end_s = Infinity;

on("click", "[data-view]", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  dialog.querySelector("a").href = link.href;
  const [stream, span] = link.dataset.view.split("#t=");
  load(video, stream);
  [video.currentTime, end_s] = span.split(",").map(Number);
  dialog.showModal();
});

video.addEventListener("timeupdate", () => {
  if (video.currentTime < end_s) return;
  end_s = Infinity;
  video.pause();
});

dialog.addEventListener("close", () => unload(video));
