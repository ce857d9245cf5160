import { refusal, signIn } from "../api/session.js";
import { h } from "../dom.js";
import { title } from "../parts/layout.js";
import { notice } from "../parts/states.js";

export function signInView() {
  const input = h("input", {
    type: "password",
    required: true,
    autocomplete: "current-password",
    placeholder: "pbx_…",
  });

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    signIn(input.value.trim());
  }

  const form = h(
    "form",
    { class: "card padded stack", onsubmit },
    h("img", { src: "static/logo.svg", alt: "Postbox" }),
    title("Sign in"),
    refusal && notice("bad", refusal),
    h("label", "field", "Token", input),
    h("button", "button primary", "Sign in"),
    h(
      "p",
      "note",
      "Postbox printed a token when it first started. For a new one, run ",
      h("code", {}, "postbox user token NAME"),
      ".",
    ),
  );
  return h("main", "sign-in", form);
}
