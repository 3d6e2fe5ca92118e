// One file's way to the server, and its row on the page. It outlasts any lost connection.

import { byId, write } from "../dom.js";
import { csrfToken } from "../http.js";
import { send } from "../outbox.js";
import { checkLimits, recognise, Refusal, rules, SIGNED_OUT } from "./asking.js";

const urls = byId("files").dataset;
const RETRY_MS = 3000;
const STALL_MS = 60_000;
const CUT_OFF = "The connection was lost. It goes on by itself.";

let line = Promise.resolve();

const pause = () => new Promise((done) => setTimeout(done, RETRY_MS));

/** Null if it is worth asking again, as it is for a duplicate, which the next attempt names. */
function refusalIn({ originalResponse: response }) {
  if (!response) return null;
  const status = response.getStatus();
  if (response.getUnderlyingObject().responseURL.includes("/sign-in/")) return new Refusal(SIGNED_OUT);
  if ([404, 409, 422].includes(status) || (status >= 500 && status !== 507)) return null;
  const plain = response.getHeader("Content-Type")?.startsWith("text/plain");
  return new Refusal((plain && response.getBody()) || `The server refused it (error ${status}). Reload and try again.`);
}

const standing = async (url) => (await fetch(url, { method: "HEAD" })).status;

export const discard = (url) => fetch(url, { method: "DELETE", headers: { "X-CSRFToken": csrfToken() } }).catch(() => {});

export class Transfer {
  #row = byId("upload").content.firstElementChild.cloneNode(true);
  #item;
  #collection;
  #again = false;
  #url = null;
  #interrupt = () => {};

  constructor(item, collection) {
    [this.#item, this.#collection] = [item, collection];
    this.#part("strong").textContent = item.file.name;
    this.#part("[data-cancel]").onclick = () => this.#cancel();
    byId("uploads").append(this.#row);
    this.#enqueue();
  }

  #part(selector) {
    return this.#row.querySelector(selector);
  }

  /** `actions` gives what each button does, by its label. */
  #show(state, text, actions = {}) {
    this.#row.className = `task ${state}`;
    write(this.#part(".status"), text);
    this.#part("progress").hidden = state !== "sending";
    this.#part("[data-cancel]").ariaLabel = `${state === "sending" ? "Cancel" : "Dismiss"} ${this.#item.file.name}`;
    this.#part("[data-actions]").replaceChildren(
      ...Object.entries(actions).map(([textContent, onclick]) =>
        Object.assign(document.createElement("button"), { className: "button quiet", textContent, onclick }),
      ),
    );
  }

  #enqueue() {
    this.#show("sending", "Waiting to upload");
    line = line.then(() => this.#run());
  }

  async #run() {
    while (this.#row.isConnected) {
      try {
        return await this.#attempt();
      } catch (error) {
        if (error instanceof Refusal) return this.#show("failed", error.message, { "Try again": () => this.#enqueue() });
        this.#show("sending", CUT_OFF);
        await pause();
      }
    }
  }

  async #attempt() {
    const { file } = this.#item;
    const { key, unfinished, twin } = await recognise(urls.check, file, this.#collection);
    // With an address of its own, the twin may be this very upload, whose last answer was lost.
    if (!unfinished && this.#url && (await standing(this.#url)) === 404) this.#url = null;
    this.#url = unfinished ?? this.#url;
    if (twin && !this.#again && !this.#url) return this.#offer(twin);
    if (this.#url) byId(`unfinished-${this.#url.split("/").at(-2)}`)?.remove();
    else await checkLimits(file);
    if (this.#row.isConnected) await this.#transfer(key);
    this.#row.remove();
  }

  #transfer(key) {
    const { file, path } = this.#item;
    const { promise, resolve, reject } = Promise.withResolvers();
    let watchdog;
    const alive = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => reject(new Error("It has stalled.")), STALL_MS);
    };
    const upload = new tus.Upload(file, {
      endpoint: this.#url ? null : urls.endpoint, // or a server that is starting would have it begin again
      uploadUrl: this.#url,
      chunkSize: rules.chunkBytes,
      metadata: { filename: path, collection: this.#collection, modified: file.lastModified, key, again: this.#again ? "1" : "" },
      retryDelays: null,
      storeFingerprintForResuming: false, // the server knows the file, in any browser
      onBeforeRequest: (request) => request.setHeader("X-CSRFToken", csrfToken()),
      onUploadUrlAvailable: () => (this.#url = upload.url),
      onProgress: (sent, size) => {
        alive();
        this.#part("progress").value = sent / (size || 1);
        write(this.#part(".status"), `Uploading · ${Math.floor((100 * sent) / (size || 1))}%`);
      },
      onError: (error) => reject(refusalIn(error) ?? error),
      onSuccess: resolve,
    });
    this.#interrupt = resolve;
    alive();
    upload.start();
    return promise.finally(() => {
      clearTimeout(watchdog);
      upload.abort();
    });
  }

  #offer({ id, title, url }) {
    const anyway = () => {
      this.#again = true;
      this.#enqueue();
    };
    const restore = async () => (await send(urls.restore, { videos: id }, { keep: false })) && this.#row.remove();
    const link = Object.assign(document.createElement("a"), { href: url ?? urls.bin, textContent: title });
    this.#show("known", url ? "Not sent: already in the library, as " : "Not sent: it is in the bin, as ", {
      ...(!url && { Restore: restore }),
      "Add anyway": anyway,
    });
    this.#part(".status").append(link);
  }

  #cancel() {
    this.#row.remove();
    this.#interrupt();
    if (this.#url) discard(this.#url); // failing that, the server drops it in a week
  }
}
