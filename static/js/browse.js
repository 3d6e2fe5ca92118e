// The page of all rallies. Its filters and its order are its address.

import { byId, on } from "./dom.js";
import "./feed.js";
import { follow } from "./live.js";

function address() {
  const query = String(new URLSearchParams([...new FormData(byId("finder"))].filter(([, value]) => value.trim())));
  return location.pathname + (query && `?${query}`);
}

on("submit", "#finder", (form, event) => {
  event.preventDefault();
  location.assign(address());
});

// Without a new page, since arrow keys change a menu at every step.
on("change", "#sort", ({ value }) => {
  const url = new URL(location);
  url.searchParams.delete("page");
  if (value) url.searchParams.set("sort", value);
  else url.searchParams.delete("sort");
  follow(url);
  document.addEventListener("listed", () => byId("cards").scrollTo(0, 0), { once: true });
});
