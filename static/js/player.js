// Plays one rally at a time. Fires "rally" when another becomes current, "watched" when half of it
// has been seen, "rallyended", and "playhead" as the time moves.

import { byId, on, onMedia, readJson, toast } from "./dom.js";

export const player = {
  /**
   * Every rally by row. One that is left out has its reason as `left_out`.
   * Across the library they go by key instead, and each names its `video` and its `stream`.
   */
  segments: readJson("segments") ?? [],
  /** By row, the span of each listed moment that plays on through its neighbours. */
  moments: new Map(),
  /** The row of the current rally, or null. */
  row: null,
  /** Whether the viewer has had anything played or cued. */
  started: false,

  get video() {
    return byId("player");
  },

  get duration() {
    return Number(byId("analysis")?.dataset.duration);
  },

  get time() {
    return this.video?.currentTime ?? 0;
  },

  span(row) {
    const { span, video } = this.segments[row];
    return { start_s: span[0], end_s: span[1], ...(video && { video }) };
  },

  /** What a card stands for: its whole moment, or else its rally. */
  extent(row) {
    return this.moments.get(row) ?? this.segments[row].span;
  },

  /** The rally whose moment, playback or replay holds this time, or null. */
  rowAt(seconds) {
    if (!Array.isArray(this.segments)) return null;
    const holds = ([from, to]) => from <= seconds && seconds <= to;
    for (const row of [this.row, ...this.moments.keys()]) if (this.moments.get(row) && holds(this.moments.get(row))) return row;
    const row = this.segments.findLastIndex(({ span, playback, replays, left_out }) =>
      (left_out ? [span] : [playback, ...replays]).some(holds),
    );
    return row < 0 ? null : row;
  },

  /** Show a rally's first frame without playing it. */
  cue(row) {
    if (this.segments[row]) cue(row, playbackOf(row));
  },

  /** Show a rally's picture, and fetch none of its video until it is played. */
  preview(row) {
    const { stream, picture } = this.segments[row];
    bounds = playbackOf(row);
    Object.assign(this.video, { preload: "none", poster: picture, src: stream, currentTime: bounds()[0] });
    select(row);
  },

  unload() {
    bounds = null;
    this.started = false;
    for (const name of ["src", "poster"]) this.video.removeAttribute(name);
    this.video.load();
    select(null);
  },

  highlight() {
    for (const card of document.querySelectorAll(".card[data-row]")) card.classList.toggle("current", rowOf(card) === this.row);
  },

  play(row) {
    this.cue(row);
    start();
  },

  /** Play any span of time, such as a replay of this row. With no row, the rallies in it become current in turn. */
  playSpan(span, row = null) {
    cue(row, () => span);
    roaming = row === null;
    start();
  },
};

/** The rally of the card that holds this element. Any other button speaks for the current rally. */
export function rowOf(element) {
  const key = element.closest("[data-row]")?.dataset.row;
  if (key === undefined) return player.row;
  return /^\d+$/.test(key) ? Number(key) : key;
}

/** Gives the span that was asked for, while that plays. */
let bounds = null;
let roaming = false;
/** Stopped at the end of what was asked for. In general video the next segment begins there, and must not take the marks. */
let resting = false;
let { pictures, revision } = byId("analysis")?.dataset ?? {};
let reported = false;

const fire = (type) => document.dispatchEvent(new Event(type));

/** A rally's is read afresh, since an edit may shorten it while it plays. A moment stays as it was asked for. */
function playbackOf(row) {
  const moment = player.moments.get(row);
  return () => moment ?? player.segments[row].playback;
}

function cue(row, span) {
  bounds = span;
  roaming = false;
  player.started = true;
  const { video } = player;
  const { stream, picture } = player.segments[row] ?? {};
  if (stream && video.getAttribute("src") !== stream) Object.assign(video, { poster: picture, src: stream });
  select(row);
  if (video) video.currentTime = span()[0];
}

// The browser rejects a start that a newer click has overtaken.
const start = () => player.video?.play().catch(() => {});

function select(row) {
  player.row = row;
  reported = false;
  player.highlight();
  // Only where the list scrolls by itself: on a phone this would scroll the controls away.
  const list = byId("cards");
  if (bounds && player.started && list?.scrollHeight > list?.clientHeight) byId(`rally-${row}`)?.scrollIntoView({ block: "nearest" });
  fire("rally");
}

function halfSeen({ played }, [start, end]) {
  let seen = 0;
  for (let i = 0; i < played.length; i += 1) {
    seen += Math.max(0, Math.min(played.end(i), end) - Math.max(played.start(i), start));
  }
  return seen >= (end - start) / 2;
}

function follow() {
  const { video, segments, row } = player;
  if (!video?.readyState || video.seeking) return;
  const now = video.currentTime;
  if (bounds ? roaming : !resting) {
    const under = player.rowAt(now);
    if (under !== null && under !== row) return select(under);
  }
  const { span, left_out } = segments[row] ?? {};
  if (span && !left_out && !reported && now >= (span[0] + span[1]) / 2 && halfSeen(video, span)) {
    reported = true;
    fire("watched");
  }
  if (bounds && (now >= bounds()[1] || video.ended)) {
    bounds = null;
    resting = true;
    video.pause();
    fire("rallyended");
  }
}

onMedia("timeupdate", follow); // too coarse to stop on, but it goes on in a hidden tab
for (const type of ["play", "seeking"]) onMedia(type, () => (resting = false));
onMedia("play", () => {
  if (player.started) return;
  player.started = true;
  fire("rally");
});
onMedia("play", function eachFrame() {
  follow();
  fire("playhead");
  if (player.video?.paused === false) requestAnimationFrame(eachFrame);
});
onMedia("seeking", () => {
  const [from, to] = bounds?.() ?? [];
  const now = player.video.currentTime;
  if (!(from - 0.1 <= now && now <= to)) bounds = null; // the viewer has left the rally
  fire("playhead");
});
onMedia("error", () => toast("The video cannot be played. Check the connection, and reload the page.", "bad"));

document.addEventListener("redrawn", () => {
  const fresh = byId("analysis")?.dataset ?? {};
  if (revision !== fresh.revision) player.segments = readJson("segments") ?? [];
  // An edit keeps every row, but a new analysis has rows of its own.
  if (pictures !== fresh.pictures) {
    bounds = null;
    select(null);
  }
  ({ pictures, revision } = fresh);
  player.highlight();
});

on("click", "[data-play]", (button) => player.play(rowOf(button)));
