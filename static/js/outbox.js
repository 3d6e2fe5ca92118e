// Sends what the user enters, in order, until the server has it. Each carries an id, so a repeat counts once.

import { toast } from "./dom.js";

let last = Promise.resolve();
let unsent = 0;

/** The cookie changes at each sign-in, which may happen in another tab. */
export const csrfToken = () => document.cookie.match(/(?:^|; )reelrank_csrf=([^;]+)/)?.[1] ?? "";

/** crypto.randomUUID needs HTTPS, which a home network lacks. */
export const newId = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) => n.toString(16).padStart(2, "0")).join("");

/** Resolves to whether the server accepted it. A refusal is shown to the user. */
export function send(url, fields = {}) {
  const body = new URLSearchParams({ client_id: newId(), ...fields });
  unsent += 1;
  last = last.then(() => deliver(url, body)).finally(() => {
    unsent -= 1;
    document.dispatchEvent(new Event("sent"));
  });
  return last;
}

async function deliver(url, body) {
  for (let tries = 1; ; tries += 1) {
    const options = { method: "POST", body, redirect: "manual", headers: { "X-CSRFToken": csrfToken() } };
    const response = await fetch(url, options).catch(() => null);
    if (response?.ok) return true;
    const unreachable = !response || response.status > 500;
    if (!unreachable) {
      toast(await causeOf(response), "bad");
      return false;
    }
    if (tries === 2) toast("The server is not answering. Keep this tab open, and this is saved when it does.");
    await new Promise((resume) => setTimeout(resume, Math.min(500 * tries, 3000)));
  }
}

async function causeOf(response) {
  if (response.headers.get("Content-Type")?.startsWith("text/plain")) return response.text();
  if (response.type === "opaqueredirect") return "Not saved: you are signed out.";
  if (response.status === 404) return "Not saved: the video was removed, or is no longer shared with you.";
  return `Not saved: the server answered with error ${response.status}.`;
}

addEventListener("beforeunload", (event) => {
  if (unsent) event.preventDefault();
});
