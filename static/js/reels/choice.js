// The buttons beside a reel's length fill it in.

import { byId, on } from "../dom.js";

on("click", "[data-length]", ({ dataset }) => {
  byId("length").value = dataset.length;
  byId("length").dispatchEvent(new Event("input", { bubbles: true }));
});
on("input", "#length", ({ value }) => {
  for (const button of document.querySelectorAll("[data-length]")) button.ariaPressed = button.dataset.length === value;
});
