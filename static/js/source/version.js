// Whether this device gets the light version of a heavy video.

import { recall, remember } from "../storage.js";

const KEY = "reelrank.version";
const SMALL_SCREEN_PX = 600;

let chosen = recall(KEY);

export const onPhone = () => Math.min(screen.width, screen.height) < SMALL_SCREEN_PX || Boolean(navigator.connection?.saveData);

export const prefersLight = () => (chosen ? chosen === "light" : onPhone());

export function choose(light) {
  chosen = light ? "light" : "full";
  remember(KEY, chosen);
}
