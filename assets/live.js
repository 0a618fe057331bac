// Asking the server about a form while it is being filled in.

const PAUSE_MS = 150;

/**
 * Gives a function that fetches an address once typing has paused, and shows the reply.
 * A reply that a later question has overtaken is dropped.
 * @param {(reply: string) => void} show
 * @returns {(address: string) => void}
 */
export function asker(show) {
  let latest = 0;
  return async (address) => {
    const own = ++latest;
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    if (own !== latest) return;
    const response = await fetch(address).catch(() => null);
    const reply = response?.ok ? await response.text() : "";
    if (own === latest) show(reply);
  };
}

/**
 * Puts a value in a field as if it had been typed.
 * @param {HTMLInputElement} input
 * @param {string} value
 */
export function fill(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}
