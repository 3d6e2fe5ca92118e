// What every signed-in page does.

import { byId, on, remember, toast } from "./dom.js";
import { send } from "./outbox.js";
import "./watch/remote.js";

function confirmed({ confirm, confirmLabel }) {
  if (!confirm) return true;
  const dialog = byId("confirm");
  byId("confirm-text").textContent = confirm;
  dialog.querySelector("[value=yes]").textContent = confirmLabel;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answer) => (dialog.onclose = () => answer(dialog.returnValue === "yes")));
}

/** What waits for its answer, so that a second press adds nothing. */
const sending = new Map();
// After another entry the same press means something new, such as the next round.
document.addEventListener("entered", () => sending.forEach(({ keep }, action) => keep && sending.delete(action)));

async function act(control, fields) {
  const { dataset } = control;
  // The answer may redraw the control, or remove it.
  const { send: url, done, then, once } = dataset;
  const [action, popover] = [JSON.stringify([url, fields]), control.closest("[popover]")];
  if (sending.has(action) || !(await confirmed(dataset))) return;
  const options = { keep: once === undefined };
  const sent = send(url, fields, options);
  sending.set(action, options);
  const accepted = await sent;
  if (sending.get(action) === options) sending.delete(action);
  if (!accepted) return;
  if (popover?.matches(":popover-open")) popover.hidePopover();
  if (done) toast(done);
  if (then) location.assign(then);
}

// The second half of a double click must not submit a second round.
on("click", "button[data-send]", (button, event) => event.detail < 2 && act(button, button.name ? { [button.name]: button.value } : {}));

function submit(form, fields) {
  delete form.dataset.edited;
  act(form, Object.fromEntries(fields));
}

on("submit", "form[data-send]", (form, event) => {
  event.preventDefault();
  if ("whole" in form.dataset) return submit(form, new FormData(form));
  // Only what was changed here, so that a change made in another tab is not undone.
  const changed = [...form.querySelectorAll("input")].filter((input) =>
    input.type === "radio" ? input.checked && !input.defaultChecked : input.value !== input.defaultValue,
  );
  submit(form, changed.map((input) => [input.name, input.value]));
});
on("input", "form[data-send]", (form) => (form.dataset.edited = ""));

on("click", "[data-copy]", (button) => {
  byId(button.dataset.copy).select();
  // navigator.clipboard needs HTTPS, which a home network lacks.
  if (document.execCommand("copy")) toast("Copied.");
});

on("animationend", ".toast", (note) => note.remove());

on("click", "#theme", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  remember("theme", root.dataset.theme);
  document.dispatchEvent(new Event("themed"));
});
