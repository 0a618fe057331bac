// Conveniences only: every page and form works without this.

import { asker, fill } from "./live.js";

/**
 * Shows, under a field, what the record says of the suggestion that was typed into it.
 * @param {HTMLInputElement} input
 */
function recall(input) {
  const note = input.parentElement?.querySelector(".hint");
  if (!note || !input.list) return;
  const typed = input.value
    .toLowerCase()
    .split(",")
    .map((part) => part.trim());
  const known = [...input.list.options].filter((option) => typed.includes(option.value));
  note.textContent = known.map((option) => option.text).join(" ");
}

/**
 * Lets files be dropped anywhere on the box around a file input.
 * @param {HTMLElement} box
 */
function acceptDrops(box) {
  box.addEventListener("dragover", (event) => {
    event.preventDefault();
    box.classList.add("over");
  });
  box.addEventListener("dragleave", () => box.classList.remove("over"));
  box.addEventListener("drop", (event) => {
    event.preventDefault();
    box.classList.remove("over");
    const input = box.querySelector("input");
    if (input && event.dataTransfer) input.files = event.dataTransfer.files;
  });
}

/**
 * Gives a field for a date a calendar to pick from, and says how what is typed will be read.
 * @param {HTMLInputElement} input
 */
function helpWithDay(input) {
  const reading = document.createElement("output");
  reading.className = "reading";
  const ask = asker((said) => (reading.textContent = said));
  const read = () => {
    const query = new URLSearchParams({
      text: input.value,
      day: input.dataset.day ?? "",
      field: input.name,
    });
    ask(`/day?${query}`);
  };
  input.addEventListener("input", read);
  if (input.value) read();

  // The browser's own control lies unseen over the icon. A keyboard has the field itself.
  const picker = document.createElement("input");
  Object.assign(picker, { type: "date", className: "picker", tabIndex: -1, ariaHidden: "true" });
  picker.addEventListener("click", () => picker.showPicker());
  picker.addEventListener("change", () => fill(input, picker.value));
  input.classList.add("has-picker");
  input.after(picker, reading);
}

for (const input of document.querySelectorAll("input")) {
  if (input.dataset.day) helpWithDay(input);
  input.addEventListener("input", () => recall(input));
  recall(input);
}

for (const box of document.querySelectorAll("label")) {
  if (box.matches(".drop")) acceptDrops(box);
}

for (const button of document.querySelectorAll("button")) {
  if (!button.matches("[data-print]")) continue;
  button.hidden = false;
  button.addEventListener("click", () => print());
}
