// Plays clips back to back, from one video or many. A clip is {stream, from, to}, and may carry anything else.
//
// Two video elements take turns. The spare one lies beneath, parked on the next clip's first frame. The one above
// is taken away just before its end by an animation, which the browser runs on time even while scripts are busy.
//
// Fires "clip" when another becomes current, "time" as the playhead moves, "ended" after the last clip,
// and "change" when it starts, stops, waits or changes speed or volume.

import { loaded, unload } from "../source.js";
import { Deck, SLACK_S } from "./deck.js";

const PARK_S = 8; // before the end of a clip: time enough to fetch the next, or to have it converted
const AIM_S = 2; // before the end of a clip: a script that is busy for less cannot delay the cut
/** Frames and animations reach the screen by different threads, and on a busy machine the cut may come this late. */
const EARLY_S = 0.12;
/** Chromium draws no video that is wholly covered, and would show black where it is uncovered. */
const ALL_BUT_OPAQUE = 0.998;
const DRIFT_MS = 10;
const STALE_S = 0.6;
const USUAL_FRAME_S = 1 / 30; // until two frames have been seen
const BEFORE_S = 0.1; // a seek to just before a clip has not left it

export class Sequence extends EventTarget {
  /** The clip that is playing or cued. Null after the last, and once the viewer seeks out of it: the video then plays freely. */
  clip = null;
  /** Gives the clip that follows the one it is given, or null. It is asked again and again, so the order may change. */
  next = () => null;
  /** The last clip, while the picture rests on its last frame. */
  finished = null;
  /** Whether the current clip follows itself. */
  loop = false;
  #front;
  #spare;
  /** The animation that takes the front video away. */
  #cut = null;
  /** Whether the spare still covers the screen with the last picture, since the front has none yet. */
  #covered = false;
  /** Where that picture's clip ended. A frame from beyond is no cover. */
  #coverEnd = Infinity;
  #timer;
  #steps = Promise.resolve();
  #stepsDue = 0;

  constructor(video) {
    super();
    this.attach(video);
  }

