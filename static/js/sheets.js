// The forms for label files.

import { byId, on, write } from "./dom.js";

// The server would cut a larger upload off before it could say why.
on("change", "input[data-limit]", (input) => {
  input.setCustomValidity(input.files[0]?.size > input.dataset.limit ? input.dataset.tooLarge : "");
  input.reportValidity();
});

on("change", "#export", (form) => {
  const count = new FormData(form).getAll("video").length;
  if (byId("chosen")) write(byId("chosen"), count ? `${count} chosen video${count > 1 ? "s" : ""}` : "All videos");
});

// Until the new preview arrives, "Import" would confirm the old choices.
on("change", "#choices", (form) => {
  byId("confirming").inert = true;
  form.submit();
});
addEventListener("pageshow", () => {
  byId("choices")?.reset();
  byId("confirming")?.removeAttribute("inert");
});
