// One rally's card. Only what has changed is written, so that a new ranking repaints little.

import { byId, timecode, write } from "./dom.js";

export class Card {
  #fields;

  constructor(key) {
    this.key = key;
    this.element = document.importNode(byId("card").content.firstElementChild, true);
    this.element.id = `rally-${key}`;
    this.element.dataset.row = key;
    this.#fields = Object.fromEntries(["place", "length", "score", "moved", "where", "why"].map((name) => [name, this.element.querySelector(`.${name}`)]));
  }

  /** `rally` is one of the cards of the page's `standing`. */
  fill(rally) {
    const { span, title, picture, parts, why, played } = rally;
    const fields = this.#fields;
    if (picture !== this.rally?.picture) this.element.querySelector("img").src = picture;
    if (String(parts) !== String(this.rally?.parts)) this.#fillParts(parts);
    write(fields.length, `${played ? "Watched · " : ""}${(span[1] - span[0]).toFixed(0)} s`);
    write(fields.where, title ?? timecode(span[0]));
    write(fields.why, why);
    if (why !== this.rally?.why) fields.why.title = why;
    this.rally = rally;
  }

  #fillParts(parts) {
    for (const [index, bar] of [...this.element.querySelector(".parts").children].entries()) {
      bar.style.setProperty("--share", `${100 * parts[index]}%`);
      bar.classList.toggle("unmeasured", parts[index] === null);
      bar.title = `${bar.textContent}: ${parts[index]?.toFixed(2) ?? "not measured"}`;
    }
  }

  stand(score, place) {
    write(this.#fields.score, score.toFixed(2));
    write(this.#fields.place, String(place ?? ""));
  }

  /** By how many places it rose; Infinity if it is new to the list. */
  moved(by) {
    write(this.#fields.moved, by === Infinity ? "New" : by ? `${by > 0 ? "↑" : "↓"}${Math.abs(by)}` : "");
    this.#fields.moved.classList.toggle("up", by > 0);
  }
}
