// A line chart of counts over time. The pointer or the arrow keys read single scrapes off it.

import { fill, h, svg } from "../dom.js";
import { count, DAY, day, signed } from "../format.js";
import { extent, GAP_DAYS, hasGap, lines, scale, ticks } from "./series.js";

const [TOP, BOTTOM, RIGHT] = [12, 28, 12];
const [DIGIT_WIDTH, DATE_WIDTH, DOT_WIDTH] = [7.5, 110, 7];

/**
 * @param {Point[]} points Oldest first; at least one.
 * @param {string} noun What is counted.
 * @param {{ height?: number, times?: number[], isFromZero?: boolean }} [options]
 */
export function chart(points, noun, { height = 260, times, isFromZero = false } = {}) {
  const [start, end] = times ?? [points[0].time, points[points.length - 1].time];
  const [low, high] = extent(points);
  const levels = ticks([isFromZero ? 0 : low, high]);
  const left = count(levels.at(-1)).length * DIGIT_WIDTH + 10;
  const y = scale([levels[0], levels[levels.length - 1]], [height - BOTTOM, TOP]);
  let x = scale([start, end], [0, 0]);
  let chosen = points.length - 1;

  const drawing = svg("svg", { height, "aria-hidden": "true" });
  const cursor = svg("g", "cursor");
  const tip = h("div", { class: "tip", "aria-live": "polite" });
  const label = `${noun} over time. The arrow keys go through the scrapes.`;
  const plot = h(
    "div",
    { class: "plot", tabindex: 0, role: "group", "aria-label": label },
    drawing,
    tip,
  );

  /** @param {number} width */
  function draw(width) {
    x = scale([start, end], [left + 6, width - RIGHT]);
    const grid = levels.map((level) => [
      svg("line", { class: "grid", x1: left, x2: width, y1: y(level), y2: y(level) }),
      svg("text", { x: left - 10, y: y(level) + 4, "text-anchor": "end" }, count(level)),
    ]);
    const dates = days(start, end, (width - left) / DATE_WIDTH).map((time) => {
      const anchor = x(time) > width - 40 ? "end" : "middle";
      return svg("text", { x: x(time), y: height - 6, "text-anchor": anchor }, day(time));
    });
    const hasRoom = points.length * DOT_WIDTH < width - left;
    const dots = points
      .filter(({ isRounded }) => hasRoom || isRounded)
      .map(({ time, value, isRounded }) =>
        svg("circle", {
          class: isRounded ? "dot rounded" : "dot",
          cx: x(time),
          cy: y(value),
          r: 2.5,
        }),
      );
    fill(drawing, grid, dates, lines(points, x, y), dots, cursor);
  }

  /** @param {number} index */
  function choose(index) {
    chosen = Math.min(Math.max(index, 0), points.length - 1);
    const point = points[chosen];
    const [cx, cy] = [x(point.time), y(point.value)];
    fill(
      cursor,
      svg("line", { x1: cx, x2: cx, y1: TOP, y2: height - BOTTOM }),
      svg("circle", { cx, cy, r: 4.5 }),
    );
    fill(tip, reading(point, points[chosen - 1], noun));
    tip.style.left = `${cx > plot.clientWidth / 2 ? Math.max(cx - tip.offsetWidth - 12, 0) : cx + 12}px`;
  }

  plot.addEventListener("pointermove", ({ clientX }) => {
    const pointer = clientX - plot.getBoundingClientRect().left;
    const distances = points.map(({ time }) => Math.abs(x(time) - pointer));
    choose(distances.indexOf(Math.min(...distances)));
  });
  plot.addEventListener("focus", () => choose(chosen));
  plot.addEventListener("keydown", (event) => {
    const index = { ArrowLeft: chosen - 1, ArrowRight: chosen + 1, Home: 0, End: Infinity }[
      event.key
    ];
    if (index === undefined) return;
    event.preventDefault();
    choose(index);
  });
  new ResizeObserver(([{ contentRect }]) => draw(contentRect.width)).observe(plot);
  return h("figure", "chart", plot, h("figcaption", "note", caveats(points, levels[0])));
}

/** Midnights at even steps back from the end. @param {number} start @param {number} end @param {number} most */
function days(start, end, most) {
  const step = Math.max(Math.ceil((end - start) / DAY / most), 1) * DAY;
  const times = [];
  for (let time = end - (end % DAY); time >= start; time -= step) times.push(time);
  return times.length ? times : [end];
}

/** @param {Point} point @param {Point | undefined} before @param {string} noun */
function reading({ time, value, isRounded }, before, noun) {
  const isComparable = before && !before.isRounded && !isRounded;
  return [
    h("div", "note", day(time)),
    h("strong", {}, `${isRounded ? "About " : ""}${count(value)} ${noun.toLowerCase()}`),
    isComparable && h("div", "note", `${signed(value - before.value)} since ${day(before.time)}`),
  ];
}

/** @param {Point[]} points @param {number} baseline */
function caveats(points, baseline) {
  return [
    baseline > 0 && "The axis does not start at 0.",
    hasGap(points) && `Dotted: more than ${GAP_DAYS} days without a count.`,
    points.some(({ isRounded }) => isRounded) && "Hollow: a rounded count.",
  ]
    .filter(Boolean)
    .join(" ");
}
