// The sheet that `?` opens, with every key that the page's scripts have named.

import { keyHelp, on, onKeys } from "../dom.js";

const FIRST = ["Playing", "What to watch", "Marking"];

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function section(group) {
  const lines = Object.entries(keyHelp.get(group)).map(([keys, words]) =>
    make("div", {}, make("dt", {}, ...keys.split(" ").map((key) => make("kbd", {}, key))), make("dd", {}, words)),
  );
  return make("section", {}, make("h3", {}, group), make("dl", {}, ...lines));
}

function show() {
  const groups = [...new Set([...FIRST, ...keyHelp.keys()])].filter((group) => keyHelp.has(group));
  const head = make("form", { method: "dialog", className: "row" }, make("h2", { className: "grow" }, "Keys"), make("button", { className: "button" }, "Close"));
  const sheet = make("dialog", { className: "keys", ariaLabel: "Keys" }, head, make("div", {}, ...groups.map(section)));
  sheet.onclose = () => sheet.remove();
  sheet.onkeydown = (event) => {
    if (event.key !== "?") return;
    event.stopPropagation();
    sheet.close();
  };
  document.body.appendChild(sheet).showModal();
}

on("click", "[data-help]", show);
onKeys({ "?": show }, "Getting around", { "?": "These keys" });
