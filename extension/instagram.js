// One request for one profile, and what its answer means.

import { publicProfile } from "./profile.js";

/**
 * @typedef {"NOT_FOUND" | "RESTRICTED" | "RATE_LIMITED" | "LOGIN_REQUIRED" | "TRANSIENT"} Code
 * @typedef {{ code: Code, message: string, waitSeconds?: number }} Failure
 * @typedef {{ result: object, scrapedAt: string }} Scrape
 * @typedef {Scrape | Failure} Outcome
 */

const ENDPOINT = "https://www.instagram.com/api/v1/users/web_profile_info/";
// The same for everybody: it names Instagram's website, and the endpoint answers 400 without it.
const APP_ID = "936619743392459";
// The browser stops a service worker whose request takes 30 seconds.
const TIMEOUT_MS = 20_000;

/**
 * @param {string} handle
 * @returns {Promise<Outcome>}
 */
export async function scrape(handle) {
  try {
    const response = await fetch(`${ENDPOINT}?${new URLSearchParams({ username: handle })}`, {
      headers: { "X-IG-App-ID": APP_ID },
      credentials: "include",
      cache: "no-store",
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return interpret(response, parse(await response.text()));
  } catch {
    return { code: "TRANSIENT", message: "Instagram could not be reached." };
  }
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/**
 * @param {Response} response
 * @param {{ data?: { user?: object | null }, message?: unknown, require_login?: boolean }?} body
 * @returns {Outcome}
 */
function interpret({ ok, status, type, headers }, body) {
  const user = body?.data?.user;
  const said = typeof body?.message === "string" ? body.message : "";
  if (ok && user) return { result: publicProfile(user), scrapedAt: new Date().toISOString() };

  // This comes first: the answer that says to wait is a 401, with `require_login` set as well.
  if (status === 429 || /wait a few minutes|feedback_required/i.test(said)) {
    const waitSeconds = secondsToWait(headers.get("Retry-After") ?? "");
    return { code: "RATE_LIMITED", message: "Instagram asks to slow down.", waitSeconds };
  }
  if (/(challenge|checkpoint|consent)_required/.test(said)) {
    return { code: "LOGIN_REQUIRED", message: "Instagram wants you to confirm something." };
  }
  const isLoginPage = type === "opaqueredirect" || (ok && isPage(headers) && !body);
  const isRefused = status === 401 || status === 403;
  if (isLoginPage || isRefused || body?.require_login || said === "login_required") {
    return { code: "LOGIN_REQUIRED", message: "Instagram wants you to log in." };
  }
  if (status === 404) {
    return { code: "NOT_FOUND", message: "Instagram has no profile with this handle." };
  }
  if (ok && user === null) {
    return {
      code: "RESTRICTED",
      message: "Instagram does not show this profile: it may be limited by age, or deactivated.",
    };
  }
  const detail = said ? `: ${said.slice(0, 200).toWellFormed()}` : " without a profile.";
  return { code: "TRANSIENT", message: `Instagram answered ${status}${detail}` };
}

/** @param {Headers} headers */
function isPage(headers) {
  return headers.get("Content-Type")?.startsWith("text/html");
}

/** @param {string} retryAfter Seconds, or a date. */
function secondsToWait(retryAfter) {
  if (/^\d+$/.test(retryAfter)) return Number(retryAfter);
  return (Date.parse(retryAfter) - Date.now()) / 1000 || 0;
}
