import { h, svg } from "../dom.js";
import { count, day, UNKNOWN } from "../format.js";
import { extent, lines, scale } from "./series.js";

const [WIDTH, HEIGHT, MARGIN] = [112, 28, 3];
/** The least share of the value that the height stands for, so that noise looks flat. */
const LEAST_SPREAD = 0.02;

/**
 * @param {Point[]} points Oldest first.
 * @param {string} noun What is counted.
 * @param {number[]} [times] The span of time; by default the points' own.
 */
export function sparkline(points, noun, times) {
  if (points.length < 2) return h("span", { class: "quiet", title: "Too few scrapes" }, UNKNOWN);
  const [first, last] = [points[0], points[points.length - 1]];
  const [low, high] = extent(points);
  const padding = Math.max(high * LEAST_SPREAD - (high - low), 0) / 2;
  const x = scale(times ?? [first.time, last.time], [MARGIN, WIDTH - MARGIN]);
  const y = scale([low - padding, high + padding], [HEIGHT - MARGIN, MARGIN]);
  const [from, to] = [first, last].map(({ time, value }) => `${count(value)} on ${day(time)}`);
  return svg(
    "svg",
    { class: "sparkline", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" },
    svg("title", {}, `${noun}: ${from}, ${to}`),
    lines(points, x, y),
    svg("circle", { class: "dot", cx: x(last.time), cy: y(last.value), r: 2 }),
  );
}
