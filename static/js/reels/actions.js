// Beside a player: making a reel of the match, adding the current rally to one, and sharing it.

import { byId, on, onKeys, toast } from "../dom.js";
import { csrfToken, request } from "../http.js";
import { newId, send } from "../outbox.js";
import { player } from "../player.js";

const sheet = byId("which-reel");
/** The rally that was current when the sheet opened. Play may have gone on to the next by now. */
let rally;

function current() {
  const [start_s, end_s] = player.extent(player.row);
  return { video: sheet.dataset.video, ...player.span(player.row), start_s, end_s };
}

/** Post, and go where the answer leads. */
function leaveBy(action, fields) {
  const form = Object.assign(document.createElement("form"), { action, method: "post", hidden: true });
  for (const [name, value] of Object.entries({ ...fields, client_id: newId(), csrfmiddlewaretoken: csrfToken() })) {
    form.append(Object.assign(document.createElement("input"), { name, value }));
  }
  document.body.appendChild(form).submit();
}

on("click", "[data-make-reel]", ({ dataset, name, value }, { detail }) => detail < 2 && leaveBy(dataset.makeReel, name && { [name]: value }));
on("click", "[data-share-rally]", ({ dataset }, { detail }) => detail < 2 && leaveBy(dataset.shareRally, current()));

sheet.addEventListener("beforetoggle", async ({ newState }) => {
  if (newState !== "open") return;
  rally = current();
  byId("recent-reels").replaceChildren();
  const answer = await request(sheet.dataset.recent, {});
  if (answer?.status !== 200) return toast("Your reels could not be fetched. Check the connection.", "bad");
  byId("recent-reels").innerHTML = answer.text;
  sheet.querySelector("button").focus();
});

on("click", "[data-add-rally]", async ({ dataset, textContent }) => {
  sheet.hidePopover();
  const id = newId();
  if (!(await send(dataset.addRally, { ...rally, client_id: id }))) return;
  // A new reel takes the id of the post that made it.
  const address = dataset.reel ?? `${sheet.dataset.reels}${id.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-")}/`;
  const open = Object.assign(document.createElement("button"), { textContent: "Open it", onclick: () => location.assign(address) });
  toast(`Added to ${dataset.reel ? `“${textContent}”` : "a new reel"}.`, "offer").append(open);
});

function add() {
  if (sheet.matches(":popover-open")) sheet.querySelector("button")?.click();
  else if (!byId("now").hidden) sheet.showPopover();
}

onKeys({ a: add }, "Marking", { A: "Add to a reel; again, to the latest" });
