import { request } from "../api/request.js";
import { h } from "../dom.js";
import { compact, percent, plural, signed, signedPercent } from "../format.js";
import { segments, select, setting } from "../parts/controls.js";
import { compared, daysOf, delta, GROWTH, PERIODS } from "../parts/growth.js";
import { IDENTITY, identity } from "../parts/identity.js";
import { header, section } from "../parts/layout.js";
import { table } from "../parts/lists.js";
import { empty, region } from "../parts/states.js";

const LEADERBOARDS = `query Leaderboards($by: Figure!, $period: GrowthPeriod!, $days: Int!, $filter: ProfileFilter) {
  top: leaderboard(by: $by, side: TOP, period: $period, filter: $filter, first: 25) { ...Place }
  flop: leaderboard(by: $by, side: FLOP, period: $period, filter: $filter, first: 25) { ...Place }
}
fragment Place on LeaderboardEntry {
  rank value
  profile { ...Identity growth(days: $days) { ...Compared } engagement { percent postsCounted } }
} ${IDENTITY} ${GROWTH}`;

const FIGURES = { GAIN: "Gain", PERCENT: "Growth", ENGAGEMENT: "Engagement" };
const SCOPES = { workspace: "This workspace", all: "All profiles" };

/**
 * @typedef {{
 *   rank: number, value: number,
 *   profile: Identity & { growth: Growth | null, engagement: Engagement | null }
 * }} Place
 */

/** @param {Context} context */
export function leaderboardsView({ workspace, signal }) {
  const boards = region(signal, draw);
  const figure = setting(segments, "Figure", FIGURES, boards.reload);
  const scope = setting(select, "Scope", SCOPES, boards.reload);
  const period = setting(select, "Period", PERIODS, boards.reload, "DAYS_7");

  async function draw() {
    const [by, days] = [figure.value(), daysOf(period.value())];
    const isGrowth = by !== "ENGAGEMENT";
    period.element.hidden = !isGrowth;
    const filter = scope.value() === "all" ? null : { workspaceId: workspace.id };
    const { top, flop } = await request(LEADERBOARDS, { by, days, filter, period: period.value() });
    const method = isGrowth
      ? `Scaled to ${plural(days, "day")}, since scrapes are days apart. Below each figure are the days compared, and what was measured if that differs.`
      : "Mean likes and comments of the latest 12 posts, as a share of followers.";
    const sides = isGrowth
      ? [board("Top", top, by), board("Flop", flop, by)]
      : [board("Highest", top, by), board("Lowest", flop, by)];
    return h("div", "stack", h("p", "note", method), h("div", "halves", sides));
  }

  return [
    header("Leaderboards", "The profiles at both ends of a ranking"),
    h("div", "toolbar", figure.element, scope.element, period.element),
    boards,
  ];
}

/** @param {string} heading @param {Place[]} places @param {string} by */
function board(heading, places, by) {
  const { element } = table(
    [
      { label: "Rank", kind: "bare number quiet", cell: ({ rank }) => String(rank) },
      { label: "Profile", kind: "main", cell: ({ profile }) => identity(profile) },
      {
        label: "Followers",
        kind: "number wider",
        cell: ({ profile }) => compact(profile.followersCount),
      },
      {
        label: FIGURES[/** @type {keyof typeof FIGURES} */ (by)],
        kind: "number strong",
        cell: (place) => score(place, by),
      },
    ],
    places,
  );
  const need =
    by === "ENGAGEMENT" ? "a post that shows its likes" : "two different counts, some days apart";
  const nobody = empty("Nobody to rank yet", `A profile needs ${need}.`);
  return section(heading, null, h("div", "card", places.length ? element : nobody));
}

/** @param {Place} place @param {string} by */
function score({ value, profile: { growth, engagement } }, by) {
  if (by === "ENGAGEMENT") {
    return [
      percent(value),
      engagement && h("div", "note", plural(engagement.postsCounted, "post")),
    ];
  }
  const format = by === "GAIN" ? signed : signedPercent;
  const measured = format(by === "GAIN" ? growth?.gain : growth?.percent);
  const basis =
    growth && h("div", "note", measured !== format(value) && `${measured} · `, compared(growth));
  return [delta(value, format), basis];
}
