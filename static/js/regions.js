// Puts newly drawn regions into the page. Fires "redrawing" before each change and "redrawn" after it.

import { Idiomorph } from "../vendor/idiomorph/idiomorph.esm.js";

export const regions = [...document.querySelectorAll("[data-region]")];

const MORPH = {
  morphStyle: "innerHTML",
  // Scripts own what is inside `data-keep`, and users own a form from their first edit until they save it.
  callbacks: {
    beforeNodeMorphed: (node, fresh) => !node.isEqualNode(fresh) && !node.matches?.("[data-keep], form[data-edited]"),
    // These two are source.js's.
    beforeAttributeUpdated: (name, node) => !(name === "src" && node.matches("video[data-stream]")),
    beforeNodeRemoved: (node) => !node.matches?.("video ~ source-notes"),
  },
};

const shown = new Map();

export function redraw(news) {
  const stale = regions.filter(({ dataset: { region } }) => region in news && news[region] !== shown.get(region));
  if (!stale.length) return;
  document.dispatchEvent(new Event("redrawing"));
  for (const region of stale) {
    const name = region.dataset.region;
    shown.set(name, news[name]);
    Idiomorph.morph(region, news[name], MORPH);
  }
  document.dispatchEvent(new Event("redrawn"));
}
