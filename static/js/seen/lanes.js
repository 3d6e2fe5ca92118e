// Cheers, speech, hits and strokes in lanes: over the whole video, and close around the playhead.

import { timecode } from "../dom.js";
import { blank } from "./canvas.js";

/** From top to bottom. Within a lane, the later is drawn over the earlier. */
const LANES = [["cheers"], ["speech", "excited"], ["hits"], ["strokes"]];
const AXIS_PX = 18;
const BAR_PX = 4;
const TICKS_S = [1, 2, 5, 10, 15, 30, 60, 120];

/** Draws each lane's ground, and gives a function that fills a span of x in a lane. */
function layOut(pen, count, width, height, gap, ground) {
  const pitch = (height + gap) / count;
  const fill = (lane, from, to, share = 1) => {
    const tall = (pitch - gap) * share;
    pen.fillRect(from, (lane + 1) * pitch - gap - tall, to - from, tall);
  };
  pen.fillStyle = ground;
  for (let lane = 0; lane < count; lane += 1) fill(lane, 0, width);
  return fill;
}

/** For each of `count` columns, the share of it that spans cover, or how many moments fall in it. */
function density(events, duration, count) {
  const columns = new Float32Array(count);
  const at = (seconds) => Math.max(0, Math.min((seconds * count) / duration, count - 1e-3));
  for (const event of events) {
    if (!Array.isArray(event)) columns[Math.floor(at(event))] += 1;
    else {
      const [from, to] = event.map(at);
      for (let column = Math.floor(from); column < to; column += 1) columns[column] += Math.min(to, column + 1) - Math.max(from, column);
    }
  }
  return columns;
}

/** Each span and each moment in its place. */
function drawEach(pen, fill, lanes, events, [first, last], x, colours) {
  for (const [lane, names] of lanes.entries()) {
    for (const name of names) {
      pen.fillStyle = colours[name];
      for (const event of events[name]) {
        const [from, to] = Array.isArray(event) ? event : [event, event];
        if (to >= first && from <= last) fill(lane, x(from) - 0.75, x(to) + 0.75);
      }
    }
  }
}

/** In a long match a pixel spans seconds, so the lanes become bars that say how much there is. */
export function drawOverview(canvas, events, duration, colours) {
  const { pen, width, height } = blank(canvas);
  const fill = layOut(pen, LANES.length, width, height, 2, colours.raised);
  if (duration < width / 2) return drawEach(pen, fill, LANES, events, [0, duration], (seconds) => (seconds * width) / duration, colours);
  const count = Math.round(width / BAR_PX);
  for (const [lane, names] of LANES.entries()) {
    const amounts = names.map((name) => density(events[name], duration, count));
    // Not the very busiest column, which would flatten all the others.
    const busy = amounts[0].filter(Boolean).sort();
    const full = busy[Math.floor(0.9 * busy.length)] ?? 1;
    for (const [index, name] of names.entries()) {
      pen.fillStyle = colours[name];
      for (const [column, amount] of amounts[index].entries()) {
        const from = Math.round((column * width) / count);
        if (amount) fill(lane, from, from + BAR_PX - 1, Math.max(0.25, Math.min(amount / full, 1)));
      }
    }
  }
}

/** `play` holds the spans of the first lane by the name of their colour. */
export function drawCloseView(canvas, events, play, now, [first, last], colours) {
  const { pen, width, height } = blank(canvas);
  const x = (seconds) => ((seconds - first) * width) / (last - first);
  const lanes = [Object.keys(play), ...LANES];
  const fill = layOut(pen, lanes.length, width, height - AXIS_PX, 4, colours.raised);
  drawEach(pen, fill, lanes, { ...events, ...play }, [first, last], x, colours);

  const tick = TICKS_S.find((seconds) => x(first + seconds) >= 60) ?? TICKS_S.at(-1);
  Object.assign(pen, { font: "11px Inter, sans-serif", textAlign: "center", fillStyle: colours.muted });
  for (let seconds = Math.ceil(first / tick) * tick; seconds <= last; seconds += tick) {
    if (Math.abs(x(seconds) - width / 2) > width / 2 - 22) continue; // its label would be cut off
    pen.fillRect(x(seconds) - 0.5, height - AXIS_PX + 1, 1, 3);
    pen.fillText(timecode(seconds), x(seconds), height - 2);
  }
  pen.fillStyle = colours.text;
  pen.fillRect(x(now) - 1, 0, 2, height - AXIS_PX + 4);
}
