// Keeps a page's regions up to date: over its websocket (accounts/consumer.py), or by asking while that is down.
//
// No older state is shown after a newer one, because only one source speaks at a time. Questions go one
// by one; the server draws for a socket only once the page has stopped asking; and a socket that was
// given up is not heard again.

import { byId } from "./dom.js";
import { request, viewer } from "./http.js";
import { redraw, regions } from "./regions.js";

const ASK_EVERY_MS = 2000;
const [FIRST_RETRY_MS, LAST_RETRY_MS] = [500, 30_000];
/** How long a socket may take over an answer, and how long it may stay silent: over two heartbeats. */
const [ANSWER_MS, SILENCE_MS] = [5000, 50_000];
const LONGEST_MESSAGE = 2 ** 16;

let socket, answered, watchdog, retry;
let live = false;
let retryMs = FIRST_RETRY_MS;

let etag, nextQuestion;
let asking = false;
let askAgain = false;
let socketsHeard = 0;

/** Ask for the regions now, unless the socket brings them. */
export async function refresh() {
  if (live || !regions.length) return;
  if (asking) return void (askAgain = true);
  clearTimeout(nextQuestion);
  [asking, askAgain] = [true, false];
  const before = socketsHeard;
  const headers = { Accept: "application/json", ...(etag && { "If-None-Match": etag }) };
  const answer = await request(location.href, { headers });
  asking = false;
  nextQuestion = setTimeout(() => document.hidden || refresh(), ASK_EVERY_MS);
  if (answer && before === socketsHeard) {
    // Signed out, or no longer allowed here: the page itself says which.
    if (answer.status >= 400 && answer.status < 500) return location.reload();
    if (answer.status === 200) {
      etag = answer.headers.get("ETag");
      redraw(JSON.parse(answer.text));
    }
  }
  if (askAgain) refresh();
}

/** Give the page another query, and draw its regions for that. Uploads and the focus outlast it. */
export function follow(url, { remember = false } = {}) {
  history[remember ? "pushState" : "replaceState"](null, "", url);
  socketsHeard += 1; // an answer that is on its way is for the old address
  hangUp();
  etag = null;
  connect();
  clearTimeout(nextQuestion);
  nextQuestion = setTimeout(refresh, ASK_EVERY_MS);
  if (retryMs > FIRST_RETRY_MS) refresh(); // sockets have been failing
}

/** Resolves to the answer's `status` and `cause`, or to null if this post must go over HTTP. */
export function postOverSocket(path, body) {
  const message = JSON.stringify({ path, body }); // ASCII, since both are encoded as in a URL
  if (!live || message.length > LONGEST_MESSAGE) return null;
  socket.send(message);
  expectWithin(ANSWER_MS);
  return new Promise((resolve) => (answered = resolve));
}

function settle(answer) {
  answered?.(answer?.status ? answer : null);
  answered = null;
}

function expectWithin(ms) {
  clearTimeout(watchdog);
  watchdog = setTimeout(giveUp, ms);
}

function connect() {
  if (socket) return;
  clearTimeout(retry);
  socket = new WebSocket(location.origin.replace(/^http/, "ws") + location.pathname + location.search);
  socket.onmessage = ({ data }) => hear(JSON.parse(data));
  socket.onclose = giveUp;
  expectWithin(ANSWER_MS);
}

function hear(message) {
  if (message.viewer) {
    if (message.viewer !== viewer) return location.reload();
    [live, etag] = [true, null];
    socketsHeard += 1;
    socket.send("{}");
    return expectWithin(SILENCE_MS);
  }
  if (message.answer) settle(message.answer);
  if (!answered) expectWithin(SILENCE_MS);
  redraw(message.regions);
  if ("live" in document.body.dataset) return;
  retryMs = FIRST_RETRY_MS;
  byId("offline").hidden = true;
  document.body.dataset.live = "";
  document.dispatchEvent(new Event("connected"));
}

function hangUp() {
  if (!socket) return;
  socket.onmessage = socket.onclose = null;
  socket.close();
  [socket, live] = [null, false];
  clearTimeout(watchdog);
  delete document.body.dataset.live;
  settle(null);
}

function giveUp() {
  if (!socket) return;
  hangUp();
  // At a time of its own, so that the tabs of a restarted server do not all come back at once.
  retry = setTimeout(connect, retryMs * (0.5 + Math.random() / 2));
  retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
  refresh();
}

function resume() {
  if (document.hidden || live) return;
  connect();
  refresh();
}

if (regions.length) {
  connect();
  nextQuestion = setTimeout(refresh, ASK_EVERY_MS);
  addEventListener("offline", giveUp);
  addEventListener("online", resume);
  document.addEventListener("visibilitychange", resume);
}
