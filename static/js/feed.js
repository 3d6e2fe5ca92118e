// A list across the library. Its cards come from many videos, and tell the player of their rallies.

import { list, startList } from "./list.js";
import "./marking.js";
import { player } from "./player.js";

let sight;

document.addEventListener("listed", () => {
  const { standing, keys } = list;
  const known = standing.sight === sight ? player.segments : {};
  sight = standing.sight;
  player.segments = { ...(player.row in known && { [player.row]: known[player.row] }), ...Object.fromEntries(keys.map((key) => [key, list.rally(key)])) };
  if (player.row !== null && !(player.row in player.segments)) player.unload();
  // Until the viewer plays something, the screen shows the best.
  if (!player.started && keys.length && player.row !== keys[0]) player.preview(keys[0]);
});

startList();
