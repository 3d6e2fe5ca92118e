// Whether this device gets the light version of a heavy video.

const KEY = "reelrank.version";
const SMALL_SCREEN_PX = 600;

let chosen;
try {
  chosen = localStorage[KEY];
} catch {
  // storage is forbidden
}

export const onPhone = () => Math.min(screen.width, screen.height) < SMALL_SCREEN_PX || Boolean(navigator.connection?.saveData);

export const prefersLight = () => (chosen ? chosen === "light" : onPhone());

export function choose(light) {
  chosen = light ? "light" : "full";
  try {
    localStorage[KEY] = chosen;
  } catch {
    // it then lasts as long as this page
  }
}
