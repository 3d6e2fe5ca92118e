// Small helpers for reading and listening to the page.

export const byId = (id) => document.getElementById(id);

/** The value of a `json_script` element, or null where the page has none. */
export const readJson = (id) => JSON.parse(byId(id)?.textContent ?? "null");

/** Text that is as it was is left alone, and costs no layout. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Listen on the document, so that the handler survives a redrawn region. */
export function on(type, selector, handler) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handler(target, event);
  });
}

/** What `?` lists: by group, the words for each key. */
export const keyHelp = new Map();

/**
 * Single-key shortcuts, except while typing or answering a dialog.
 * `help` gives the words for them in `group`, by keys as printed on the keyboard: { "N P": "Next, previous" }.
 */
export function onKeys(actions, group, help) {
  if (group) keyHelp.set(group, { ...keyHelp.get(group), ...help });
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    const busy = event.target.closest("input:not([type=range], [type=checkbox]), select, textarea, dialog");
    // Many keyboards type a bracket with AltGr, which some systems report as Ctrl and Alt.
    const chord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (!action || busy || (event.repeat && !action.mayRepeat?.()) || chord) return;
    event.preventDefault();
    action();
  });
}

/** An action for `onKeys` that goes on while its key is held, whenever `mayRepeat` says so. */
export const held = (action, mayRepeat = () => true) => Object.assign(action, { mayRepeat });

/** Media events do not bubble, and the video element may arrive by push. */
export const onMedia = (type, handler) => document.addEventListener(type, (e) => e.target.id === "player" && handler(), true);

/** In a cookie, so that the server can put it into the next page before that is first painted. */
export const remember = (name, value) => (document.cookie = `reelrank_${name}=${value}; path=/; max-age=31536000; samesite=lax`);

export function toast(text, kind = "") {
  const note = Object.assign(document.createElement("p"), { className: `toast ${kind}`, textContent: text });
  // Shown anew, it lies above any sheet that is open.
  const toasts = byId("toasts");
  toasts.togglePopover(false);
  toasts.togglePopover(true);
  return toasts.appendChild(note);
}

export function timecode(seconds) {
  const text = new Date(seconds * 1000).toISOString().slice(11, 19);
  return text.replace(/^(00:)?0?/, "");
}
