// The players' tracks, drawn over the video. They are fetched a window of time at once.

import { blank, pictureBox } from "./canvas.js";

const TRAIL_S = 1;
const LINGER_S = 0.12; // about one step between sightings
const LOST_S = 1.5; // across a longer gap, a straight line would be a guess
const WIDTH = 0.55; // of a box, in the player's heights
const MOST_WINDOWS = 8;
const RETRY_MS = 5000;

export class Tracks {
  #windows = new Map();

  /** `arrived` is called when a window has come. */
  constructor(url, windowS, arrived) {
    Object.assign(this, { url, windowS, arrived });
  }

  /** The tracks around this time, each a list of [time, x, y, height]. None until they have come. */
  near(seconds) {
    const index = Math.floor(seconds / this.windowS);
    for (const wanted of [index, index + 1]) if (!this.#windows.has(wanted)) this.#fetch(wanted);
    return this.#windows.get(index) ?? [];
  }

  async #fetch(index) {
    if (this.#windows.size >= MOST_WINDOWS) this.#windows.delete(this.#windows.keys().next().value);
    this.#windows.set(index, []);
    const tracks = await fetch(this.url + index).then((response) => response.json()).catch(() => null);
    if (!tracks) return void setTimeout(() => this.#windows.delete(index), RETRY_MS);
    this.#windows.set(index, tracks);
    this.arrived();
  }
}

/** Where a track is at this time, between its two nearest sightings. */
function placeAt(track, seconds) {
  if (seconds < track[0][0] - LINGER_S || seconds > track.at(-1)[0] + LINGER_S) return null;
  const next = track.findIndex(([time]) => time > seconds);
  if (next <= 0) return track.at(next);
  const [from, to] = [track[next - 1], track[next]];
  if (to[0] - from[0] > LOST_S) return seconds - from[0] < LINGER_S ? from : null;
  const share = (seconds - from[0]) / (to[0] - from[0]);
  return from.map((value, index) => value + share * (to[index] - value));
}

export function drawTracks(canvas, video, tracks, colour) {
  const { pen, width, height } = blank(canvas);
  const now = video.currentTime;
  const picture = pictureBox(video, width, height);
  if (!picture) return;
  const [left, top, across, down] = picture;
  pen.translate(left, top);
  pen.rect(0, 0, across, down);
  pen.clip();
  Object.assign(pen, { lineCap: "round", lineJoin: "round" });

  /** Edged in dark, to show on any court. */
  function stroke(path, thickness) {
    for (const [strokeStyle, lineWidth] of [["#0009", thickness + 2], [colour, thickness]]) {
      Object.assign(pen, { strokeStyle, lineWidth }).stroke(path);
    }
  }

  for (const track of tracks) {
    const place = placeAt(track, now);
    if (!place) continue;
    const trail = new Path2D();
    for (const [, x, y] of [...track.filter(([time]) => now - TRAIL_S < time && time < now), place]) trail.lineTo(x * across, y * down);
    pen.globalAlpha = 0.7;
    stroke(trail, 1.5);
    const [x, y, tall] = [place[1] * across, place[2] * down, Math.max(place[3] * down, 12)];
    const box = new Path2D();
    box.roundRect(x - (tall * WIDTH) / 2, y - tall / 2, tall * WIDTH, tall, 4);
    pen.globalAlpha = 1;
    stroke(box, 2);
  }
}
