// Which cards stay where they are when a new ranking arrives. Fires "released" when some no longer need to.

import { byId, on, onMedia } from "./dom.js";
import { player, rowOf } from "./player.js";

const release = () => document.dispatchEvent(new Event("released"));

/** Under the pointer, or the last that a finger touched. */
let pointed = null;
/** Marked since the pointer came onto the list. Were these to leave, others would slip past the pointer unseen. */
const marked = new Set();
/** The current rally, from when it starts to play. */
let playing = null;

export const holds = {
  /** The card that was reached with Tab or the arrows. */
  tabbedTo: null,
  /** Across the library, those that are chosen and still to be played. The player knows only what is listed. */
  planned: [],

  get keys() {
    return [pointed, playing, this.tabbedTo, ...marked, ...this.planned].filter((key) => key !== null);
  },

  /** A new round lets go of all but what is pointed at or still plays. */
  loosen() {
    marked.clear();
    if (player.video?.paused !== false) playing = null;
  },
};

function leave() {
  if (pointed === null && !marked.size) return;
  pointed = null;
  marked.clear();
  release();
}

on("pointerover", "#cards .card", (card) => (pointed = rowOf(card)));
on("click", "#cards [data-mark]", (button) => pointed !== null && marked.add(rowOf(button)));
// A finger leaves at the end of every tap, so it holds on until it touches something else.
byId("cards").addEventListener("pointerleave", ({ pointerType }) => pointerType !== "touch" && leave());
document.addEventListener("pointerdown", ({ target }) => {
  holds.tabbedTo = null;
  if (!target.closest("#cards")) leave();
});

function reach({ target }) {
  holds.tabbedTo = target.closest("[data-row]") && rowOf(target);
  if (holds.tabbedTo === null) release();
}

document.addEventListener("keyup", (event) => event.key === "Tab" && reach(event));
document.addEventListener("steered", reach);

onMedia("play", () => (playing = player.row));
document.addEventListener("rally", () => {
  holds.tabbedTo = null;
  if (playing === player.row) return;
  // Across the library a rally is cued only to be played, and needs its card for that.
  const cued = player.started && player.segments[player.row]?.stream;
  playing = cued || player.video?.paused === false ? player.row : null;
  release();
});
