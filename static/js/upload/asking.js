// What is settled about files before any is sent.

import { readJson } from "../dom.js";
import { csrfToken } from "../http.js";

export const rules = readJson("upload-rules");
export const SIGNED_OUT = "You are signed out. Sign in, in another tab, and try again.";

const PATHS_AT_ONCE = 400; // Django takes a thousand fields
const HEADER_MS = 2000;

/** An answer that asking again would not change. */
export class Refusal extends Error {}

async function post(url, body) {
  const headers = { "X-CSRFToken": csrfToken() };
  const response = await fetch(url, { method: "POST", body, headers, signal: AbortSignal.timeout(60_000) });
  if (response.redirected) throw new Refusal(SIGNED_OUT);
  if (response.ok) return response.json();
  if (response.status >= 500 && response.status !== 507) throw new Error("The server is away.");
  const plain = response.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Refusal(plain ? await response.text() : `The server refused it (error ${response.status}). Reload and try again.`);
}

/** Every file in what was dropped, as {file, path}. One that cannot be read has no `file`. */
export async function filesIn(entries) {
  const found = [];
  for (const due = [...entries]; due.length; ) {
    const entry = due.pop();
    const path = entry.fullPath.slice(1);
    try {
      if (entry.isFile) found.push({ path, file: await new Promise((...ends) => entry.file(...ends)) });
      else {
        const reader = entry.createReader();
        // It gives a hundred at a time.
        for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) due.push(...some);
      }
    } catch {
      found.push({ path });
    }
  }
  return found;
}

/** Those that may be videos, in the order of their names, which is that of a camera's chapters. */
export async function worthSending(url, items) {
  const wanted = [];
  for (let start = 0; start < items.length; start += PATHS_AT_ONCE) {
    const some = items.slice(start, start + PATHS_AT_ONCE);
    const fields = some.flatMap(({ path, file }) => [["path", path], ["size", file.size]]);
    wanted.push(...(await post(url, new URLSearchParams(fields))).wanted.map((place) => some[place]));
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  return wanted.sort((one, other) => compare(one.path, other.path));
}

/** Resolves to {key}, with `unfinished` if it is half sent, or `twin` if it seems to be in the library. */
export async function recognise(url, file, collection) {
  const last = Math.max(file.size - rules.sampleBytes, 0);
  const offsets = Array.from({ length: rules.samples }, (_, number) => Math.floor((last * number) / (rules.samples - 1)));
  const samples = await new Blob(offsets.map((at) => file.slice(at, at + rules.sampleBytes))).arrayBuffer().catch(() => {
    throw new Refusal("The file cannot be read. It may have changed, or its drive may be gone. Add it again.");
  });
  const form = new FormData();
  const fields = { size: file.size, modified: file.lastModified, collection, samples: new Blob([samples]) };
  for (const field of Object.entries(fields)) form.append(...field);
  return post(url, form);
}

/** Refuses one that is too long or too large, where the browser can tell. The server judges the others. */
export async function checkLimits(file) {
  const video = Object.assign(document.createElement("video"), { preload: "metadata" });
  const address = URL.createObjectURL(file);
  await new Promise((done) => {
    video.onloadedmetadata = video.onerror = done;
    setTimeout(done, HEADER_MS);
    video.src = address;
  });
  const { duration, videoWidth, videoHeight } = video;
  video.removeAttribute("src");
  video.load();
  URL.revokeObjectURL(address);
  // Other formats' lengths are guesses, or count the gaps in a recording.
  if (/mp4|quicktime/.test(file.type) && Number.isFinite(duration) && duration > rules.hours * 3600) {
    throw new Refusal(`The video is too long: ${(duration / 3600).toFixed(1)} hours, and the limit is ${rules.hours}.`);
  }
  if (videoWidth * videoHeight > rules.pixels) {
    throw new Refusal(`The picture is too large: ${videoWidth} by ${videoHeight} pixels, and the limit is 8K.`);
  }
}
