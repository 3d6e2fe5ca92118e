// A list across the library. Its cards come from many videos, and tell the player of their rallies.

import { list, startList } from "./list.js";
import "./marking.js";
import { player } from "./player.js";
import { inOrder } from "./watch/programme.js";
import "./watch/plan.js";

document.addEventListener("listed", () => {
  player.segments = Object.fromEntries(list.keys.map((key) => [key, list.rally(key)]));
  // The current rally's card is held for as long as it should be, and the player lets go when the list does.
  if (player.row !== null && !(player.row in player.segments)) player.unload();
  showFirst();
});
document.addEventListener("spoilers", showFirst);

/** Until the viewer plays something, the screen shows what would come first. */
function showFirst() {
  const [first] = inOrder(list.keys);
  if (!player.started && first !== undefined && player.row !== first) player.preview(first);
}

startList();
