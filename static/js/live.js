// Keeps a page's regions up to date: by push, or by asking while the socket is down.
// Fires "redrawing" before each change and "redrawn" after it.

import { Idiomorph } from "../vendor/idiomorph/idiomorph.esm.js";
import { byId } from "./dom.js";

const GONE = 4404;
const regions = (root) => [...root.querySelectorAll("[data-region]")];

const MORPH = {
  morphStyle: "innerHTML",
  // Scripts own what is inside `data-keep`, and users own a form from their first edit until they save it.
  callbacks: {
    beforeNodeMorphed: (node, fresh) => !node.matches?.("[data-keep], form[data-edited]") && !node.isEqualNode(fresh),
  },
};

let socket;

function redraw(news) {
  document.dispatchEvent(new Event("redrawing"));
  for (const region of regions(document)) {
    const html = news[region.dataset.region];
    if (html !== undefined) Idiomorph.morph(region, html, MORPH);
  }
  document.dispatchEvent(new Event("redrawn"));
}

let asked = 0;

async function ask() {
  const turn = ++asked;
  const response = await fetch(location.href, { redirect: "manual" }).catch(() => null);
  const text = await response?.text().catch(() => null);
  const reached = text != null && response.status < 500;
  byId("offline").hidden = reached;
  // An answer is stale once a later one was asked for, or the socket has spoken.
  if (!reached || turn !== asked) return;
  if (!response.ok) return location.reload();
  const page = new DOMParser().parseFromString(text, "text/html");
  redraw(Object.fromEntries(regions(page).map((region) => [region.dataset.region, region.innerHTML])));
}

function connect() {
  socket = new WebSocket(location.origin.replace(/^http/, "ws") + location.pathname + location.search);
  socket.onmessage = ({ data }) => {
    asked += 1;
    byId("offline").hidden = true;
    document.body.dataset.live = "";
    redraw(JSON.parse(data));
  };
  socket.onclose = async ({ code }) => {
    delete document.body.dataset.live;
    if (code === GONE) await ask();
    setTimeout(() => ask().then(connect), 1500);
  };
}

if (regions(document).length) {
  connect();
  document.addEventListener("sent", () => socket.readyState === WebSocket.OPEN || ask());
}
