// Signs in, and then shows the view that the address names.

import { request } from "./api/request.js";
import { session, signIn, signOut, token } from "./api/session.js";
import { connect } from "./api/socket.js";
import { fill } from "./dom.js";
import { updateTimes } from "./parts/layout.js";
import { region } from "./parts/states.js";
import { shell } from "./shell.js";
import { signInView } from "./views/sign-in.js";

const VIEWER = `query Viewer { viewer { id name isAdmin workspaces { id name } } }`;

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
let signedIn = new AbortController();

function start() {
  signedIn.abort();
  signedIn = new AbortController();
  const { signal } = signedIn;
  if (!token()) {
    fill(app, signInView());
    return app.querySelector("input")?.focus();
  }
  connect(signal);
  fill(
    app,
    region(signal, () => enter(signal)),
  );
}

/** @param {AbortSignal} signal */
async function enter(signal) {
  const { viewer } = await request(VIEWER).catch((error) => {
    if (error.code === "FORBIDDEN") signOut("That is a collector's token. Sign in with a user's.");
    throw error;
  });
  signal.throwIfAborted();
  return shell(viewer, signal);
}

/** Takes a sign-in link's token out of the address, before it can be copied or bookmarked. */
function followSignInLink() {
  const secret = new URLSearchParams(location.hash.slice(1)).get("token");
  if (secret === null || location.hash.startsWith("#/")) return false;
  history.replaceState(null, "", "#/watchers");
  signIn(secret);
  return true;
}

/** @param {KeyboardEvent} event */
function focusSearch(event) {
  if (event.key !== "/" || document.activeElement?.matches("input:not([type=radio]), textarea"))
    return;
  const search = document.querySelector("[type=search]");
  if (search instanceof HTMLElement) {
    event.preventDefault();
    search.focus();
  }
}

session.addEventListener("change", start);
addEventListener("hashchange", followSignInLink);
addEventListener("keydown", focusSearch);
setInterval(updateTimes, 30_000);
if (!followSignInLink()) start();
