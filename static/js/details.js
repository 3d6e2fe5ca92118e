// The panel on the current rally: its place, its features and its replays.

import { byId, timecode, write } from "./dom.js";
import { list } from "./list.js";
import { player } from "./player.js";
import { mayEdit, stretchAt } from "./stretches.js";
import { spoilerFree } from "./watch/spoilers.js";

const seconds = (value) => `${value.toFixed(1)} s`;
const rate = (value) => `${value.toFixed(2)} / s`;
const FORMATS = {
  ammv: (value) => value.toFixed(3),
  dsr: rate,
  ace: (value) => (value ? `${value.toFixed(1)} ×` : "none"),
  apes: (value) => `${value.toFixed(0)} Hz`,
  hd: seconds,
  cd: seconds,
  esd: seconds,
  strokes: String,
  swing_rate: rate,
  replays: String,
};

const IN_REACH = 0.8; // of the window's height, below which the round's footer lies

let shownRow = null;

export function showDetails() {
  // A picture that only waits on the screen needs no panel.
  const row = player.segments[player.row]?.stream && !player.started ? null : player.row;
  if (shownRow === row) return fill();
  shownRow = row;
  // On a phone the panel opens or grows above the list, which must not jump under the finger.
  // While the list is still out of reach, it is the rest of the page that must stay.
  const top = () => byId("cards")?.getBoundingClientRect().top ?? 0;
  const before = top();
  fill();
  if (player.started && before < IN_REACH * innerHeight) scrollBy(0, top() - before);
}

document.addEventListener("spoilers", showDetails);

function timesOf(row) {
  const [start, end] = player.extent(row).map((time) => timecode(time));
  return spoilerFree() ? `At ${start}` : `${start} to ${end}`;
}

function standingOf(row, { span, title }) {
  const { places } = list.standing;
  const score = list.score(row)?.toFixed(2);
  if (title !== undefined) return [timesOf(row), score];
  if (score) return [`No. ${places[row]} of ${Math.max(...places)}`, score];
  return ["Not ranked", stretchAt((span[0] + span[1]) / 2)?.label];
}

function fill() {
  const panel = byId("now");
  const rally = player.segments[shownRow];
  document.querySelector(".verdicts [data-replay]")?.toggleAttribute("hidden", !rally?.replays.length);
  if (!rally) {
    panel.hidden = true;
    byId("now-title").removeAttribute("href");
    return write(byId("now-title"), "");
  }
  const { features, extras, replays, left_out, title, video } = rally;
  panel.classList.toggle("editable", mayEdit());
  panel.classList.toggle("general", (rally.mode ?? byId("analysis").dataset.mode) === "general");
  panel.classList.toggle("is-out", Boolean(left_out));
  write(byId("now-title"), title ?? timesOf(shownRow));
  if (video) byId("now-title").href = rally.url;
  write(byId("now-standing"), standingOf(player.row, rally).filter(Boolean).join(" · "));
  for (const cell of panel.querySelectorAll("[data-feature]")) {
    const value = features[cell.dataset.feature];
    write(cell, value === null ? "–" : FORMATS[cell.dataset.feature](value));
  }
  for (const cell of panel.querySelectorAll("[data-extra]")) {
    const value = extras[cell.dataset.extra];
    cell.parentElement.hidden = !value;
    write(cell, value ? FORMATS[cell.dataset.extra](value) : "");
  }
  // Buttons that stay keep the keyboard's focus.
  if (byId("replays").children.length !== replays.length) byId("replays").replaceChildren(...replays.map(replayButton));
  panel.hidden = false;
}

function replayButton(_, index, { length }) {
  const button = byId("replay-button").content.firstElementChild.cloneNode(true);
  button.value = index;
  button.querySelector("span").textContent = length > 1 ? `Replay ${index + 1}` : "Replay";
  return button;
}

/** With no index, the replay that comes next, and after the last the first again. */
export function playReplay(index) {
  const replays = player.segments[player.row]?.replays ?? [];
  const replay = replays[index] ?? replays.find(([start]) => start > player.time + 0.1) ?? replays[0];
  if (replay) player.playSpan(replay, player.row);
}
