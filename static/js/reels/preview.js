// Plays the reel from the matches themselves, so that nothing need be rendered first.

import { byId, on, onKeys } from "../dom.js";
import { startBar } from "../watch/bar.js";
import { Sequence } from "../watch/sequence.js";
import { clips } from "./order.js";
import { clipOf } from "./rows.js";

const sequence = new Sequence(byId("player"));

const playable = () => clips.filter(({ stream }) => stream);
const played = (clip) => clip && { ...clip, from: clip.start_s, to: clip.end_s, poster: clip.picture };
const current = () => sequence.clip ?? sequence.finished;

/** Nothing follows a suggestion. */
function beside(clip, by) {
  const all = playable();
  const at = all.findIndex(({ key }) => key === clip?.key);
  return (at >= 0 && played(all[at + by])) || null;
}
const next = (clip) => beside(clip, 1);

function step(by) {
  const clip = beside(current(), by);
  if (clip) sequence.play(clip, next);
}

function rewind() {
  const [first] = playable();
  if (first) sequence.cue(played(first), next);
  else sequence.clear();
}

/** The clip that was cued only for being first gives way to a new first. One that has gone gives way to its heir. */
let begun = false;
let place = 0;

function follow() {
  const all = playable();
  const { key, stream, suggested } = current() ?? {};
  const stays = suggested || all.some((clip) => clip.key === key && clip.stream === stream);
  if (!begun ? all[0]?.key !== key || !stays : !stays) {
    if (begun && all[place]) sequence[sequence.video.paused ? "cue" : "play"](played(all[place]), next);
    else rewind();
  }
  highlight();
}

function highlight() {
  const key = current()?.key;
  place = Math.max(0, playable().findIndex((clip) => clip.key === key));
  for (const row of document.querySelectorAll(".clips li")) row.classList.toggle("current", row.clip.key === key);
}

sequence.addEventListener("clip", highlight);
sequence.addEventListener("change", () => (begun ||= !sequence.video.paused));
// Left at the end, Play would run on into the rest of the match.
sequence.addEventListener("ended", rewind);
document.addEventListener("clips", follow);

on("click", ".clips [data-look]", (button) => {
  sequence.play(played({ ...clipOf(button), suggested: !byId("clips").contains(button) }), next);
  sequence.video.scrollIntoView({ block: "nearest" });
});
on("click", "[data-step]", ({ dataset }) => step(Number(dataset.step)));
onKeys({ n: () => step(1), p: () => step(-1) }, "Playing", { "N P": "Next, previous clip" });

startBar(sequence);
follow();
