// Each video's notes, as the server last gave them, with what was entered here since. Fires "noted" at each change.

import { byId } from "../dom.js";
import { request } from "../http.js";
import { send } from "../outbox.js";

const { url } = byId("notes").dataset;
const videos = new Map();
const tell = () => document.dispatchEvent(new Event("noted"));

class VideoNotes {
  /** As `library.notes.views.read` gives them. Null until then. */
  data = null;
  #stored = null;
  /** Entries that `#stored` may lack. Each has `apply`, and is `saved` once the server has it. */
  #entries = [];
  #asked = 0;

  constructor(id) {
    this.url = url.replace(/[0-]{36}/, id);
  }

  /** The notes on the rally that begins here. Undefined if they are of another analysis. */
  at([start]) {
    return this.data?.rallies.find(({ span }) => span[0] === start);
  }

  async refresh() {
    const [turn, saved] = [++this.#asked, this.#entries.filter((entry) => entry.saved)];
    const answer = await request(this.url, {});
    if (answer?.status !== 200 || turn !== this.#asked) return;
    this.#stored = answer.text;
    this.#drop(saved);
  }

  /** Shows at once what `apply` does to `data`. Resolves to whether the server accepted it. */
  async enter(kind, [start_s, end_s], fields, apply) {
    const entry = { apply };
    const sent = send(`${this.url}${kind}/`, { start_s, end_s, ...fields });
    this.#entries.push(entry);
    this.#drop([]);
    entry.saved = await sent;
    if (entry.saved) this.refresh();
    else this.#drop([entry]);
    return entry.saved;
  }

  #drop(entries) {
    this.#entries = this.#entries.filter((entry) => !entries.includes(entry));
    this.data = JSON.parse(this.#stored);
    if (this.data) for (const { apply } of this.#entries) apply();
    tell();
  }
}

export function notesOf(id) {
  if (!videos.has(id)) videos.set(id, new VideoNotes(id));
  return videos.get(id);
}
