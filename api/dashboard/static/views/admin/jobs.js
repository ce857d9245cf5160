import { mutate, request } from "../../api/request.js";
import { h } from "../../dom.js";
import { words } from "../../format.js";
import { action, select, setting } from "../../parts/controls.js";
import { icon } from "../../parts/icons.js";
import { header, when } from "../../parts/layout.js";
import { paged, table } from "../../parts/lists.js";
import { empty, region } from "../../parts/states.js";

const JOB_PAGE = `fragment JobPage on CollectorJobConnection {
  nodes {
    id handle type status priority attempts createdAt finishedAt errorCode errorMessage storeError
    warnings collector { name }
  }
  pageInfo { hasNextPage endCursor }
}`;
const JOBS = `query Jobs($status: JobStatus, $after: String) {
  jobs(status: $status, first: 50, after: $after) { ...JobPage }
} ${JOB_PAGE}`;
const UNSTORED = `query Unstored($after: String) {
  jobs: unstoredResults(first: 50, after: $after) { ...JobPage }
} ${JOB_PAGE}`;
const RETRY = `mutation RetryJob($id: ID!) { retryJob(jobId: $id) { errors { message } } }`;
const CANCEL = `mutation CancelJob($id: ID!) { cancelJob(jobId: $id) { errors { message } } }`;

const STATUSES = {
  QUEUED: "Waiting",
  LEASED: "Being scraped",
  COMPLETED: "Done",
  FAILED: "Failed",
  CANCELLED: "Cancelled",
  UNSTORED: "Could not be stored",
};

/**
 * @typedef {{
 *   id: string, handle: string, type: string, status: string, priority: number, attempts: number,
 *   createdAt: string, finishedAt: string | null, errorCode: string | null, warnings: string[],
 *   errorMessage: string | null, storeError: string | null, collector: { name: string } | null
 * }} Job
 */

/** @param {Context} context */
export function jobsView({ signal }) {
  const rows = region(signal, draw);
  const status = setting(select, "Status", STATUSES, rows.reload);

  function draw() {
    const chosen = status.value();
    /** @param {string | null} after */
    const read = async (after) =>
      (await request(chosen === "UNSTORED" ? UNSTORED : JOBS, { status: chosen, after })).jobs;
    const none = () =>
      empty(
        "No such jobs",
        "Choose another status. Ended jobs are kept for a while, and then deleted.",
      );
    return paged(read, table(columns(rows.reload)), none);
  }

  return [
    header("Jobs", "Waiting jobs are listed in the order in which collectors get them"),
    h("div", "toolbar", status.element, action([icon("refresh"), "Reload"], rows.reload)),
    h("div", "card", rows),
  ];
}

/** @param {() => Promise<void>} reload @returns {import("../../parts/lists.js").Column<Job>[]} */
function columns(reload) {
  /** @param {Job} job */
  function intervention({ id, handle, status, finishedAt, storeError }) {
    if (status === "COMPLETED" && !storeError) return null;
    const [label, mutation] = finishedAt ? ["Retry", RETRY] : ["Cancel", CANCEL];
    return action(label, () => mutate(mutation, { id }).then(reload), {
      class: "button small",
      "aria-label": `${label} @${handle}`,
    });
  }
  return [
    {
      label: "Profile",
      kind: "text",
      cell: (job) => [h("strong", {}, `@${job.handle}`), h("div", "note", trouble(job))],
    },
    { label: "Kind", kind: "wide", cell: ({ type }) => words(type) },
    { label: "Collector", kind: "wider label", cell: ({ collector }) => collector?.name },
    { label: "Priority", kind: "number wide", cell: ({ priority }) => String(priority) },
    { label: "Attempts", kind: "number wide", cell: ({ attempts }) => String(attempts) },
    { label: "Since", kind: "number quiet", cell: (job) => when(job.finishedAt ?? job.createdAt) },
    { label: "Actions", kind: "bare", cell: intervention },
  ];
}

/** @param {Job} job */
function trouble({ errorCode, errorMessage, storeError, warnings }) {
  return [errorCode && words(errorCode), errorMessage, storeError, ...warnings]
    .filter(Boolean)
    .join(" · ");
}
