// The two forms under the current rally. One that is being filled in stays with its rally while others play.

import { byId, on, timecode } from "../dom.js";
import { newId } from "../outbox.js";

class Editor {
  /** The rally that it shows, as `{ notes, span }`. */
  rally = null;
  #edited = false;

  constructor(form, button) {
    [this.form, this.button, this.fields] = [form, button, form.elements];
    form.addEventListener("input", () => (this.#edited = true));
    form.addEventListener("reset", () => this.close());
    form.addEventListener("keydown", (event) => this.#press(event));
    form.addEventListener("submit", (event) => this.#submit(event));
  }

  open(rally) {
    if (this.form.hidden) this.#show(rally);
    this.#setOpen(true);
    this.form.querySelector("input").focus({ preventScroll: true });
    this.form.scrollIntoView({ block: "nearest" });
  }

  close() {
    if (this.form.contains(document.activeElement)) this.button.focus({ preventScroll: true });
    this.#edited = false;
    this.#setOpen(false);
  }

  follow(rally) {
    if (!(this.form.hidden || this.#edited || this.form.contains(document.activeElement))) this.#show(rally);
  }

  #show(rally) {
    this.rally = rally;
    this.form.querySelector("[data-at]").textContent = timecode(rally.span[0]);
    this.fill(rally.notes.at(rally.span), rally.notes.data);
  }

  #setOpen(open) {
    this.form.hidden = !open;
    this.button.setAttribute("aria-expanded", open);
  }

  #press(event) {
    if (event.key === "Escape") this.close();
    else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.form.requestSubmit();
    // What is typed on a checkbox or a button in here is no shortcut.
    else return event.stopPropagation();
    event.preventDefault();
  }

  async #submit(event) {
    event.preventDefault();
    const [rally, typed] = [this.rally, new FormData(this.form)];
    const saved = this.save(rally, event.submitter?.value);
    this.close();
    if ((await saved) || !this.form.hidden) return;
    // What was refused comes back, to be put right.
    this.open(rally);
    for (const field of this.form.querySelectorAll("[name]")) {
      if (field.type === "checkbox") field.checked = typed.has(field.name);
      else field.value = typed.get(field.name);
    }
    this.#edited = true;
  }
}

const listed = (text) => [...new Set(text.split(",").map((tag) => tag.trim()))].filter(Boolean);

class RemarkEditor extends Editor {
  /** The ids of the remarks that are in the form. Rallies that were merged may bring several. */
  #replaces = [];

  fill({ remarks }, { tags }) {
    const own = remarks.filter(({ author }) => !author);
    this.#replaces = own.map(({ id }) => id);
    this.fields.tags.value = [...new Set(own.flatMap((each) => each.tags))].join(", ");
    this.fields.text.value = own.flatMap(({ text }) => text || []).join("\n");
    this.fields.shared.checked = own.length > 0 && own.every(({ shared }) => shared);
    const offer = (textContent) => Object.assign(document.createElement("button"), { type: "button", className: "chip", textContent });
    byId("notes-tags").replaceChildren(...tags.map(offer));
  }

  addTag(tag) {
    this.fields.tags.value = listed(`${this.fields.tags.value},${tag}`).join(", ");
    this.fields.tags.dispatchEvent(new Event("input", { bubbles: true }));
  }

  save({ notes, span }) {
    const [id, replaces] = [newId(), this.#replaces];
    const [tags, text, shared] = [this.fields.tags.value, this.fields.text.value.trim(), this.fields.shared.checked];
    return notes.enter("remark", span, { client_id: id, tags, text, shared, replaces: replaces.join(" ") }, () => {
      const rally = notes.at(span);
      if (!rally) return;
      rally.remarks = rally.remarks.filter((each) => each.id !== id && !replaces.includes(each.id));
      if (text || listed(tags).length) rally.remarks.push({ id, tags: listed(tags), text, shared });
    });
  }
}

const SEATS = [["player_1", "partner_1"], ["player_2", "partner_2"]];

class PlayersEditor extends Editor {
  fill({ sides }, { players }) {
    SEATS.forEach((seats, side) => seats.forEach((seat, at) => (this.fields[seat].value = sides[side][at] ?? "")));
    byId("notes-players").replaceChildren(...players.map((name) => new Option(name)));
  }

  save({ notes, span }, reach = "onwards") {
    const { rallies, duration_s } = notes.data;
    const now = JSON.stringify(notes.at(span)?.sides);
    const next = rallies.find((each) => each.span[0] > span[0] && JSON.stringify(each.sides) !== now);
    const [from, to] = { rally: span, video: [0, duration_s], onwards: [span[0], next?.span[0] ?? duration_s] }[reach];
    const sides = SEATS.map((seats) => seats.flatMap((seat) => this.fields[seat].value.trim() || []));
    return notes.enter("players", [from, to], Object.fromEntries(new FormData(this.form)), () => {
      for (const rally of notes.data.rallies) if (from <= rally.span[0] && rally.span[0] < to) rally.sides = sides;
    });
  }
}

export const remarkEditor = new RemarkEditor(byId("remark-form"), byId("notes-write"));
export const playersEditor = new PlayersEditor(byId("players-form"), byId("notes-name"));

on("click", "#notes-tags button", (button) => remarkEditor.addTag(button.textContent));
