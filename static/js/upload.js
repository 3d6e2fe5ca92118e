// Adding files to the library. They go one at a time, in chunks, and resume after a lost connection.

import { byId, on } from "./dom.js";
import { csrfToken } from "./http.js";

const input = byId("files");
let line = Promise.resolve();

const signedOut = (response) => response?.getUnderlyingObject().responseURL.includes("/sign-in/");

function causeOf(error) {
  const response = error.originalResponse;
  if (signedOut(response)) return "You are signed out. Sign in, and add the file again to continue.";
  if (response?.getHeader("Content-Type")?.startsWith("text/plain")) return response.getBody();
  if (response) return `The server refused the upload (error ${response.getStatus()}). Reload and try again.`;
  return "The file could not be read, or the connection was lost. Add it again to continue.";
}

function add(file, isFolder = false) {
  const row = byId("upload").content.firstElementChild.cloneNode(true);
  const [status, bar] = [row.querySelector(".status"), row.querySelector("progress")];
  const collection = byId("destination")?.value ?? "";
  row.querySelector("strong").textContent = file.name;
  status.textContent = "Waiting to upload";
  byId("uploads").append(row);

  const { promise: ended, resolve: end } = Promise.withResolvers();
  const fail = (cause) => {
    row.classList.add("failed");
    status.textContent = cause;
    bar.remove();
    end();
  };
  const leave = () => {
    row.remove();
    end();
  };
  const upload = new tus.Upload(file, {
    endpoint: input.dataset.endpoint,
    chunkSize: Number(input.dataset.chunkBytes),
    metadata: { filename: file.name, collection },
    retryDelays: [0, 1000, 3000, 5000, 10000, 20000],
    onShouldRetry: (error) => !signedOut(error.originalResponse) && tus.defaultOptions.onShouldRetry(error),
    removeFingerprintOnSuccess: true,
    // A half-sent file must not continue into a collection other than the one now chosen.
    fingerprint: async () => JSON.stringify([file.name, file.size, file.lastModified, collection]),
    onBeforeRequest: (request) => request.setHeader("X-CSRFToken", csrfToken()),
    onProgress(sent, size) {
      bar.value = sent / (size || 1);
      status.textContent = `Uploading · ${Math.floor(100 * bar.value)}%`;
    },
    onError: (error) => fail(causeOf(error)),
    onSuccess: leave,
  });
  row.querySelector("button").onclick = () => {
    upload.abort(true).catch(() => {}); // the server drops an abandoned upload by itself
    leave();
  };
  if (isFolder) return fail("This is a folder. Open it and drop the videos inside.");

  line = line.then(async () => {
    const [earlier] = await upload.findPreviousUploads();
    if (!row.isConnected) return;
    if (earlier) upload.resumeFromPreviousUpload(earlier);
    upload.start();
    await ended;
  });
}

on("click", "[data-choose-files]", () => input.click());
input.onchange = () => {
  for (const file of input.files) add(file);
  input.value = "";
};

addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  byId("drop").hidden = false;
});
addEventListener("dragleave", (event) => (byId("drop").hidden ||= !event.relatedTarget));
addEventListener("drop", (event) => {
  event.preventDefault();
  byId("drop").hidden = true;
  for (const item of event.dataTransfer.items) {
    if (item.kind === "file") add(item.getAsFile(), item.webkitGetAsEntry()?.isDirectory);
  }
});

addEventListener("beforeunload", (event) => {
  if (byId("uploads").querySelector("progress")) event.preventDefault();
});
