// The browser's storage, which may be full or forbidden. What it does not take lasts only as long as the page.

export function inStorage(action, kind = "localStorage") {
  try {
    return action(window[kind]);
  } catch {
    return undefined;
  }
}

export const recall = (key, kind) => inStorage((storage) => storage[key], kind);
export const remember = (key, value, kind) => inStorage((storage) => (storage[key] = value), kind);
