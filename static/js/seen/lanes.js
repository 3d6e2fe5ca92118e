// Cheers, speech, hits and strokes in lanes: over the whole video, and close around the playhead.

import { timecode } from "../dom.js";
import { blank } from "./canvas.js";

/** From top to bottom. Within a lane, the later is drawn over the earlier. */
const LANES = [["cheers"], ["speech", "excited"], ["hits"], ["strokes"]];
const AXIS_PX = 18;
const TICKS_S = [1, 2, 5, 10, 15, 30, 60, 120];

/** Each lane's ground, and a function that fills a span of x in a lane. */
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

/** For each of `count` columns, the share of it that spans cover, or its moments against the busiest column's. */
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
  const most = Math.max(1, ...columns);
  return columns.map((amount) => amount / most);
}

/** In a long match a pixel spans many seconds, so a column's height says how much of it there is. */
export function drawOverview(canvas, events, duration, colours) {
  const { pen, width, height } = blank(canvas);
  const fill = layOut(pen, LANES.length, width, height, 2, colours.raised);
  const count = Math.ceil(width / 2);
  for (const [lane, names] of LANES.entries()) {
    for (const name of names) {
      pen.fillStyle = colours[name];
      for (const [column, share] of density(events[name], duration, count).entries()) {
        if (share) fill(lane, 2 * column, 2 * column + 2, Math.max(share, 0.2));
      }
    }
  }
}

/** `play` holds the spans of the first lane by the name of their colour. */
export function drawCloseView(canvas, events, play, { now, spanS, duration }, colours) {
  const { pen, width, height } = blank(canvas);
  const x = (seconds) => width / 2 + ((seconds - now) * width) / spanS;
  const [first, last] = [Math.max(now - spanS / 2, 0), Math.min(now + spanS / 2, duration)];
  const lanes = [Object.keys(play), ...LANES];
  pen.save();
  pen.rect(x(first), 0, x(last) - x(first), height);
  pen.clip();
  const fill = layOut(pen, lanes.length, width, height - AXIS_PX, 4, colours.raised);
  for (const [lane, names] of lanes.entries()) {
    for (const name of names) {
      pen.fillStyle = colours[name];
      for (const event of play[name] ?? events[name]) {
        const [from, to] = Array.isArray(event) ? event : [event, event];
        if (to >= first && from <= last) fill(lane, x(from) - 1, x(to) + 1);
      }
    }
  }
  pen.restore();

  const tick = TICKS_S.find((seconds) => (seconds * width) / spanS >= 60) ?? TICKS_S.at(-1);
  Object.assign(pen, { font: "11px Inter, sans-serif", textAlign: "center", fillStyle: colours.muted });
  for (let seconds = Math.ceil(first / tick) * tick; seconds <= last; seconds += tick) {
    pen.fillRect(x(seconds) - 0.5, height - AXIS_PX + 1, 1, 3);
    if (Math.abs(x(seconds) - width / 2) < width / 2 - 18) pen.fillText(timecode(seconds), x(seconds), height - 2);
  }
  pen.fillStyle = colours.text;
  pen.fillRect(width / 2 - 1, 0, 2, height - AXIS_PX + 4);
}
