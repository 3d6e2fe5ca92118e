// "What the analysis saw": opens and closes the panel, and keeps its drawings in step with the video.

import { byId, on, onKeys, onMedia } from "../dom.js";
import { player } from "../player.js";
import { stretches } from "../stretches.js";
import { readColours } from "./canvas.js";
import { drawCloseView, drawOverview } from "./lanes.js";
import { drawTracks, Tracks } from "./tracks.js";

const SPANS_S = [10, 30, 90, 300];
const COLOURS = ["cheers", "speech", "excited", "hits", "strokes", "play", "replay", "out", "raised", "muted", "text", "ball"];

const panel = byId("seen");
let zoom = 1;
let url, events, tracks, colours, play;

export function toggle() {
  panel.hidden = !panel.hidden;
  if (!events) url = null; // so that a failed load is tried again
  refresh();
}

async function load({ seen, window: windowS }) {
  [url, events] = [seen, null];
  byId("seen-note").textContent = "Loading…";
  const response = await fetch(seen).catch(() => null);
  const loaded = response?.ok && (await response.json().catch(() => null));
  if (url !== seen) return; // a new analysis has come meanwhile
  if (loaded) [events, tracks] = [loaded, new Tracks(seen, Number(windowS), drawMoment)];
  byId("seen-note").textContent = loaded ? summary(loaded) : failure(response);
  refresh();
}

function summary({ cheers, speech, hits, strokes }) {
  const counts = { cheer: cheers.length, hit: hits.length, stroke: strokes.length };
  const words = Object.entries(counts).flatMap(([noun, n]) => (n ? `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}` : []));
  return words.length || speech.length ? words.join(" · ") : "No cheer, speech or hit was heard.";
}

const failure = (response) =>
  response?.status === 404 ? "This analysis kept no record of it. A new one will." : "It could not be loaded. Close this and try again.";

/** After anything but the passing of time. */
function refresh() {
  const source = byId("timeline")?.dataset;
  if (!source) panel.hidden = true;
  if (!panel.hidden && url !== source.seen) load(source);
  const drawn = !panel.hidden && Boolean(events);
  byId("seen-toggle")?.setAttribute("aria-expanded", !panel.hidden);
  panel.classList.toggle("blank", !drawn);
  for (const id of ["tracks", "overview"]) byId(id)?.toggleAttribute("hidden", !drawn);
  if (!drawn) return;
  colours = readColours(panel, COLOURS);
  const kept = player.segments.filter((rally) => !rally.left_out);
  play = {
    out: stretches().map(({ span }) => span),
    replay: kept.flatMap(({ replays }) => replays),
    play: kept.map(({ span }) => span),
  };
  drawOverview(byId("overview"), events, player.duration, colours);
  drawMoment();
}

/** The span of the close view: around the playhead, and within the video. */
function inView() {
  const length = Math.min(SPANS_S[zoom], player.duration);
  const first = Math.max(0, Math.min(player.time - length / 2, player.duration - length));
  return [first, first + length];
}

function drawMoment() {
  if (panel.hidden || !events) return;
  const { video, time: now } = player;
  drawCloseView(byId("close-view"), events, play, now, inView(), colours);
  if (video) drawTracks(byId("tracks"), video, tracks.near(now), colours.ball);
}

function zoomBy(steps) {
  zoom = Math.max(0, Math.min(SPANS_S.length - 1, zoom + steps));
  for (const button of panel.querySelectorAll("[data-zoom]")) button.ariaDisabled = !SPANS_S[zoom + Number(button.dataset.zoom)];
  drawMoment();
}

on("click", "[data-zoom]", (button) => zoomBy(Number(button.dataset.zoom)));
onKeys({ "-": () => zoomBy(1), "+": () => zoomBy(-1), "=": () => zoomBy(-1) });
on("click", "#close-view", (canvas, { offsetX }) => {
  const [first, last] = inView();
  if (player.video) player.video.currentTime = first + (offsetX / canvas.clientWidth) * (last - first);
});

document.addEventListener("playhead", drawMoment);
for (const type of ["seeked", "pause", "loadeddata", "resize"]) onMedia(type, drawMoment);
for (const type of ["redrawn", "themed"]) document.addEventListener(type, refresh);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", refresh);
addEventListener("resize", refresh);
// A scroll bar that comes or goes changes the width without the window's doing so.
new ResizeObserver(() => requestAnimationFrame(refresh)).observe(panel);
