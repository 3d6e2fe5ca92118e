// The attention maps around the playhead, fetched a few segments at once.

const AHEAD_S = 6;
const MOST_BATCHES = 6;
const RETRY_MS = 3000;

export class Maps {
  #batches = [];
  #asking = false;
  /** What the server says of the scene model; undefined until it has answered. */
  note;

  /** `arrived` is called when an answer has come. */
  constructor(url, arrived) {
    Object.assign(this, { url, arrived });
  }

  /** The segment nearest this time, as {span, times, maps}. Null if there is none, undefined until that is known. */
  near(seconds) {
    const batch = this.#holding(seconds);
    if (!batch) return void this.#fetch(seconds);
    if (batch.segments.length && !this.#holding(seconds + AHEAD_S)) this.#fetch(batch.until_s);
    const distance = ({ span }) => Math.max(span[0] - seconds, seconds - span[1]);
    return this.#batches.flatMap(({ segments }) => segments).sort((one, other) => distance(one) - distance(other))[0] ?? null;
  }

  #holding(seconds) {
    return this.#batches.find(({ from_s, until_s }) => from_s <= seconds && seconds < (until_s ?? Infinity));
  }

  async #fetch(seconds) {
    if (this.#asking) return;
    this.#asking = true;
    const batch = await fetch(`${this.url}?at=${seconds}`).then((response) => response.json()).catch(() => null);
    this.note = batch?.note ?? "It could not be loaded.";
    if (batch) [this.#batches, this.#asking] = [[batch, ...this.#batches].slice(0, MOST_BATCHES), false];
    else setTimeout(() => (this.#asking = false), RETRY_MS);
    this.arrived();
  }
}

/** A frame's own weight, from 0 to 1, is that of its strongest region. */
export const weightOf = (map) => Math.max(...map.flat()) / 255;

/** The map at this time, blended between its two nearest frames. */
export function mapAt({ times, maps }, seconds) {
  const next = times.findIndex((time) => time > seconds);
  if (next <= 0) return maps.at(next);
  const share = (seconds - times[next - 1]) / (times[next] - times[next - 1]);
  return maps[next - 1].map((row, y) => row.map((value, x) => value + share * (maps[next][y][x] - value)));
}
