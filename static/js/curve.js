// The timeline's shapes: a curve through the viewer's scores, and a bar for each rally.

import { byId } from "./dom.js";
import { list } from "./list.js";
import { player } from "./player.js";
import { stretches } from "./stretches.js";

const [WIDTH, HEIGHT] = [1000, 100]; // of the SVGs' view boxes

const scaled = (span) => span.map((seconds) => (seconds * WIDTH) / player.duration);

/** A smooth line through each [x, score]. It falls to nothing in long waits, and at each of `edges`. */
function curve(rallies, edges) {
  if (!rallies.length) return "";
  const xs = rallies.map(([x]) => x);
  const gaps = xs.slice(1).map((x, index) => x - xs[index]).sort((one, other) => one - other);
  const reach = Math.max(gaps[gaps.length >> 1] ?? WIDTH / 2, 4);
  const lows = [...edges, xs[0] - reach, xs.at(-1) + reach];
  for (const [index, x] of xs.entries()) if (xs[index + 1] - x > 3 * reach) lows.push(x + reach, xs[index + 1] - reach);
  const points = [...rallies, ...lows.map((x) => [Math.min(Math.max(x, 0), WIDTH), 0])].sort(([one], [other]) => one - other);

  let [path, lastX, lastY] = [`M0 ${HEIGHT}`, 0, HEIGHT];
  for (const [x, score] of points) {
    const [y, middle] = [Math.round(HEIGHT * (1 - 0.94 * score)), ((lastX + x) / 2).toFixed(1)];
    path += `C${middle} ${lastY} ${middle} ${y} ${x.toFixed(1)} ${y}`;
    [lastX, lastY] = [x, y];
  }
  return path;
}

/** One full-height bar per span, never too thin to see. */
const bars = (spans) => spans.map(([start, end]) => `M${start.toFixed(1)} 0h${Math.max(end - start, 1.5).toFixed(1)}V${HEIGHT}H${start.toFixed(1)}z`).join("");

function shape(name, outline) {
  const path = byId("timeline")?.querySelector(`path.${name}`);
  if (path && path.getAttribute("d") !== outline) path.setAttribute("d", outline);
}

/** What the slider of time has chosen. */
export const drawChosen = (spans) => shape("chosen", bars(spans.map(scaled)));

export function drawTimeline() {
  const { scores = [], marks, cards } = list.standing;
  const kept = [...player.segments.keys()].filter((row) => scores[row]);
  const spans = (rows) => rows.filter((row) => player.segments[row]).map((row) => scaled(player.segments[row].span));
  const leftOut = stretches().map(({ span }) => scaled(span));
  const line = curve(spans(kept).map(([start, end], index) => [(start + end) / 2, scores[kept[index]]]), leftOut.flat());
  const shapes = {
    line,
    area: line && `${line}V${HEIGHT}z`,
    gap: bars(leftOut),
    out: bars(leftOut),
    all: bars(spans(kept)),
    top: bars(cards.filter(({ group }) => group === "passing").map(({ moment, span }) => scaled(moment ?? span)).sort()),
    liked: bars(spans(kept.filter((row) => marks[row]))),
  };
  for (const [name, outline] of Object.entries(shapes)) shape(name, outline);
}
