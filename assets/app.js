// Conveniences only: every page and form works without this.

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

for (const input of document.querySelectorAll("input")) {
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
