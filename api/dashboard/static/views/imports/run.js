// One import: its live progress, and what became of each row.

import { to } from "../../address.js";
import { download, mutate, request } from "../../api/request.js";
import { subscribe } from "../../api/socket.js";
import { fill, h, refill } from "../../dom.js";
import { count, fromNow, words } from "../../format.js";
import { collectorNotice } from "../../parts/collector-notice.js";
import { action, segments, setting } from "../../parts/controls.js";
import { confirm } from "../../parts/dialog.js";
import { icon } from "../../parts/icons.js";
import { addressOf } from "../../parts/identity.js";
import { badge, header, section, stats, when } from "../../parts/layout.js";
import { paged, table } from "../../parts/lists.js";
import { empty, every, failure, loading, notice, region } from "../../parts/states.js";

export const RUN = `fragment Run on ImportRun {
  id status fileName createdAt pausedUntil total pending succeeded failed skipped
}`;
const PROGRESS = `subscription Progress($id: ID!) { importProgress(runId: $id) { ...Run } } ${RUN}`;
const ITEMS = `query Items($id: ID!, $status: ImportItemStatus, $after: String) {
  importRun(id: $id) {
    items(status: $status, first: 50, after: $after) {
      nodes { row input message profile { id } } pageInfo { hasNextPage endCursor }
    }
  }
}`;
const IMPORT = `mutation Import($input: ImportWatchersInput!) {
  importWatchers(input: $input) { run { id } errors { message } }
}`;
const RETRY = `mutation Retry($id: ID!) { retryImport(runId: $id) { run { id } errors { message } } }`;
const CANCEL = `mutation Cancel($id: ID!) { cancelImport(runId: $id) { errors { message } } }`;

const OUTCOMES = {
  failed: "Failed",
  skipped: "Skipped",
  succeeded: "Imported",
  pending: "Waiting",
};
/** @type {Record<string, string>} */
const TONES = { QUEUED: "info", RUNNING: "info", PAUSED: "warning", COMPLETED: "good" };

/** @typedef {{ row: number, input: string, message: string | null, profile?: { id: string } | null }} Problem */

/** @type {import("../../parts/lists.js").Column<Problem>[]} */
export const PROBLEM_COLUMNS = [
  { label: "Row", kind: "number quiet", cell: ({ row }) => String(row) },
  {
    label: "Input",
    kind: "text",
    cell: ({ input, profile }) => (profile ? h("a", { href: addressOf(profile) }, input) : input),
  },
  { label: "Reason", kind: "text quiet", cell: ({ message }) => message },
];

/** Starts an import and opens it. @param {object} input @param {File} [file] */
export async function startImport(input, file) {
  open(await mutate(IMPORT, { input }, file));
}

/** @param {{ run: { id: string } }} payload */
function open({ run }) {
  location.hash = to("run", { id: run.id });
}

/** @param {Run} run */
export function runName({ fileName }) {
  return fileName ?? "List of links";
}

/** @param {Run} run */
export function runStatus({ status }) {
  return badge(words(status), TONES[status]);
}

/** @param {Context} context */
export function runView(context) {
  const { signal } = context;
  const id = context.params.get("id") ?? "";
  const top = h("div", "stack", loading());
  const figures = h("div", "stack");
  const view = h("div", "sections", h("div", "stack", top, figures));
  const ended = new AbortController();
  const waiting = collectorNotice(
    { ...context, signal: AbortSignal.any([signal, ended.signal]) },
    "takingImports",
  );
  /** @type {Run | undefined} */
  let latest;

  /** @param {Run} run */
  function next(run) {
    const before = latest;
    latest = run;
    // Buttons are drawn again only with the status: one that is replaced mid-click is lost.
    if (run.status !== before?.status) refill(top, heading(run), run.pending > 0 && waiting);
    if (!before) view.append(rows(id, () => latest ?? run, signal));
    if (run.pending === 0) ended.abort();
    fill(figures, progress(run));
  }

  const fail = (/** @type {Error} */ error) =>
    fill(view, header("Import", null), h("div", "card", failure(error)));
  subscribe(PROGRESS, { signal, variables: () => ({ id }), next, fail });
  return view;
}

/** @param {Run} run */
function heading(run) {
  const { id, pending, failed } = run;
  const cancel = () =>
    confirm("Stop the import", "Waiting rows are skipped. What has been imported stays.", () =>
      mutate(CANCEL, { id }),
    );
  const save = () => download(`api/exports/failed-rows.csv?${new URLSearchParams({ runId: id })}`);
  const finished = [
    failed > 0 && action([icon("download"), "Failed rows"], save),
    failed > 0 && action("Retry failed rows", async () => open(await mutate(RETRY, { id }))),
    h("a", { class: "button primary", href: to("watchers") }, "See watchers"),
  ];
  const state = [h("span", { role: "status" }, runStatus(run)), " Started ", when(run.createdAt)];
  return header(
    runName(run),
    state,
    pending ? action("Stop", cancel, { "data-key": "stop" }) : finished,
  );
}

/** @param {Run} run */
function progress({ status, pausedUntil, total, pending, succeeded, skipped, failed }) {
  const parts = Object.entries({ succeeded, skipped, failed, pending }).map(([kind, share]) =>
    h("span", { class: kind, style: `flex-grow: ${share}` }),
  );
  const done = total - pending;
  const bar = {
    class: "progress",
    role: "progressbar",
    "aria-label": "Rows done",
    "aria-valuenow": done,
    "aria-valuemax": total,
  };
  /** @param {string} kind @param {string} label */
  const key = (kind, label) => [h("span", `key ${kind}`), label];
  return [
    status === "PAUSED" &&
      notice(
        "warning",
        h("strong", {}, "Every collector has been told to wait. "),
        `The import goes on by itself${pausedUntil ? ` ${fromNow(pausedUntil)}` : ""}.`,
      ),
    h("div", bar, parts),
    h("p", "quiet", `${count(done)} of ${count(total)} rows done`),
    stats(
      [key("succeeded", "Imported"), count(succeeded)],
      [key("skipped", "Skipped"), count(skipped)],
      [key("failed", "Failed"), count(failed)],
      [key("pending", "Waiting"), count(pending)],
    ),
  ];
}

/** @param {string} id @param {() => Run} latest @param {AbortSignal} signal */
function rows(id, latest, signal) {
  const items = region(signal, draw);
  const outcome = setting(segments, "Rows", OUTCOMES, items.reload);
  const expected = () => latest()[/** @type {keyof typeof OUTCOMES} */ (outcome.value())];
  let drawn = expected();
  let hasPaged = false;

  function draw() {
    drawn = expected();
    const status = outcome.value().toUpperCase();
    /** @param {string | null} after */
    async function read(after) {
      hasPaged = after !== null;
      return (await request(ITEMS, { id, status, after })).importRun.items;
    }
    const hasReasons = status === "FAILED" || status === "SKIPPED";
    const none = () =>
      empty(
        "No such rows",
        latest().pending
          ? "They appear here as the import goes on."
          : "Choose another outcome above.",
      );
    return paged(read, table(PROBLEM_COLUMNS.slice(0, hasReasons ? 3 : 2)), none);
  }

  // Someone who has paged on is reading, and keeps their place.
  every(1, signal, async () => drawn === expected() || hasPaged || items.reload());
  return section("Rows", outcome.element, h("div", "card", items));
}
