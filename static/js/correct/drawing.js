// Paints the close-up and the overview.

import { byId, timecode } from "../dom.js";
import { request } from "../http.js";
import { blank, readColours } from "../seen/canvas.js";
import { sheet } from "./changes.js";
import { frameAt, now } from "./playhead.js";
import { shareOf, view } from "./view.js";

export const RULER_PX = 24;
/** The top and the height of each lane. */
const [RALLIES, HITS, CHEERS] = [[28, 50], [84, 14], [103, 9]];
const TICKS_S = [0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400];
const [TICK_PX, FRAME_PX] = [72, 7];
const NAMES = ["found", "drawn", "out", "audio", "muted", "text", "line", "accent"];

let colours = null;
let heard = { hits: [], cheers: [] };
let heardUrl = null;

export const exactly = (seconds) => timecode(Math.round(1000 * seconds) / 1000) + (Math.round(1000 * seconds) % 1000 / 1000).toFixed(3).slice(1);
export const forgetColours = () => (colours = null);

export async function fetchGuides() {
  if (sheet.events === heardUrl) return;
  const answer = await request((heardUrl = sheet.events), {});
  if (answer?.status === 200) heard = JSON.parse(answer.text);
}

const tintOf = ({ out, drawn }) => colours[out ? "out" : drawn ? "drawn" : "found"];

/** A canvas on which time runs from left to right. */
function strip(canvas, share) {
  const { pen, width, height } = blank(canvas);
  const x = (seconds) => width * share(seconds);
  const bar = ([start, end], [top, depth], colour, alpha = 1, radius = 0) => {
    const [left, right] = [Math.max(x(start), -20), Math.min(x(end), width + 20)];
    if (right < 0 || left > width) return null;
    Object.assign(pen, { fillStyle: colour, globalAlpha: alpha });
    pen.beginPath();
    pen.roundRect(left, top, Math.max(right - left - (radius && 1), 1), depth, radius);
    pen.fill();
    pen.globalAlpha = 1;
    return [Math.max(left, 0), Math.min(right, width)];
  };
  const outline = (colour) => Object.assign(pen, { strokeStyle: colour, lineWidth: 2 }).stroke();
  const words = (text, left, top, colour) => Object.assign(pen, { fillStyle: colour }).fillText(text, left, top);
  return { pen, width, height, x, bar, outline, words };
}

function paintRuler({ width, x, bar, words }) {
  const [step, end] = [TICKS_S.find((each) => (width * each) / view.length >= TICK_PX) ?? view.length, view.start + view.length];
  for (let tick = Math.floor(view.start / step); tick * step <= end; tick += 1) {
    const time = tick * step;
    bar([time, time], [4, RULER_PX - 4], colours.line);
    words(step < 1 ? exactly(time).slice(0, -2) : timecode(time), x(time) + 5, 15, colours.muted);
  }
  if (x(frameAt(view.start, 1)) - x(frameAt(view.start)) < FRAME_PX) return;
  for (let time = frameAt(view.start); time < Math.min(end, sheet.duration); time = frameAt(time, 1)) bar([time, time], [RULER_PX - 4, 4], colours.muted);
}

function paintCloseUp(rallies, chosen) {
  const canvas = strip(byId("close-up").firstElementChild, shareOf);
  const { pen, height, x, bar, outline, words } = canvas;
  pen.font = "11px Inter, sans-serif";
  paintRuler(canvas);
  for (const span of sheet.stretches) bar(span, [RULER_PX, height], colours.out, 0.22);
  pen.font = "560 12px Inter, sans-serif";
  let number = 0;
  for (const rally of rallies) {
    number += !rally.out;
    const box = bar(rally.span, RALLIES, tintOf(rally), 0.55, 5);
    if (!box) continue;
    if (String(rally.span) === String(chosen?.span)) outline(colours.text);
    const lines = [rally.out ? "Left out" : String(number), `${(rally.span[1] - rally.span[0]).toFixed(1)} s`];
    lines.forEach((text, line) => pen.measureText(text).width + 12 < box[1] - box[0] && words(text, box[0] + 7, RALLIES[0] + 21 + 17 * line, colours.text));
  }
  // Further out they would run together into a wall.
  if (view.length < canvas.width) for (const time of heard.hits) bar([time, time], HITS, colours.muted);
  for (const span of heard.cheers) bar(span, CHEERS, colours.audio, 1, 3);
  pen.fillStyle = colours.accent;
  pen.fillRect(x(now()) - 1, 0, 2, height);
  pen.fill(new Path2D(`M${x(now()) - 6} 0h12l-6 8z`));
}

function paintWhole(rallies) {
  const { pen, height, x, bar, outline } = strip(byId("whole"), (seconds) => seconds / sheet.duration);
  for (const span of sheet.stretches) bar(span, [0, height], colours.out, 0.22);
  for (const rally of rallies) bar(rally.span, [7, height - 14], tintOf(rally));
  bar([view.start, view.start + view.length], [1, height - 2], colours.text, 0.1, 4);
  outline(colours.muted);
  pen.fillStyle = colours.accent;
  pen.fillRect(x(now()) - 1, 0, 2, height);
}

export function paint(rallies, chosen) {
  colours ??= readColours(byId("bench"), NAMES);
  paintCloseUp(rallies, chosen);
  paintWhole(rallies);
}