  /** `video` fills its parent, as in `.screen`. Its twin is put beside it, and its id goes to whichever is in front. */
  attach(video) {
    if (this.#front) this.clear();
    video ??= document.createElement("div").appendChild(document.createElement("video"));
    const twin = Object.assign(document.createElement("video"), { className: video.className, playsInline: true });
    video.after(twin);
    video.parentElement.style.isolation = "isolate";
    [this.#front, this.#spare] = [video, twin].map((element) => this.#deck(element));
    this.#stack();
    this.#fire("change");
  }

  /** The element in front. It is another after most cuts, so do not keep it. */
  get video() {
    return this.#front.video;
  }

  /** Show a clip's first frame. */
  cue(clip, next = () => null) {
    this.video.pause();
    this.next = next;
    this.#enter(clip);
  }

  play(clip, next = () => null) {
    this.next = next;
    // Safari lets an element start by itself only if it was once loaded in answer to a tap.
    if (!loaded(this.#spare.video)) unload(this.#spare.video);
    this.#enter(clip);
    this.resume();
  }

  /** Play a fixed list, from one of its clips on. */
  playList(clips, index = 0) {
    this.play(clips[index], (clip) => clips[clips.indexOf(clip) + 1] ?? null);
  }

  /** Have a clip ready that is likely to be asked for, unless the spare is needed for the next cut. */
  expect(clip) {
    if (!this.#covered && this.#left() > PARK_S) this.#park(clip);
  }

  resume() {
    // The browser rejects a start that a newer click has overtaken.
    this.video.play().catch(() => {});
  }

  pause() {
    this.video.pause();
  }

  /** Pause, and go one frame on (1) or back (-1). */
  step(by) {
    this.#stepsDue += 1;
    return (this.#steps = this.#steps.then(() => this.#front.step(by)).finally(() => (this.#stepsDue -= 1)));
  }

  get stepping() {
    return this.#stepsDue > 0;
  }

  /** Go some seconds on or back. Among clips that follow each other, it never lands in what lies between. */
  skip(seconds) {
    const { clip, video } = this;
    const time = video.currentTime + seconds;
    if (!clip || !this.#following()) video.currentTime = time;
    else if (time < clip.to) video.currentTime = Math.max(time, clip.from + SLACK_S);
    else this.#advance();
  }

  /** Let go of the clip, and leave the video as it is. */
  release() {
    this.clip = this.finished = null;
    this.#holdCut();
  }

  /** Let go of both videos. */
  clear() {
    this.release();
    for (const deck of [this.#front, this.#spare]) {
      deck.video.removeAttribute("poster");
      deck.unpark();
      unload(deck.video);
    }
    this.#covered = false;
    this.#stack();
  }

  #deck(video) {
    const inFront = (handler) => (event) => video === this.video && handler(event);
    const listen = (types, handler) => types.split(" ").forEach((type) => video.addEventListener(type, handler));
    video.style.background = "#000";
    listen("pause waiting seeking ratechange", inFront(() => this.#holdCut()));
    listen("seeking", inFront(() => this.#sought()));
    listen("play", inFront(() => video.paused || (this.finished = null)));
    listen("timeupdate ended", inFront(() => this.#tick()));
    listen("play playing pause waiting seeked durationchange ratechange volumechange error", inFront(() => this.#fire("change")));
    return new Deck(video, inFront((frame) => this.#presented(frame)), () => this.#stack());
  }

  #fire(type) {
    this.dispatchEvent(new Event(type));
  }

  /** Seconds of the viewer's time until the clip ends. */
  #left(time = this.video.currentTime) {
    return this.clip ? (this.clip.to - time) / this.video.playbackRate : Infinity;
  }

  #stack() {
    const [front, spare] = [this.#front, this.#spare];
    if (front.showing || front.video.error) this.#covered = false;
    Object.assign(front.video.style, { zIndex: "", opacity: this.#covered ? 0 : "" });
    const shows = this.#covered ? spare.frameAt < this.#coverEnd - SLACK_S : spare.parked && spare.showing;
    Object.assign(spare.video.style, { zIndex: -1, opacity: shows ? "" : 0 });
    [front.video.inert, spare.video.inert] = [false, true];
  }

  #park(clip) {
    if (this.#spare.parkedOn(clip)) return;
    this.#spare.video.preload = "auto";
    this.#spare.park(clip);
    this.#stack();
  }

  #swap() {
    const [out, into] = [this.video, this.#spare.video];
    const { id, controls, volume, muted, playbackRate } = out;
    const focused = document.activeElement === out;
    [this.#covered, this.#coverEnd] = [this.#front.ready, this.clip?.to ?? Infinity];
    this.#front.unpark();
    [this.#front, this.#spare] = [this.#spare, this.#front];
    out.pause();
    out.removeAttribute("id");
    out.controls = false;
    Object.assign(into, { controls, volume, muted, playbackRate, defaultPlaybackRate: playbackRate }, id && { id });
    this.#stack();
    if (focused) into.focus({ preventScroll: true });
  }

  #uncover() {
    this.#coverEnd = -Infinity;
    this.#stack();
  }

  /** Bring a clip's first frame to the front. Another stream loads out of sight, or its own first frame would flash. */
  #show(clip, cutting = false) {
    this.#holdCut();
    const elsewhere = this.#front.ready && !this.#front.holds(clip.stream);
    if (this.#covered || !(cutting || elsewhere || this.#spare.parkedOn(clip))) return this.#front.park(clip);
    if (this.#spare.video.error) this.#spare.unpark(); // so that it tries again
    this.#park(clip);
    this.#swap();
  }

  #enter(clip) {
    this.#show(clip);
    [this.clip, this.finished] = [clip, null];
    for (const type of ["clip", "change", "time"]) this.#fire(type);
  }

  #sought() {
    const now = this.video.currentTime;
    const clip = this.clip ?? this.finished;
    if (clip && !(clip.from - BEFORE_S <= now && now < clip.to)) this.release();
    else if (clip && now < Math.min(clip.to, this.video.duration) - BEFORE_S) [this.clip, this.finished] = [clip, null];
    this.#fire("time");
  }

  #following() {
    return this.loop ? this.clip : this.next(this.clip);
  }

  /** What the screen shows after this clip: the next, or else a still of its own last frame. Null if it just plays on. */
  #after(next) {
    const { stream, to } = this.clip;
    if (!next) return { stream, from: Math.min(to, this.video.duration) - 2 * SLACK_S };
    return next.stream === stream && Math.abs(next.from - to) <= SLACK_S ? null : next;
  }

  #presented({ mediaTime, expectedDisplayTime }) {
    const { video, clip } = this;
    // A frame from before a seek may still be reported after it.
    const current = !video.paused && !video.seeking && Math.abs(mediaTime - video.currentTime) < STALE_S * Math.max(1, video.playbackRate);
    if (!current || !clip || this.#left(mediaTime) > AIM_S) return this.#tick();
    if (mediaTime >= clip.to - SLACK_S) return this.#advance();
    const after = this.#after(this.#following());
    const waits = after && !this.#covered && this.#spare.parkedOn(after) && this.#spare.showing;
    // A picture that has fallen behind the sound catches up in a leap.
    const cutAt = Math.min(expectedDisplayTime + 1000 * this.#left(mediaTime), performance.now() + 1000 * this.#left()) - 1000 * EARLY_S;
    const nextFrameAt = expectedDisplayTime + (1000 * (this.#front.frameS ?? USUAL_FRAME_S)) / video.playbackRate;
    // If the next is late, this frame is held for it, with time to spare: a script that is late too leaves the screen black.
    if (after && !waits && nextFrameAt + 1000 * EARLY_S >= cutAt) return this.#advance();
    if (after) this.#aimCut(cutAt);
    else this.#holdCut();
    this.#tick();
  }

  #aimCut(at) {
    if (Math.abs(this.#cut?.effect.getTiming().duration - at) < DRIFT_MS) return;
    this.#holdCut();
    this.#cut = this.video.animate({ opacity: [ALL_BUT_OPAQUE, 0] }, { duration: at, easing: "step-end", fill: "forwards" });
    this.#cut.startTime = 0;
    this.#cut.onfinish = ({ target }) => target === this.#cut && this.#advance();
  }

  #holdCut() {
    this.#cut?.cancel();
    this.#cut = null;
  }

  /** Goes by the clock, since a hidden tab presents no frames. */
  #tick() {
    const { video, clip } = this;
    clearTimeout(this.#timer);
    if (!this.#front.ready) return;
    this.#fire("time");
    if (!clip || clip !== this.clip || (video.paused && !video.ended)) return;
    const left = this.#left();
    if (left <= 0 || video.ended) return this.#advance();
    if (left < AIM_S) this.#timer = setTimeout(() => this.#tick(), 1000 * left);
    const after = left < PARK_S && !this.#covered && this.#after(this.#following());
    if (after) this.#park(after);
  }

  #advance() {
    const next = this.#following();
    const after = this.#after(next);
    const playing = !this.video.paused || this.video.ended;
    const overrun = this.#left() < EARLY_S / 2;
    if (!next) this.video.pause();
    if (after) this.#show(after, true);
    if (after && overrun) this.#uncover();
    [this.clip, this.finished] = next ? [next, null] : [null, this.clip];
    if (next && playing) this.resume();
    for (const type of [next ? "clip" : "ended", "change", "time"]) this.#fire(type);
  }
}
