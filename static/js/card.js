// The items of a list: a rally's card, and a divider. Each writes only what has changed, when it is told to.

import { byId, timecode, write } from "./dom.js";

const FIELDS = ["place", "length", "score", "moved", "time", "title", "why"];

export class Card {
  static height = Number.parseFloat(getComputedStyle(byId("side")).getPropertyValue("--card-height"));

  height = Card.height;
  element = null;
  /** By how many places it rose; Infinity if it is new to the list. */
  moved = 0;
  #fields;
  #drawn;

  constructor(key) {
    this.key = key;
  }

  /** Its `rally` is one of the cards of the page's `standing`. Its `score`, `place` and `mark` may be newer. */
  draw() {
    if (!this.element) this.#build();
    const { rally, moved } = this;
    const fields = this.#fields;
    if (rally.picture !== this.#drawn?.picture) this.element.querySelector("img").src = rally.picture;
    if (String(rally.parts) !== String(this.#drawn?.parts)) this.#drawParts(rally.parts);
    this.#drawn = rally;
    const [start, end] = rally.moment ?? rally.span;
    write(fields.place, String(this.place ?? ""));
    write(fields.length, `${rally.played ? "Watched · " : ""}${(end - start).toFixed(0)} s`);
    write(fields.score, this.score.toFixed(2));
    write(fields.moved, moved === Infinity ? "New" : moved ? `${moved > 0 ? "↑" : "↓"}${Math.abs(moved)}` : "");
    fields.moved.classList.toggle("up", moved > 0);
    write(fields.time, timecode(start));
    write(fields.title, rally.title ?? "");
    write(fields.why, this.mark === false ? "You said it is not for you" : rally.why);
  }

  #build() {
    this.element = document.importNode(byId("card").content.firstElementChild, true);
    this.element.id = `rally-${this.key}`;
    this.element.dataset.row = this.key;
    this.#fields = Object.fromEntries(FIELDS.map((name) => [name, this.element.querySelector(`.${name}`)]));
  }

  #drawParts(parts) {
    for (const [index, bar] of [...this.element.querySelector(".parts").children].entries()) {
      bar.hidden = index >= parts.length;
      bar.style.setProperty("--share", `${100 * parts[index]}%`);
      bar.classList.toggle("unmeasured", parts[index] === null);
      bar.title = `${bar.textContent}: ${parts[index]?.toFixed(2) ?? "not measured"}`;
    }
  }
}

export class Divider {
  height = 40;
  element = Object.assign(document.createElement("li"), { className: "divider" });
  words = "";

  draw() {
    write(this.element, this.words);
  }
}
