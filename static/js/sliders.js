// The weights' sliders. Moving one moves the others, so that they always add up to 100.

import { on, readJson } from "./dom.js";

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
    const [first, second] = others.map((slider) => slider.valueAsNumber);
    grip = { moved, firstsShare: first + second ? first / (first + second) : 0.5 };
  }
  const rest = 100 - moved.valueAsNumber;
  const first = Math.round(rest * grip.firstsShare);
  show(moved.form, [first, rest - first].toSpliced(sliders.indexOf(moved), 0, moved.valueAsNumber));
  offerToSave(moved.form, true);
});

on("reset", ".sliders", (form, event) => {
  event.preventDefault();
  delete form.dataset.edited;
  showStored();
});

document.addEventListener("redrawn", showStored);
showStored();
