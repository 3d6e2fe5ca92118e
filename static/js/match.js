// The match page: its list, its timeline, and leaving rallies out.

import { drawTimeline } from "./curve.js";
import { byId, on, onKeys } from "./dom.js";
import { list, startList } from "./list.js";
import { chosenRow } from "./marking.js";
import { player, rowOf } from "./player.js";
import { excludeSelection } from "./selection.js";
import { mayEdit, onSingleClick, toggleRally } from "./stretches.js";
import { startTimeline } from "./timeline.js";
import "./watch/plan.js";

// The list of what is left out lies far enough down to scroll the video away.
on("click", "[data-play-stretch], [data-replay], #timeline", () => document.querySelector(".screen").scrollIntoView({ block: "nearest", behavior: "smooth" }));
onSingleClick("[data-exclude], [data-restore]", (button) => toggleRally(rowOf(button)));

// Its code is loaded only for those who open it.
const toggleSeen = () => byId("timeline") && import("./seen/panel.js").then((panel) => panel.toggle());
on("click", "[data-toggle-seen]", toggleSeen);

onKeys({ v: toggleSeen }, "Looking closer", { V: "What the analysis saw", "+ -": "Zoom its lanes in, out" });
onKeys({ e: () => excludeSelection() || toggleRally(chosenRow()) }, "Leaving out", { E: "Leave out or restore the rally" });

/** `#t=SECONDS` names a time and not a row, so a link outlives edits and new analyses. */
function followLink() {
  const seconds = Number(location.hash.match(/^#t=(\d+(\.\d+)?)$/)?.[1]);
  if (!(seconds < player.duration)) return;
  const holding = (name) => player.segments.findLastIndex((rally) => rally[name][0] <= seconds && seconds < rally[name][1]);
  const row = [holding("span"), holding("playback")].find((each) => each >= 0);
  if (row === undefined) player.seek(seconds);
  else player.cue(row);
}

document.addEventListener("listed", () => byId("side").classList.toggle("editable", mayEdit()));
// The cards on screen are what the viewer waits for, so the timeline comes with the rest.
document.addEventListener("listed", ({ detail }) => detail.whole && drawTimeline());
startList();
startTimeline((row) => list.score(row)?.toFixed(2));
followLink();
addEventListener("hashchange", followLink);
