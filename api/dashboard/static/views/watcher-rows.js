import { h } from "../dom.js";
import { count, DAY } from "../format.js";
import { favoriteButton } from "../parts/favorite.js";
import { engagementCell, GROWTH, gainCell, percentCell } from "../parts/growth.js";
import { IDENTITY, identity } from "../parts/identity.js";
import { badge, when } from "../parts/layout.js";
import { followerPoints } from "../parts/series.js";
import { sparkline } from "../parts/sparkline.js";

export const TREND_DAYS = 30;

export const WATCHED = `fragment Watched on Profile {
  ...Identity isFavorite lastScrapedAt pauseReason
  growth(days: $days) { ...Compared }
  engagement { percent postsCounted }
  dailyMetrics(from: $from) { date followersCount isRounded }
} ${IDENTITY} ${GROWTH}`;

/**
 * @typedef {Identity & {
 *   isFavorite: boolean, lastScrapedAt: string | null, pauseReason: string | null,
 *   growth: Growth | null, engagement: Engagement | null, dailyMetrics: DailyMetric[]
 * }} Watched
 * @typedef {{ name?: string, handle?: string, profile?: Watched | null }} Row
 * @typedef {import("../parts/lists.js").Column<Row>} Column
 */

/** @param {number} days @param {boolean} hasNames @returns {Column[]} */
export function columns(days, hasNames) {
  /** @type {Column} */
  const names = { label: "Watcher", kind: "label", cell: ({ name }) => h("bdi", {}, name) };
  return [
    column("Favourite", "bare", favoriteButton),
    ...(hasNames ? [names] : []),
    {
      label: "Profile",
      kind: "main",
      cell: (row) => (row.profile ? identity(row.profile) : unavailable(row)),
    },
    column("Followers", "number strong", ({ followersCount }) => count(followersCount)),
    column(`${days}-day gain`, "number wide", ({ growth }) => gainCell(growth)),
    column("Growth", hasNames ? "number wide" : "number", ({ growth }) => percentCell(growth)),
    column("Engagement", "number wide", ({ engagement }) => engagementCell(engagement)),
    column(`Last ${TREND_DAYS} days`, "wider", trend),
    column("Scraped", "number wider quiet", (profile) =>
      profile.pauseReason ? badge("Paused", "warning") : when(profile.lastScrapedAt),
    ),
  ];
}

/** @param {string} label @param {string} kind @param {(profile: Watched) => Child} cell @returns {Column} */
function column(label, kind, cell) {
  return { label, kind, cell: ({ profile }) => profile && cell(profile) };
}

/** @param {Row} row */
function unavailable({ handle }) {
  return h("span", "quiet", handle ? [`@${handle} `, badge("Unavailable")] : "No profile");
}

/** Rounded counts would draw steps that never happened. @param {Watched} profile */
function trend({ dailyMetrics }) {
  const today = Date.now() - (Date.now() % DAY);
  const exact = followerPoints(dailyMetrics).filter(({ isRounded }) => !isRounded);
  return sparkline(exact, "Followers", [today - TREND_DAYS * DAY, today]);
}
