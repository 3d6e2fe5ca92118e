// Draws the profile's figures, which Python builds, in the colours of the current theme.

import { byId, readJson } from "./dom.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, responsive: true };

/** Plotly cannot read `light-dark()`, so let the browser resolve it. */
function colour(name) {
  const probe = byId("figures");
  probe.style.color = `var(--${name})`;
  return getComputedStyle(probe).color;
}

function draw() {
  for (const [id, { data, layout }] of Object.entries(readJson("figures"))) {
    const font = { family: getComputedStyle(document.body).fontFamily, size: 13, color: colour("muted") };
    layout.template = {
      layout: {
        font,
        colorway: data.map((trace) => colour(trace.name)),
        paper_bgcolor: colour("surface"),
        plot_bgcolor: colour("surface"),
        hoverlabel: { bgcolor: colour("raised"), bordercolor: colour("line"), font },
        yaxis: { gridcolor: colour("line") },
      },
    };
    Plotly.react(byId(id), data, layout, CONFIG);
  }
}

document.fonts.ready.then(draw);
document.addEventListener("redrawn", draw);
document.addEventListener("themed", draw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
