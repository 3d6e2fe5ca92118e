// The best rallies that the reel lacks. They are asked for again whenever its clips are other ones.

import { byId, on } from "../dom.js";
import { request } from "../http.js";
import { send } from "../outbox.js";
import { clipOf, draw } from "./rows.js";

const urls = byId("running").dataset;
let askedFor;

/** By the server's list: one that is only shown here so far would get the old answer. */
async function ask() {
  const clips = JSON.parse(byId("reel-clips").textContent);
  const held = String(clips.map(({ key, stream }) => key + stream).sort());
  if (held === askedFor) return;
  askedFor = held;
  const answer = await request(urls.suggestions, {});
  if (held !== askedFor) return;
  if (answer?.status !== 200) return void (askedFor = undefined);
  const cards = JSON.parse(answer.text).cards.map((card) => ({ ...card, key: `${card.video} ${card.start_s}` }));
  draw(byId("suggested"), cards);
  byId("more").hidden = !cards.length;
}

on("click", "#suggested [data-in]", (button, { detail }) => {
  if (detail > 1) return;
  const { video, start_s, end_s } = clipOf(button);
  const row = button.closest("li");
  row.nextElementSibling?.querySelector("[data-in]").focus({ preventScroll: true });
  row.remove();
  send(urls.add, { video, start_s, end_s });
});

document.addEventListener("redrawn", ask);
ask();
