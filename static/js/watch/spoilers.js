// The spoiler-free switch. The style sheet does the hiding. Fires "spoilers" when it is thrown.

import { byId, on, onKeys, remember } from "../dom.js";

const root = document.documentElement;

/** Only on a page that has the switch. */
export const spoilerFree = () => Boolean(byId("spoiler-free")) && root.hasAttribute("data-spoiler-free");

function toggle() {
  const hidden = root.toggleAttribute("data-spoiler-free");
  byId("spoiler-free").ariaChecked = hidden;
  remember("spoilers", hidden ? "hidden" : "shown");
  if (hidden) byId("player")?.removeAttribute("poster");
  document.dispatchEvent(new Event("spoilers"));
}

on("click", "#spoiler-free", toggle);
if (byId("spoiler-free")) onKeys({ b: toggle }, "What to watch", { B: "Spoiler-free" });
