// Conveniences of the form for a new question, which works without them.

import { asker, fill } from "./live.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("ask"));
const panel = /** @type {HTMLElement} */ (document.getElementById("briefing"));
const gist = /** @type {HTMLElement} */ (document.getElementById("gist"));
const BRIEFED = ["title", "tags", "kind", "probability"];
const EXAMPLES = new Map([
  ["yes-no", "Will it ship on time?"],
  ["date", "When will it ship?"],
  ["number", "How much will it cost?"],
  ["choice", "Which supplier will we pick?"],
]);

/** @param {string} name */
function field(name) {
  return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
}

/** Moves the briefing's chief sentence, with its offer of a base rate, up beside the fields. */
function placeGist() {
  gist.replaceChildren(...panel.querySelectorAll(".gist"));
  const offer = gist.querySelector("button");
  if (!offer) return;
  // As a submit button it would come before Save, and Enter would press it.
  offer.type = "button";
  offer.addEventListener("click", () => {
    fill(field("base_rate"), offer.value);
    field("reference_class").value = offer.dataset.class ?? "";
    field("probability").focus();
  });
}

/** Shows a trigger's chance only for the options that have a name, and under that name. */
function nameOptions() {
  form.querySelectorAll(".moved .field").forEach((row, place) => {
    const name = field(`name-${place}`).value.trim();
    row.toggleAttribute("hidden", !name);
    const label = row.querySelector("label");
    if (label && name) label.textContent = name;
  });
}

const brief = asker((markup) => {
  panel.innerHTML = markup;
  placeGist();
});

form.addEventListener("input", (event) => {
  const { name } = /** @type {HTMLInputElement} */ (event.target);
  field("title").placeholder = EXAMPLES.get(field("kind").value) ?? "";
  if (name.startsWith("name-")) nameOptions();
  if (name === "base_rate" && !field(name).value) field("reference_class").value = "";
  if (!BRIEFED.includes(name)) return;
  brief(`/brief?${new URLSearchParams(BRIEFED.map((own) => [own, field(own).value]))}`);
});

for (const preset of form.querySelectorAll("button")) {
  const { due } = preset.dataset;
  if (!due) continue;
  preset.addEventListener("click", () => fill(field("resolve_by"), due));
  preset.parentElement?.removeAttribute("hidden");
}
nameOptions();
placeGist();
