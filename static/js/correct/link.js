// Makes the link to the correcting page open it at the moment that is on show.

import { byId, on } from "../dom.js";

for (const type of ["pointerdown", "click"]) {
  on(type, "#correct-link", (link) => (link.hash = `t=${(byId("player")?.currentTime ?? 0).toFixed(3)}`));
}
