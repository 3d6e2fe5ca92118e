// The options of a reel's files, its music and logo, and fetching a file as soon as it is made.

import { byId, on, toast } from "../dom.js";
import { csrfToken } from "../http.js";
import { refresh } from "../live.js";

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
  toast(`Uploading ${file.name}…`);
  const options = { method: "POST", body, redirect: "error", headers: { "X-CSRFToken": csrfToken() } };
  const answer = await fetch(url, options).catch(() => null);
  if (answer?.status === 400) return answer.text();
  if (answer?.status === 413) return "A proxy in front of the server refuses a file of this size.";
  return answer?.ok ? "" : "The upload failed. Check the connection, and try again.";
}

const awaited = new Set();
on("click", "[data-fetch]", ({ dataset }) => awaited.add(dataset.fetch));
document.addEventListener("redrawn", () => {
  for (const kind of awaited) if (byId(`get-${kind}`) && awaited.delete(kind)) byId(`get-${kind}`).click();
});
