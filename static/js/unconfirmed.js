// What the user has entered and no push has shown yet, so that a click shows at once and never flickers.

import { send } from "./outbox.js";

export class Unconfirmed {
  #entries = new Map();

  /** `stored` reads a row's value as last pushed; `paint` shows the current values; `event` tells of a push. */
  constructor(stored, paint, event) {
    this.stored = stored;
    this.paint = paint;
    document.addEventListener(event, () => this.#settle());
  }

  get(row) {
    return this.#entries.has(row) ? this.#entries.get(row).value : this.stored(row);
  }

  /** Resolves to whether the server accepted it. */
  async enter(row, value, url, fields) {
    const entry = { value, saved: false };
    this.#entries.set(row, entry);
    const sent = send(url, fields); // first, so that the server works while this paints
    this.paint();
    entry.saved = await sent;
    const drop = () => {
      if (this.#entries.get(row) === entry) this.#entries.delete(row);
      this.paint();
    };
    if (entry.saved) {
      this.#settle();
      setTimeout(drop, 3000); // another tab may have overruled it, and then no push will agree
    } else drop();
    return entry.saved;
  }

  /** Go by the pushes again for all that was saved. */
  forget() {
    for (const [row, { saved }] of this.#entries) if (saved) this.#entries.delete(row);
    this.paint();
  }

  #settle() {
    for (const [row, { value, saved }] of this.#entries) {
      if (saved && this.stored(row) === value) this.#entries.delete(row);
    }
    this.paint();
  }
}
