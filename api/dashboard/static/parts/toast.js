import { h } from "../dom.js";

/** A short message that goes away by itself. @param {string} text */
export function toast(text, isBad = false) {
  const message = h("p", isBad ? "toast bad" : "toast", text);
  document.getElementById("toasts")?.replaceChildren(message);
  setTimeout(() => message.remove(), isBad ? 10_000 : 4000);
}
