// Getting around with only arrows, OK and Back, as on a television. Fires "steered" on what it gives the focus.
//
// Steering begins with an arrow on a page that has a player. It then holds on every page, until a pointer is used.

import { byId, onKeys } from "../dom.js";
import { recall, remember } from "../storage.js";
import { isFull, setFull } from "./full.js";

const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex='0']";
const TYPED = "textarea, input:not([type=range], [type=checkbox], [type=radio], [type=file])";
const BACK = ["Escape", "Backspace", "BrowserBack", "GoBack"];
/** The sides of a box that face forwards and backwards, and which way is forwards. */
const WAYS = {
  ArrowLeft: ["left", "right", -1],
  ArrowRight: ["right", "left", 1],
  ArrowUp: ["top", "bottom", -1],
  ArrowDown: ["bottom", "top", 1],
};
const OVERLAP_PX = 8;
const ASIDE = 4; // how much further something counts that lies off to the side

const root = document.documentElement;
const steering = () => root.classList.contains("steering");
let byKeys = true;

/** As against by a click, which leaves the focus on a button that nobody means to press again. */
export const focusedByKeys = () => byKeys;

function setSteering(on) {
  root.classList.toggle("steering", on);
  remember("steering", on, "sessionStorage");
}

const sheet = () => [...document.querySelectorAll("dialog:modal, [popover=''], [popover=auto]")].findLast((each) => each.matches(":modal, :popover-open"));
const usable = (control) => control?.checkVisibility({ visibilityProperty: true }) && !control.matches(":disabled, [inert] *, [tabindex='-1'], [data-passed-by]");

/** The picture has its controls on top of it, so it counts as a line across its middle. */
function boxOf(control) {
  const box = control.getBoundingClientRect();
  return control.id === "picture" ? new DOMRect(box.x, box.y + box.height / 2, box.width, 0) : box;
}

/** What is scrolled out of a list is reached only from within that list. */
function inSight(control, from) {
  const list = control.closest("#cards");
  if (!list || list.contains(from)) return true;
  const [box, frame] = [control, list].map((each) => each.getBoundingClientRect());
  return box.bottom > frame.top && box.top < frame.bottom;
}

function nearest(from, controls, [front, back, sign]) {
  const here = boxOf(from);
  const level = front === "left" || front === "right";
  const [low, high] = level ? ["top", "bottom"] : ["left", "right"];
  let [best, least] = [null, Infinity];
  for (const control of controls.filter((each) => each !== from && inSight(each, from))) {
    const box = boxOf(control);
    const ahead = sign * (box[back] - here[front]);
    const aside = Math.max(0, box[low] - here[high], here[low] - box[high]);
    if (ahead < -OVERLAP_PX) continue;
    // Sideways it keeps to its row, and up and down it goes to the next row, in the same column of the page.
    const astray = level ? aside > 0 : control.closest(".side") !== from.closest(".side") && aside > 0;
    const far = Math.max(0, ahead) + (level ? ASIDE * aside : aside / (ASIDE * ASIDE)) + Math.abs(box[low] - here[low]) / 1000 + (astray ? innerWidth : 0);
    if (far < least) [best, least] = [control, far];
  }
  return best;
}

/** A list runs on beneath its head and its foot, so up and down keep to it for as long as they can. */
function neighbour({ key, target }, controls) {
  const list = (key === "ArrowUp" || key === "ArrowDown") && target.closest("#cards");
  const listed = list ? controls.filter((each) => list.contains(each)) : [];
  return nearest(target, listed, WAYS[key]) ?? nearest(target, controls, WAYS[key]);
}

/** From the picture to the list is the step made most often. */
function shortcut({ key, target }) {
  if (key !== "ArrowRight" || target.id !== "picture") return undefined;
  return [".card.current [data-play]", ".card [data-play]"].map((selector) => document.querySelector(selector)).find(usable);
}

function focus(control) {
  byKeys = true;
  control.focus({ preventScroll: true, focusVisible: true });
  control.scrollIntoView({ block: "nearest" });
  control.dispatchEvent(new Event("steered", { bubbles: true }));
}

function steer(event) {
  const { key, target } = event;
  const level = key === "ArrowLeft" || key === "ArrowRight";
  if (target.matches("textarea") || (level && target.matches(`${TYPED}, [type=range]`))) return;
  if (!steering() && (!byId("picture") || target.matches(`${TYPED}, select, [type=radio]`))) return;
  const scope = sheet() ?? document.body;
  const controls = [...scope.querySelectorAll(CONTROLS)].filter(usable);
  const first = [byId("picture"), ...controls.filter((each) => each.closest("main")), ...controls].find((each) => controls.includes(each));
  const next = target !== scope && scope.contains(target) ? (shortcut(event) ?? neighbour(event, controls)) : first;
  setSteering(true);
  if (!next) return;
  event.preventDefault();
  focus(next);
}

/** One level out at each press: a sheet, full screen, then to the picture, the menu, and the page before. */
function back(event) {
  const { key, target } = event;
  const open = sheet();
  const stops = [byId("picture"), document.querySelector(".topbar nav a")].filter(usable);
  const stop = target.closest(".topbar") ? null : stops[stops.indexOf(target) + 1];
  if (key === "Backspace" && target.matches(TYPED)) return;
  if (open && key === "Escape") return;
  if (open) open.matches("dialog") ? open.close() : open.hidePopover();
  else if (isFull()) setFull(false);
  else if (!steering()) return;
  else if (stop) focus(stop);
  else history.back();
  event.preventDefault();
}

// On the window, so that every other script has had its say.
addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Tab") byKeys = true;
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (key in WAYS) steer(event);
  else if (BACK.includes(key)) back(event);
  else if (key === "Enter" && steering() && target.matches("[type=checkbox], [type=radio]")) {
    event.preventDefault();
    target.click();
  }
});
addEventListener("pointerdown", () => {
  byKeys = false;
  setSteering(false);
});

setSteering(recall("steering", "sessionStorage") === "true");
if (byId("picture")) onKeys({}, "Getting around", { "↑ ↓ ← →": "Move the focus", Enter: "Press what has the focus", Esc: "Back" });
