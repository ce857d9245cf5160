import { h } from "../dom.js";
import { fromNow, moment, UNKNOWN } from "../format.js";

/** A view's heading, which also names the tab. @param {string} text */
export function title(text) {
  document.title = `${text} · Postbox`;
  return h("h1", { dir: "auto" }, text);
}

/** @param {string} text @param {Child} subtitle @param {Child[]} actions */
export function header(text, subtitle, ...actions) {
  const names = h("div", {}, title(text), h("p", "quiet", subtitle));
  return h("header", "view-header", names, h("div", "actions", actions));
}

/** @param {string} heading @param {Child} tools Beside the heading. @param {Child[]} content */
export function section(heading, tools, ...content) {
  const top = h("header", {}, h("h2", {}, heading), h("div", "actions", tools));
  return h("section", { "aria-label": heading }, top, content);
}

/** @param {([label: Child, value: Child, note?: Child])[]} figures */
export function stats(...figures) {
  const tiles = figures.map(([label, value, note]) =>
    h("div", {}, h("dt", {}, label), h("dd", "figure", value), note && h("dd", "note", note)),
  );
  return h("dl", "stats card", tiles);
}

/** @param {string} text @param {string} [tone] good, warning, bad or info. */
export function badge(text, tone = "") {
  return h("span", `badge ${tone}`, text);
}

/** @param {string | null} time */
export function when(time) {
  return time ? h("time", { datetime: time, title: moment(time) }, fromNow(time)) : UNKNOWN;
}

/** So that "just now" does not stay in a tab that is left open. */
export function updateTimes() {
  for (const time of document.querySelectorAll("time")) time.textContent = fromNow(time.dateTime);
}

/** A link to another site. Anything but http(s) stays text. @param {string | null} url @param {Child} label */
export function outside(url, label) {
  if (!url || !/^https?:\/\//i.test(url)) return h("span", {}, label);
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, label);
}
