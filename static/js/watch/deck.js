// One video element that knows which frame it shows, and can wait on a frame for its turn.

import { load, loaded } from "../source.js";

/** Times are rounded on their way here, so one that falls this little before a frame means that frame. */
export const SLACK_S = 0.002;
const SHORTEST_FRAME_S = 1 / 240;
const NEAR_S = 0.1;
const SILENT_MS = 500;

/** A browser need not report a frame that it was showing already. Any report that is due comes before this ends. */
const silence = () => new Promise((done) => setTimeout(() => requestAnimationFrame(() => requestAnimationFrame(done)), SILENT_MS));

export class Deck {
  /** When the frame on show begins. */
  frameAt = 0;
  /** The shortest step between two frames of this stream so far, or null. */
  frameS = null;
  #parkedAt = null;
  /** While the frame that it was parked on has not been presented, a token of that parking. */
  #awaited = null;
  #presented = null;

  /** `onFrame` gets each frame's metadata as it is presented. `onShowing` is called when `showing` may have changed. */
  constructor(video, onFrame, onShowing = () => {}) {
    this.video = video;
    const each = (_, frame) => {
      video.requestVideoFrameCallback(each);
      const step = frame.mediaTime - this.frameAt;
      if (frame.presentedFrames === this.#presented + 1 && this.#presented && !video.paused) this.#learn(step);
      [this.frameAt, this.#presented] = [frame.mediaTime, frame.presentedFrames];
      if (Math.abs(frame.mediaTime - video.currentTime) < NEAR_S) this.#awaited = null;
      onFrame(frame);
      onShowing();
    };
    video.requestVideoFrameCallback(each);
    video.addEventListener("seeking", () => {
      this.#presented = null;
      if (Math.abs(video.currentTime - SLACK_S - this.#parkedAt) > SLACK_S) this.unpark();
    });
    const arrived = async () => {
      const awaited = this.#awaited;
      onShowing();
      if (!awaited) return;
      await silence();
      if (this.#awaited === awaited && this.ready) this.#awaited = null;
      onShowing();
    };
    for (const type of ["seeked", "loadeddata", "error"]) video.addEventListener(type, arrived);
    video.addEventListener("play", () => video.paused || this.unpark());
  }

  /** Whether it has the picture for its position. */
  get ready() {
    return this.video.readyState >= HTMLMediaElement.HAVE_CURRENT_DATA && !this.video.seeking;
  }

  /** Whether that picture is also what the element shows, which comes a moment later. A hidden tab shows nothing. */
  get showing() {
    return this.ready && (!this.#awaited || document.hidden);
  }

  holds(stream) {
    return loaded(this.video) === stream && !this.video.error;
  }

  get parked() {
    return this.#parkedAt !== null;
  }

  parkedOn({ stream, from }) {
    return loaded(this.video) === stream && this.#parkedAt === from;
  }

  park({ stream, from }) {
    if (!this.holds(stream)) {
      this.frameS = null;
      load(this.video, stream);
    }
    this.video.currentTime = from + SLACK_S;
    [this.#parkedAt, this.#awaited] = [from, {}];
  }

  unpark() {
    this.#parkedAt = null;
  }

  /** One frame on (1) or back (-1). It goes by the frames' own times, so the frame rate may vary. */
  async step(by) {
    const { video } = this;
    video.pause();
    if (!this.ready) await this.#settled();
    const from = this.frameAt;
    if (by < 0) return this.#show(Math.max(0, from - SLACK_S));
    const stride = this.frameS ?? 2 * SHORTEST_FRAME_S;
    for (let time = from + stride + SLACK_S; this.frameAt <= from && time < video.duration && video.paused; time += stride) {
      await this.#show(time);
      if (Math.abs(video.currentTime - time) > SLACK_S) return; // the viewer has gone elsewhere
    }
    this.#learn(this.frameAt - from);
  }

  #learn(step) {
    if (step >= SHORTEST_FRAME_S) this.frameS = Math.min(this.frameS ?? step, step);
  }

  #show(time) {
    this.video.currentTime = time;
    return this.#settled();
  }

  async #settled() {
    const { video } = this;
    const presented = new Promise((done) => video.requestVideoFrameCallback(done));
    await new Promise((done) => ["seeked", "loadeddata", "emptied", "error"].forEach((type) => video.addEventListener(type, done, { once: true })));
    await Promise.race([presented, silence()]);
  }
}
