// The token of whoever is signed in. It is kept by this browser, and sent only as a header.

const KEY = "postbox.token";

/** Sends "change" when someone signs in or out, in any tab. */
export const session = new EventTarget();

/** Why the last session ended, if the user did not end it. */
export let refusal = "";

export function token() {
  return localStorage.getItem(KEY);
}

export function authorization() {
  return { Authorization: `Bearer ${token()}` };
}

/** @param {string} secret */
export function signIn(secret) {
  // Anything else cannot be sent in a header.
  if (!/^[!-~]+$/.test(secret)) return signOut("That is not a token. One begins with pbx_.");
  refusal = "";
  localStorage.setItem(KEY, secret);
  session.dispatchEvent(new Event("change"));
}

export function signOut(reason = "") {
  refusal = reason;
  localStorage.removeItem(KEY);
  session.dispatchEvent(new Event("change"));
}

export function refuse() {
  signOut("That token is unknown, or has been revoked.");
}

addEventListener("storage", ({ key }) => {
  if (key === KEY) session.dispatchEvent(new Event("change"));
});
