// The line under the current rally: who played and won, its tags and notes, and its link.

import { byId, on, onKeys, toast, write } from "../dom.js";
import { player } from "../player.js";
import { playersEditor, remarkEditor } from "./editors.js";
import { notesOf } from "./store.js";

const winnerButtons = [...document.querySelectorAll("[data-winner]")];
const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });
const nameOf = (sides, side) => sides[side - 1].join(" & ") || `Side ${side}`;

/** Undefined while none is current, or one only waits on the screen. */
function current() {
  const { span, video, stream } = player.segments[player.row] ?? {};
  if (span && (player.started || !stream)) return { span, notes: notesOf(video ?? byId("notes").dataset.video) };
}

/** The current rally, once its notes are here. */
async function loaded() {
  const rally = current();
  if (!rally) return void toast("Play a rally first.");
  if (!rally.notes.at(rally.span)) await rally.notes.refresh();
  if (rally.notes.at(rally.span)) return rally;
  toast("This rally's notes could not be fetched. Check the connection.", "bad");
}

function remarkLine({ id, author, tags, text, shared, hidden }, manages) {
  const line = element("li", "", "");
  line.append(...tags.map((tag) => element("span", "chip", tag)), element("span", "remark-text", text));
  const own = hidden ? "Only you, since the video's owner or an admin hid it" : shared ? "You, shown to all" : "Only you";
  line.append(element("span", "hint", author ?? own));
  if (author && manages) line.append(Object.assign(element("button", "chip hide-remark", "Hide"), { value: id, title: "Hide it from all but its author" }));
  return line;
}

let drawn;

function draw() {
  const rally = current();
  const said = rally?.notes.at(rally.span);
  const { sides = [[], []], winner = 0, remarks = [] } = said ?? {};
  const manages = Boolean(rally?.notes.data?.manages);
  write(byId("notes-sides"), sides.flat().length ? `${nameOf(sides, 1)} v ${nameOf(sides, 2)}` : "");
  byId("notes-winners").hidden = byId("notes-name").hidden = !manages;
  byId("notes-won").hidden = manages || !winner;
  write(byId("notes-won"), winner ? `${nameOf(sides, winner)} won` : "");
  for (const [at, button] of winnerButtons.entries()) {
    write(button.lastElementChild, nameOf(sides, at + 1));
    button.setAttribute("aria-pressed", winner === at + 1);
  }
  // Text that is being selected stays selected.
  if (drawn !== (drawn = JSON.stringify(remarks))) byId("notes-remarks").replaceChildren(...remarks.map((each) => remarkLine(each, manages)));
  if (said) for (const editor of [remarkEditor, playersEditor]) editor.follow(rally);
}

function setWinner(side) {
  const rally = current();
  if (!rally) return toast("Play a rally first.");
  const { notes, span } = rally;
  if (notes.data?.manages === false) return toast("Only the video's owner, or an admin, can say who won.");
  notes.enter("winner", span, { side }, () => Object.assign(notes.at(span) ?? {}, { winner: side }));
  if (document.fullscreenElement || !byId("notes-winners").offsetParent) {
    toast(side ? `${nameOf(notes.at(span)?.sides ?? [[], []], side)} won.` : "The winner is cleared.");
  }
}

function hideRemark({ value: remark }, { detail }) {
  if (detail > 1) return; // the next note has moved under the second half of a double click
  const { notes, span } = current();
  notes.enter("hide", span, { remark }, () => {
    for (const rally of notes.data.rallies) rally.remarks = rally.remarks.filter(({ id }) => id !== remark);
  });
  byId("notes-write").focus({ preventScroll: true });
  toast("Only its author sees that note now.");
}

async function open(editor) {
  const rally = await loaded();
  if (rally) editor.open(rally);
}

async function copyLink() {
  const rally = await loaded();
  if (!rally) return;
  const [field, focused] = [Object.assign(element("input", "to-copy", ""), { readOnly: true }), document.activeElement];
  // Rounded up, so that it never falls in the segment before.
  field.value = new URL(`${rally.notes.data.page}#t=${Math.ceil((rally.span[0] * 100).toFixed(6)) / 100}`, location);
  (document.fullscreenElement ?? document.body).append(field); // all outside a full screen is inert
  field.focus({ preventScroll: true });
  field.select();
  // navigator.clipboard needs HTTPS, which a home network lacks.
  toast(document.execCommand("copy") ? "Link copied. It opens for those who see this video." : field.value);
  field.remove();
  focused.focus({ preventScroll: true });
}

function refresh() {
  draw();
  if (!document.hidden) current()?.notes.refresh();
}

for (const editor of [remarkEditor, playersEditor]) {
  editor.button.addEventListener("click", () => (editor.form.hidden ? open(editor) : editor.close()));
}
on("click", "[data-winner]", (button) => setWinner(button.getAttribute("aria-pressed") === "true" ? 0 : Number(button.dataset.winner)));
on("click", ".hide-remark", hideRemark);
on("click", "#notes-link", copyLink);
// The taste test shows no panel, and asks for other keys.
if (!document.querySelector(".theatre.test")) {
  onKeys(
    { 1: () => setWinner(1), 2: () => setWinner(2), 0: () => setWinner(0), t: () => open(remarkEditor), c: copyLink },
    "Notes",
    { "1 2": "That side won the rally", 0: "Clear the winner", T: "Tags and note", C: "Copy the link to this moment" },
  );
  document.addEventListener("noted", draw);
  for (const type of ["rally", "connected", "visibilitychange"]) document.addEventListener(type, refresh);
  refresh();
}
