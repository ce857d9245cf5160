import { to } from "../address.js";
import { request } from "../api/request.js";
import { fill, h } from "../dom.js";
import { every, notice } from "./states.js";

const STATUS = `query CollectorStatus { collectorStatus { takingImports takingDailyScrapes } }`;

/**
 * Says so while no collector would take a kind of job.
 * @param {Context} context
 * @param {"takingImports" | "takingDailyScrapes"} kind
 */
export function collectorNotice({ viewer, signal }, kind) {
  const work = kind === "takingImports" ? "imports" : "daily scrapes";
  const advice = viewer.isAdmin
    ? h("a", { href: to("collectors") }, "Connect one")
    : "Ask an admin to connect one";
  const warning = notice(
    "warning",
    h("strong", {}, `No collector is connected for ${work}`),
    ", so they wait. ",
    advice,
    ".",
  );
  const element = h("div", "slot");

  async function check() {
    const { collectorStatus } = await request(STATUS);
    if (collectorStatus[kind] > 0) fill(element);
    else if (!element.contains(warning)) fill(element, warning);
  }

  every(5, signal, check);
  return element;
}
