// The options of a reel's files, its music and logo, and fetching a file as soon as it is made.

import { byId, on, toast } from "../dom.js";
import { csrfToken, request } from "../http.js";
import { refresh } from "../live.js";
import { send } from "../outbox.js";

on("change", "form[data-at-once]", (form) => form.requestSubmit());

on("change", "[data-upload]", async (input) => {
  const [file] = input.files;
  if (!file) return;
  const { upload, limit, tooLarge } = input.dataset;
  input.disabled = true;
  const cause = file.size > limit ? tooLarge : await refusalOf(upload, file);
  Object.assign(input, { disabled: false, value: "" });
  if (cause) toast(cause, "bad");
  refresh();
});

/** Not by `request`, which gives up sooner than a song goes up a slow line. */
async function refusalOf(url, file) {
  const body = new FormData();
  body.set("file", file);
  const note = toast(`Uploading ${file.name}…`);
  const options = { method: "POST", body, redirect: "error", headers: { "X-CSRFToken": csrfToken() } };
  const answer = await fetch(url, options).catch(() => null);
  note.remove();
  if (answer?.status === 400) return answer.text();
  if (answer?.status === 413) return "A proxy in front of the server refuses a file of this size.";
  return answer?.ok ? "" : "The upload failed. Check the connection, and try again.";
}

/** The ids of the buttons whose files are wanted. */
const awaited = new Set();

/** The server is asked first, since a button may still stand for a file that the last change has outdated. */
function fetchReady() {
  awaited.forEach(async (id) => {
    const href = byId(id)?.dataset.file;
    if (!href || (await request(href, { method: "HEAD" }))?.status !== 200 || !awaited.delete(id)) return;
    Object.assign(document.createElement("a"), { href, download: "" }).click();
  });
}

on("click", "[data-make]", async ({ id, dataset }, { detail }) => {
  if (detail > 1 || !(await send(dataset.make, {}, { keep: false }))) return;
  awaited.add(id);
  fetchReady();
});
document.addEventListener("redrawn", fetchReady);
