// The weights' sliders. Moving one moves the others, so that they always add up to 100.

import { on, readJson } from "./dom.js";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const slidersOf = (form) => [...form.querySelectorAll("[type=range]")];

/** The weights before this slider began to move, whose ratio the others keep even through 0. */
let grip;

function show(form, percents) {
  slidersOf(form).forEach((slider, index) => {
    slider.value = percents[index];
    slider.style.setProperty("--filled", `${percents[index]}%`);
    slider.parentElement.querySelector("output").value = `${percents[index]}%`;
  });
}

function offerToSave(form, offered) {
  for (const button of form.querySelectorAll("button")) button.disabled = !offered;
}

function showStored() {
  const form = document.querySelector(".sliders:not([data-edited])");
  if (!form) return;
  grip = null;
  show(form, readJson("figures").weights.data.map((bar) => parseInt(bar.text[0])));
  offerToSave(form, false);
}

on("input", ".sliders input", (moved) => {
  const sliders = slidersOf(moved.form);
  const others = sliders.filter((slider) => slider !== moved);
  if (grip?.moved !== moved) {
    const values = others.map((slider) => slider.valueAsNumber);
    grip = { moved, ratio: values.some(Boolean) ? values : values.fill(1) };
  }
  // Running totals are rounded, so that the parts add up.
  const upTo = (count) => Math.round(((100 - moved.valueAsNumber) * sum(grip.ratio.slice(0, count))) / sum(grip.ratio));
  const rest = others.map((_, index) => upTo(index + 1) - upTo(index));
  show(moved.form, rest.toSpliced(sliders.indexOf(moved), 0, moved.valueAsNumber));
  offerToSave(moved.form, true);
});

on("reset", ".sliders", (form, event) => {
  event.preventDefault();
  delete form.dataset.edited;
  showStored();
});

document.addEventListener("redrawn", showStored);
showStored();
