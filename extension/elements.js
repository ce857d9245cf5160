/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new TypeError(`The page has no ${type.name} #${id}.`);
}

/**
 * Leaves unchanged text alone, so that a screen reader does not repeat it.
 * @param {string} id
 * @param {string | number} text
 */
export function show(id, text) {
  const found = element(id, HTMLElement);
  if (found.textContent !== String(text)) found.textContent = String(text);
}
