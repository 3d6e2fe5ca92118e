// Draws a page's figures, which Python builds, in the colours of the current theme.

import { byId, readJson } from "./dom.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false };

/** Plotly cannot read `light-dark()`, so let the browser resolve it. */
function colour(name) {
  const probe = byId("figures");
  probe.style.color = `var(--${name})`;
  return getComputedStyle(probe).color;
}

let frame;

/** A hidden tab has no frames, so it takes no time from the tab where the marking goes on. */
function drawSoon() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(draw);
}

/** A panel's height also follows its neighbour's, so the window's size does not tell. */
const resized = new ResizeObserver(drawSoon);
const drawn = new WeakMap();

function draw() {
  const font = { family: getComputedStyle(document.body).fontFamily, size: 13, color: colour("muted") };
  const [surface, line] = [colour("surface"), colour("line")];
  const theme = {
    font,
    paper_bgcolor: surface,
    plot_bgcolor: surface,
    hoverlabel: { bgcolor: colour("raised"), bordercolor: line, font, namelength: -1 },
    xaxis: { zerolinecolor: line, zerolinewidth: 2 },
    yaxis: { gridcolor: line },
  };
  const figures = Object.entries(readJson("figures"));
  for (const [id, { layout }] of figures) if (layout.height) byId(id).style.height = `${layout.height}px`;
  for (const [id, { data, layout }] of figures) {
    const chart = byId(id);
    resized.observe(chart);
    const template = { layout: { ...theme, colorway: data.map((trace) => colour(trace.meta)) } };
    const figure = { data, layout: { ...layout, template, width: chart.clientWidth, height: chart.clientHeight }, config: CONFIG };
    for (const trace of data) if (trace.mode === "text") trace.textfont = { color: colour(trace.meta) };
    if (drawn.get(chart) === JSON.stringify(figure)) continue;
    drawn.set(chart, JSON.stringify(figure));
    Plotly.react(chart, figure);
  }
}

document.fonts.ready.then(draw);
document.addEventListener("redrawn", drawSoon);
document.addEventListener("themed", draw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
