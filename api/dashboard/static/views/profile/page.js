import { to } from "../../address.js";
import { request } from "../../api/request.js";
import { h } from "../../dom.js";
import { count, decimal, percent, plural, signed, signedPercent, UNKNOWN } from "../../format.js";
import { compared, delta, GROWTH } from "../../parts/growth.js";
import { header, stats } from "../../parts/layout.js";
import { empty, region } from "../../parts/states.js";
import { profileChanges } from "../changes.js";
import { followers } from "./followers.js";
import { HEADING, heading } from "./heading.js";
import { lookalikes } from "./lookalikes.js";
import { posts } from "./posts.js";
import { related } from "./related.js";

const PROFILE = `query Profile($id: ID, $handle: String) {
  profile(id: $id, handle: $handle) {
    ...Heading followingCount postCount postsPerWeek
    week: growth(days: 7) { ...Compared }
    month: growth(days: 30) { ...Compared }
    engagement { percent postsCounted }
  }
} ${HEADING} ${GROWTH}`;

/**
 * @typedef {object} Figures
 * @property {number | null} followersCount
 * @property {number | null} followingCount
 * @property {number | null} postCount
 * @property {number | null} postsPerWeek
 * @property {Growth | null} week
 * @property {Growth | null} month
 * @property {Engagement | null} engagement
 */

/** @param {Context} context */
export function profileView(context) {
  const wanted = { id: context.params.get("id"), handle: context.params.get("handle") };
  let drawn = new AbortController();

  const page = region(context.signal, async () => {
    const { profile } = await request(PROFILE, wanted);
    context.signal.throwIfAborted();
    drawn.abort();
    drawn = new AbortController();
    if (!profile) return missing();
    const signal = AbortSignal.any([context.signal, drawn.signal]);
    return h(
      "div",
      "sections",
      h("div", "stack", heading(profile, { ...context, signal }, page.reload), figures(profile)),
      followers(profile.id, signal),
      profile.exclusions.length === 0 && related(profile.id, signal),
      posts(profile, signal),
      h("div", "halves", profileChanges(profile.id, signal), lookalikes(profile.id, signal)),
    );
  });
  return page;
}

/** @param {Figures} profile */
function figures({
  followersCount,
  followingCount,
  postCount,
  postsPerWeek,
  week,
  month,
  engagement,
}) {
  const counted = engagement?.postsCounted;
  return stats(
    [
      "Followers",
      count(followersCount),
      followingCount != null && `Follows ${count(followingCount)}`,
    ],
    growth("7-day gain", week),
    growth("30-day gain", month),
    [
      "Engagement",
      percent(engagement?.percent),
      counted ? `Over ${plural(counted, "post")}` : "No post with known counts",
    ],
    ["Posts", count(postCount), postsPerWeek != null && `${decimal(postsPerWeek)} a week`],
  );
}

/** @param {string} label @param {Growth | null} growth @returns {[string, Child, Child]} */
function growth(label, growth) {
  if (!growth) return [label, UNKNOWN, "Too little history"];
  return [
    label,
    delta(growth.gain, signed),
    `${signedPercent(growth.percent)} · ${compared(growth)}`,
  ];
}

function missing() {
  const link = h("a", { class: "button", href: to("import") }, "Import a profile");
  const advice = "Nobody has imported it, or an admin has excluded it.";
  return [
    header("Not found", null),
    h("div", "card", empty("There is no such profile", advice, link)),
  ];
}
