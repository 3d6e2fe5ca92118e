// The one way to give a video element its picture. An element with `data-stream` gets it unasked.

import { showNotes } from "./source/notes.js";
import { playPieces } from "./source/pieces.js";
import { choose, onPhone, prefersLight } from "./source/version.js";

const UNKNOWN = "The video cannot be played. Check the connection.";

/** By element: its `url`, the `versions` that the server has of it, its `problem`, and how to `stop` it. */
const sources = new Map();
/** By address, so that only the first load has to ask. */
const known = new Map();

/** `url` is an analysis's stream, or any MP4. The time, the rate and play() may be set at once. */
export function load(video, url) {
  if (sources.has(video)) unload(video);
  const source = { url, problem: "", stop: new AbortController() };
  sources.set(video, source);
  const { signal } = source.stop;
  if (!isStream(url)) return void (video.src = url);

  const listen = (types, handler) => types.split(" ").forEach((type) => video.addEventListener(type, handler, { signal }));
  listen("error", () => explain(video, source, true));
  listen("play seeking", () => source.problem && reload(video));
  listen("playing pause waiting", () => paint(video.parentElement));
  if (known.has(url)) return attach(video, source, known.get(url));
  about(url).then((versions) => {
    if (signal.aborted) return;
    if (!versions?.full) return fail(video, source, versions?.problem);
    known.set(url, versions);
    keepingPlace(video, () => attach(video, source, versions));
  });
}

export function unload(video) {
  sources.get(video)?.stop.abort();
  sources.delete(video);
  video.removeAttribute("src");
  video.load();
  paint(video.parentElement);
}

/** The address that was loaded, or null. */
export const loaded = (video) => sources.get(video)?.url ?? null;

const isStream = (url) => new URL(url, location).pathname.endsWith("/stream");

/** Null when the server does not answer. */
async function about(url) {
  const response = await fetch(`${new URL(url, location).pathname}/about`).catch(() => null);
  return response?.ok ? response.json().catch(() => null) : null;
}

function attach(video, source, versions) {
  source.versions = versions;
  const address = (prefersLight() && versions.light) || versions.full;
  if (isStream(address)) video.src = address;
  else playPieces(video, address, source.stop.signal, (fatal) => explain(video, source, fatal));
  paint(video.parentElement);
}

/** Giving an element another source resets its time, its rate and whether it plays. */
function keepingPlace(video, change) {
  const { currentTime, playbackRate, paused } = video;
  change();
  video.playbackRate = playbackRate;
  if (currentTime) video.currentTime = currentTime;
  if (!paused) video.play().catch(() => {});
}

function reload(video) {
  const { url, problem } = sources.get(video);
  if (problem) known.delete(url);
  keepingPlace(video, () => load(video, url));
}

/** Something has gone wrong or is slow, and the server may know why. */
async function explain(video, source, fatal) {
  const problem = (await about(source.url))?.problem;
  if (sources.get(video) === source && (problem || fatal)) fail(video, source, problem);
}

function fail(video, source, problem) {
  source.problem ||= problem || UNKNOWN;
  video.dispatchEvent(new Event("sourcefailed"));
  video.pause();
  paint(video.parentElement);
}

function paint(box) {
  // Previews and thumbnails are videos too, and have no room for words.
  if (!box?.closest(".screen, dialog")) return;
  const own = [...sources].filter(([video]) => video.parentElement === box);
  const failed = own.filter(([, { problem }]) => problem);
  // An element that waits out of sight may fail while another plays on.
  const playing = own.some(([video]) => !video.paused && video.readyState >= video.HAVE_FUTURE_DATA);
  const switchable = own.some(([, { versions }]) => versions?.light) && (onPhone() || prefersLight());
  showNotes(box, {
    problem: playing ? "" : failed[0]?.[1].problem,
    light: switchable ? prefersLight() : null,
    retry() {
      for (const [video] of failed) reload(video);
      const [front] = failed.find(([video]) => video.matches(".front, #player")) ?? failed[0];
      front.play().catch(() => {});
    },
    toggle() {
      choose(!prefersLight());
      for (const [video, { versions }] of [...sources]) if (versions?.light) reload(video);
    },
  });
}

const declared = new WeakMap();

function followPage() {
  for (const video of sources.keys()) if (!video.isConnected && video.matches("[data-stream]")) unload(video);
  for (const video of document.querySelectorAll("video[data-stream]")) {
    const { stream } = video.dataset;
    if (declared.get(video) !== stream && loaded(video) !== stream) load(video, stream);
    declared.set(video, stream);
  }
  for (const box of new Set([...sources.keys()].map((video) => video.parentElement))) paint(box);
}

document.addEventListener("redrawn", followPage);
followPage();
