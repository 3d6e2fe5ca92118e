// Plays the page's rallies. Fires "rally" when another becomes current, "watched" when half of it
// has been seen, "finished" when nothing follows, and "playhead" as the time moves.

import { byId, on, onMedia, readJson } from "./dom.js";
import { loaded } from "./source.js";
import { startBar } from "./watch/bar.js";
import { Sequence } from "./watch/sequence.js";
import { spoilerFree } from "./watch/spoilers.js";

const DWELL_MS = 60; // a pointer that only crosses a card fetches nothing

const sequence = new Sequence(byId("player"));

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
  /** Gives the row to play after the current one, or null. */
  following: () => null,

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

  /** What is played for it, with the lead-in and the reaction. */
  playback(row) {
    return this.moments.get(row) ?? this.segments[row]?.playback;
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
    if (this.segments[row]) begin("cue", clipOf(row));
  },

  /** Show a rally's picture, and fetch none of its video until it is played. */
  preview(row) {
    Object.assign(this.video, { preload: "none", poster: spoilerFree() ? "" : this.segments[row].picture });
    sequence.cue(clipOf(row), next);
  },

  unload() {
    this.started = false;
    sequence.clear();
    select(null);
  },

  highlight() {
    for (const card of document.querySelectorAll(".card[data-row]")) card.classList.toggle("current", rowOf(card) === this.row);
  },

  play(row) {
    if (this.segments[row]) begin("play", clipOf(row));
  },

  /** Play any span of time, such as a replay of this row. With no row, the rallies in it become current in turn. */
  playSpan([from, to], row = null) {
    begin("play", { row, stream: streamOf(row), from, to });
  },

  /** Go to any time of the video, and let it play on freely from there. */
  seek(seconds) {
    sequence.release();
    sequence.video.currentTime = seconds;
    fire("finished");
  },
};

/** The rally of the card that holds this element. Any other button speaks for the current rally. */
export function rowOf(element) {
  const key = element.closest("[data-row]")?.dataset.row;
  if (key === undefined) return player.row;
  return /^\d+$/.test(key) ? Number(key) : key;
}

let { pictures, revision } = byId("analysis")?.dataset ?? {};
let reported = false;

const fire = (type) => document.dispatchEvent(new Event(type));
const streamOf = (row) => player.segments[row]?.stream ?? loaded(sequence.video);

function clipOf(row) {
  const moment = player.moments.get(row);
  const [from, to] = player.playback(row);
  return {
    row,
    stream: streamOf(row),
    from,
    /** A rally's is read afresh, since an edit may shorten it while it plays. A moment stays as it was asked for. */
    get to() {
      return moment ? to : (player.segments[row]?.playback[1] ?? to);
    },
  };
}

function next({ stream, from, to }) {
  const row = player.following();
  if (!player.segments[row]) return null;
  const clip = clipOf(row);
  // One rally's reaction may reach into the lead-in of the next, and is not shown twice.
  if (clip.stream === stream && from < clip.from && clip.from < to && to < clip.to) clip.from = to;
  return clip;
}

function begin(how, clip) {
  player.started = true;
  if (player.video) sequence[how](clip, next);
  else select(clip.row);
}

function select(row) {
  player.row = row;
  reported = false;
  player.highlight();
  // Only where the list scrolls by itself: on a phone this would scroll the controls away.
  const list = byId("cards");
  if (sequence.clip && player.started && list?.scrollHeight > list?.clientHeight) byId(`rally-${row}`)?.scrollIntoView({ block: "nearest" });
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
  // In general video the next segment begins where a finished one rests, and must not take the marks.
  if (sequence.clip ? sequence.clip.row === null : !sequence.finished) {
    const under = player.rowAt(now);
    if (under !== null && under !== row) return select(under);
  }
  const { span, left_out } = segments[row] ?? {};
  if (span && !left_out && !reported && now >= (span[0] + span[1]) / 2 && halfSeen(video, span)) {
    reported = true;
    fire("watched");
  }
}

/** It may show the scoreboard. */
function showPoster() {
  const { poster } = sequence.video.dataset;
  if (poster && !spoilerFree()) sequence.video.poster = poster;
}

sequence.addEventListener("clip", () => select(sequence.clip.row));
sequence.addEventListener("ended", () => fire("finished"));
sequence.addEventListener("time", () => {
  follow();
  fire("playhead");
});
sequence.addEventListener("looped", () => sequence.clip || player.play(player.row));
onMedia("play", () => {
  if (player.started) return;
  player.started = true;
  fire("rally");
});

document.addEventListener("redrawn", () => {
  const fresh = byId("analysis")?.dataset ?? {};
  if (revision !== fresh.revision) player.segments = readJson("segments") ?? [];
  if (player.video ? player.video !== sequence.video : sequence.video.id) {
    sequence.attach(player.video);
    showPoster();
  }
  // An edit keeps every row, but a new analysis has rows of its own.
  if (pictures !== fresh.pictures) {
    sequence.release();
    select(null);
  }
  ({ pictures, revision } = fresh);
  player.highlight();
});

on("click", "[data-play]", (button) => player.play(rowOf(button)));

let dwelling;
for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, ({ target, pointerType }) => {
    clearTimeout(dwelling);
    const button = pointerType !== "touch" && target.closest?.("[data-play]");
    if (button) dwelling = setTimeout(() => player.video && player.segments[rowOf(button)] && sequence.expect(clipOf(rowOf(button))), DWELL_MS);
  });
}

showPoster();
startBar(sequence);
