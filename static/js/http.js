// Requests in the name of the user that this page was drawn for.

import { byId } from "./dom.js";

const PATIENCE_MS = 30_000;

export const { viewer } = document.querySelector("[data-viewer]").dataset;
export const SIGNED_OUT = 401;

/** The cookie changes at each sign-in, which may happen in another tab. */
export const csrfToken = () => document.cookie.match(/(?:^|; )reelrank_csrf=([^;]+)/)?.[1] ?? "";

/** Resolves to the server's answer, or to null if none came. A proxy's own error page is none. */
export async function request(url, { headers, ...options }) {
  let answer = null;
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(url, { ...options, signal, redirect: "manual", headers: { ...headers, "X-Viewer": viewer } });
    if (response.headers.get("X-Viewer") === viewer || response.status === SIGNED_OUT) {
      answer = { status: response.status, headers: response.headers, text: await response.text() };
    }
  } catch {
    // the network failed, or took too long
  }
  byId("offline").hidden = Boolean(answer) || "live" in document.body.dataset;
  return answer;
}
