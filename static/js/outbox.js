// Sends what the user enters, in order, until the server has it. Each carries an id, so a repeat counts once.
//
// Until then it is kept in the browser's storage, under its user's name, and any later page of theirs sends it.
// Fires "entered" for each, with its `url`, its `id` and the promise that it is `accepted`.

import { toast } from "./dom.js";
import { csrfToken, request, SIGNED_OUT, viewer } from "./http.js";
import { postOverSocket, refresh } from "./live.js";
import { inStorage } from "./storage.js";

const PREFIX = `reelrank.outbox.${viewer}.`;
const SERVER_ERROR_TRIES = 3;
/** A locked database and a full disk pass, and are no fault of the entry. */
const OUTAGES = [503, 507];

/** This tab's entries, by key. Each has a key of its own, so that tabs never overwrite each other's. */
const own = new Map();
let draining = false;
let wake;

/** crypto.randomUUID needs HTTPS, which a home network lacks. */
export const newId = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) => n.toString(16).padStart(2, "0")).join("");

function waiting() {
  const stored = inStorage(Object.keys)?.filter((key) => key.startsWith(PREFIX)) ?? [];
  return [...stored, ...own.keys()].sort();
}

/**
 * Resolves to whether the server accepted it. A refusal is shown to the user.
 * It goes into the profile that the page shows now. What must not happen twice is sent without `keep`.
 */
export function send(url, fields = {}, { keep = true } = {}) {
  const profile = document.querySelector("[data-profile]")?.dataset.profile;
  const id = fields.client_id ?? newId();
  const body = String(new URLSearchParams({ client_id: id, ...(profile && { profile }), ...fields }));
  // After all that waits, even if the clock was set back.
  const place = Math.max(Date.now(), parseInt(waiting().at(-1)?.slice(PREFIX.length)) + 1 || 0);
  const key = `${PREFIX}${String(place).padStart(15, "0")}.${newId()}`;
  const kept = keep && inStorage((storage) => (storage[key] = JSON.stringify({ url, body })));
  const accepted = new Promise((resolve) => own.set(key, { url, body, kept, resolve }));
  drain();
  document.dispatchEvent(new CustomEvent("entered", { detail: { url, id, accepted } }));
  return accepted;
}

async function drain() {
  if (draining) return wake?.();
  draining = true;
  for (let key; (key = waiting()[0]); ) {
    const entry = own.get(key) ?? inStorage((storage) => JSON.parse(storage[key]));
    const accepted = entry && (await deliver(entry));
    inStorage((storage) => storage.removeItem(key));
    own.delete(key);
    entry?.resolve?.(accepted);
    refresh();
  }
  draining = false;
}

async function deliver({ url, body, kept = true }) {
  for (let tries = 1, errors = 0; ; tries += 1) {
    const { status, cause } = (await postOverSocket(url, body)) ?? (await postOverHttp(url, body));
    if (status < 300) return true;
    if (status >= 500 && !OUTAGES.includes(status)) errors += 1;
    if (errors === SERVER_ERROR_TRIES || (status < 500 && status !== SIGNED_OUT)) {
      toast(cause || causeOf(status), "bad");
      return false;
    }
    if (tries === 2 && !errors) toast(delayOf(status, cause, kept));
    await new Promise((resume) => setTimeout((wake = resume), Math.min(500 * tries, 3000)));
  }
}

async function postOverHttp(url, body) {
  const headers = { "X-CSRFToken": csrfToken(), "Content-Type": "application/x-www-form-urlencoded" };
  const answer = await request(url, { method: "POST", body, headers });
  return { status: answer?.status, cause: answer?.headers.get("Content-Type")?.startsWith("text/plain") && answer.text };
}

function causeOf(status) {
  if (status === 404) return "Not saved: it was removed, or is no longer shared with you.";
  return `Not saved: the server answered with error ${status}.`;
}

function delayOf(status, said, kept) {
  let [cause, end] = ["The server is not answering.", "it does"];
  if (status === SIGNED_OUT) [cause, end] = ["You are signed out.", "you sign in again"];
  else if (said) [cause, end] = [said, "that is over"];
  return `${cause} ${kept ? "This is kept on this device, and" : "Keep this tab open, and this is"} saved when ${end}.`;
}

addEventListener("beforeunload", (event) => {
  if ([...own.values()].some(({ kept }) => !kept)) event.preventDefault();
});
addEventListener("online", drain);
document.addEventListener("connected", drain);
document.addEventListener("visibilitychange", () => document.hidden || drain());
drain();
