// A list across the library. Its cards come from many videos, and tell the player of their rallies.

import { list, startList } from "./list.js";
import "./marking.js";
import { player } from "./player.js";

document.addEventListener("listed", () => {
  const { keys } = list;
  player.segments = Object.fromEntries(keys.map((key) => [key, list.rally(key)]));
  // The current rally's card is held for as long as it should be, and the player lets go when the list does.
  if (player.row !== null && !(player.row in player.segments)) player.unload();
  // Until the viewer plays something, the screen shows the best.
  if (!player.started && keys.length && player.row !== keys[0]) player.preview(keys[0]);
});

startList();
