// The panel on the current rally: its place, its features and its replays.

import { byId, timecode } from "./dom.js";
import { player } from "./player.js";
import { mayEdit, stretchAt } from "./stretches.js";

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

let shownRow = null;

/** `standing` says where the rally stands in the ranking, if it is in it. */
export function showDetails(standing) {
  if (shownRow === player.row) return fill(standing);
  shownRow = player.row;
  // On a phone the panel opens or grows above the list, which must not jump under the finger.
  const top = () => byId("cards")?.getBoundingClientRect().top ?? 0;
  const before = top();
  fill(standing);
  scrollBy(0, top() - before);
}

function fill(standing) {
  const panel = byId("now");
  const rally = player.segments[player.row];
  if (!rally) return void (panel.hidden = true);
  const { span, features, extras, replays, left_out } = rally;
  panel.classList.toggle("editable", mayEdit());
  panel.classList.toggle("is-out", Boolean(left_out));
  byId("now-title").textContent = `${timecode(span[0])} to ${timecode(span[1])}`;
  byId("now-standing").textContent = standing ?? ["Not ranked", stretchAt((span[0] + span[1]) / 2)?.label].filter(Boolean).join(" · ");
  for (const cell of panel.querySelectorAll("[data-feature]")) {
    const value = features[cell.dataset.feature];
    cell.textContent = value === null ? "–" : FORMATS[cell.dataset.feature](value);
  }
  for (const cell of panel.querySelectorAll("[data-extra]")) {
    const value = extras[cell.dataset.extra];
    cell.parentElement.hidden = !value;
    cell.textContent = value ? FORMATS[cell.dataset.extra](value) : "";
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
