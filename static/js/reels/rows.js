// Draws clips as rows of a list. A row that stays is not made again, so it keeps its picture and the focus.

import { byId, timecode, write } from "../dom.js";

const LABELS = {
  "[data-handle]": "Move",
  "[data-by='-1']": "Move up",
  "[data-by='1']": "Move down",
  "[data-out]": "Drop",
  "[data-in]": "Add",
};

/** The clip of the row that holds this element. */
export const clipOf = (element) => element.closest("li").clip;

function fill(row, clip) {
  const { name = "Not available", title, picture, start_s, end_s, score, stream } = clip;
  if (picture && row.clip?.picture !== picture) row.querySelector("img").src = picture;
  if (!picture) row.querySelector("img").removeAttribute("src");
  row.clip = clip;
  row.querySelector("[data-look]").disabled = !stream;
  write(row.querySelector("strong"), score ? `${name} · ${score.toFixed(2)}` : name);
  write(row.querySelector(".muted"), stream ? `${timecode(start_s)} in ${title}` : "");
  write(row.querySelector(".badge"), stream ? timecode(Math.round(end_s - start_s)) : "");
  for (const [selector, label] of Object.entries(LABELS)) row.querySelector(selector).ariaLabel = `${label}: ${name}`;
}

export function draw(list, clips) {
  const focused = document.activeElement;
  const rows = new Map([...list.children].map((row) => [row.clip.key, row]));
  const wanted = new Set(clips.map(({ key }) => key));
  rows.forEach((row, key) => wanted.has(key) || row.remove());
  let place = list.firstElementChild;
  for (const clip of clips) {
    const row = rows.get(clip.key) ?? byId("clip-row").content.firstElementChild.cloneNode(true);
    if (row.clip !== clip) fill(row, clip);
    if (row === place) place = row.nextElementSibling;
    else list.insertBefore(row, place);
  }
  if (list.contains(focused)) focused.focus({ preventScroll: true });
}
