// A browser suggests only whole values, so in a list with commas each suggestion starts with the names before.

import { on } from "./dom.js";

function suggest(input) {
  const before = input.value.match(/^.*,\s*/)?.[0] ?? "";
  for (const option of input.list.options) option.value = before + option.dataset.name;
}

on("input", "[data-commas]", suggest);
on("focusin", "[data-commas]", suggest);
