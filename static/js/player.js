// Plays one rally at a time. Fires "rally" when another becomes current, "watched" when half of it
// has been seen, and "rallyended".

import { byId, on, readJson, toast } from "./dom.js";

export const player = {
  segments: readJson("segments") ?? [],
  /** The row of the current rally, or null. */
  row: null,

  get video() {
    return byId("player");
  },

  span(row) {
    const [start_s, end_s] = this.segments[row].span;
    return { start_s, end_s };
  },

  /** The rally whose playback holds this time, or null. */
  rowAt(seconds) {
    const row = this.segments.findLastIndex(({ playback }) => playback[0] <= seconds && seconds <= playback[1]);
    return row < 0 ? null : row;
  },

  /** Show a rally's first frame without playing it. */
  cue(row) {
    if (!this.segments[row]) return;
    stopAt = this.segments[row].playback[1];
    select(row);
    if (this.video) this.video.currentTime = this.segments[row].playback[0];
  },

  play(row) {
    this.cue(row);
    // The browser rejects a start that a newer click has overtaken.
    this.video?.play().catch(() => {});
  },
};

let stopAt = null;
let pictures = byId("analysis")?.dataset.pictures;
let reported = false;

const fire = (type) => document.dispatchEvent(new Event(type));

function select(row) {
  player.row = row;
  reported = false;
  highlight();
  // Only where the list scrolls by itself: on a phone this would scroll the controls away.
  const list = byId("cards");
  if (stopAt !== null && list?.scrollHeight > list?.clientHeight) byId(`rally-${row}`)?.scrollIntoView({ block: "nearest" });
  fire("rally");
}

function highlight() {
  for (const card of document.querySelectorAll(".card[data-row]")) {
    card.classList.toggle("current", Number(card.dataset.row) === player.row);
  }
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
  if (!video || video.seeking) return;
  const now = video.currentTime;
  if (stopAt === null) {
    const under = player.rowAt(now);
    if (under !== null && under !== row) return select(under);
  }
  if (row === null) return;
  if (!reported && now >= (segments[row].span[0] + segments[row].span[1]) / 2 && halfSeen(video, segments[row].span)) {
    reported = true;
    fire("watched");
  }
  if (stopAt !== null && (now >= stopAt || video.ended)) {
    stopAt = null;
    video.pause();
    fire("rallyended");
  }
}

// Media events do not bubble, and the video element may arrive by push.
const onMedia = (type, handler) => document.addEventListener(type, (e) => e.target === player.video && handler(), true);

onMedia("timeupdate", follow); // too coarse to stop on, but it goes on in a hidden tab
onMedia("play", function eachFrame() {
  follow();
  fire("playhead");
  if (player.video?.paused === false) requestAnimationFrame(eachFrame);
});
onMedia("seeking", () => {
  const [from, to] = player.segments[player.row]?.playback ?? [];
  const now = player.video.currentTime;
  if (!(from - 0.1 <= now && now <= to)) stopAt = null; // the viewer has left the rally
  fire("playhead");
});
onMedia("error", () => toast("The video cannot be played. Check the connection, and reload the page.", "bad"));

document.addEventListener("redrawn", () => {
  if (pictures !== byId("analysis")?.dataset.pictures) {
    pictures = byId("analysis")?.dataset.pictures;
    player.segments = readJson("segments") ?? [];
    stopAt = null;
    select(null);
  }
  highlight();
});

on("click", "[data-play]", (button) => player.play(Number(button.closest("[data-row]").dataset.row)));
