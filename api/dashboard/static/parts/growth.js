// Growth is shown with the days that were really compared, since scrapes are days apart.

import { h } from "../dom.js";
import { day, percent, plural, signed, signedPercent, UNKNOWN } from "../format.js";

export const GROWTH = `fragment Compared on Growth { fromDate toDate gain percent }`;

/** The values of GrowthPeriod. */
export const PERIODS = {
  DAYS_1: "1 day",
  DAYS_7: "7 days",
  DAYS_30: "30 days",
  DAYS_90: "90 days",
};

/** @param {string} period */
export function daysOf(period) {
  return Number(period.replace("DAYS_", ""));
}

/** @param {number | null} value @param {(value: number | null) => string} format */
export function delta(value, format) {
  return h("span", value ? (value > 0 ? "rise" : "fall") : "", format(value));
}

/** @param {Growth} growth */
export function compared({ fromDate, toDate }) {
  return `${day(fromDate)} – ${day(toDate)}`;
}

/** @param {Growth | null} growth */
export function gainCell(growth) {
  if (!growth) return unknown("Too little history");
  return [signed(growth.gain), h("div", "note", compared(growth))];
}

/** @param {Growth | null} growth */
export function percentCell(growth) {
  if (!growth) return unknown("Too little history");
  return h("span", { title: compared(growth) }, delta(growth.percent, signedPercent));
}

/** @param {Engagement | null} engagement */
export function engagementCell(engagement) {
  if (engagement?.percent == null) return unknown("No post with known counts");
  const title = `Over ${plural(engagement.postsCounted, "post")}`;
  return h("span", { title }, percent(engagement.percent));
}

/** @param {string} reason */
function unknown(reason) {
  return h("span", { class: "quiet", title: reason, role: "img", "aria-label": reason }, UNKNOWN);
}
