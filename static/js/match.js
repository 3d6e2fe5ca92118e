// The match page: its list, its timeline, and leaving rallies out.

import { drawTimeline } from "./curve.js";
import { byId, on, onKeys } from "./dom.js";
import { list, startList } from "./list.js";
import { chosenRow, stopPlayingAll } from "./marking.js";
import { player, rowOf } from "./player.js";
import { excludeSelection } from "./selection.js";
import { mayEdit, onSingleClick, toggleRally } from "./stretches.js";
import { startTimeline } from "./timeline.js";

on("click", "[data-play-stretch], #timeline", stopPlayingAll);
// The list of what is left out lies far enough down to scroll the video away.
on("click", "[data-play-stretch], [data-replay], #timeline", () => document.querySelector(".screen").scrollIntoView({ block: "nearest", behavior: "smooth" }));
onSingleClick("[data-exclude], [data-restore]", (button) => toggleRally(rowOf(button)));

// Its code is loaded only for those who open it.
const toggleSeen = () => byId("timeline") && import("./seen/panel.js").then((panel) => panel.toggle());
on("click", "[data-toggle-seen]", toggleSeen);

onKeys({ e: () => excludeSelection() || toggleRally(chosenRow()), v: toggleSeen });

document.addEventListener("listed", () => byId("side").classList.toggle("editable", mayEdit()));
// The cards on screen are what the viewer waits for, so the timeline comes with the rest.
document.addEventListener("listed", ({ detail }) => detail.whole && drawTimeline());
startList();
startTimeline((row) => list.score(row)?.toFixed(2));
player.cue(Number(location.hash.match(/^#at-(\d+)$/)?.[1]));
