// The taste test: an answer plays the next rally that has none.

import { byId, on } from "./dom.js";
import "./feed.js";
import { list } from "./list.js";
import { marks } from "./marking.js";
import { player } from "./player.js";

function ask() {
  const index = list.keys.indexOf(player.row);
  const inTurn = [...list.keys.slice(index + player.started), ...list.keys.slice(0, index)];
  const row = inTurn.find((key) => marks.get(key) === null);
  if (row !== undefined) return player.play(row);
  player.video.pause();
  if (list.keys.every((key) => marks.get(key) !== null)) byId("finish").focus();
}

on("click", "[data-start], [data-skip]", ask);
document.addEventListener("marked", ({ detail: { row, value } }) => row === player.row && value !== null && ask());
document.addEventListener("rally", () => document.body.classList.toggle("asking", player.started));
