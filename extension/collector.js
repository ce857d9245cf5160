// The two steps of a job. Each saves what it learnt before anything else can happen.

import { scrape } from "./instagram.js";
import { completeJob, extendLease, failJob, leaseJob, ServerError } from "./postbox.js";
import { save, secondsFromNow } from "./state.js";

/** @import { Options, Report, State } from "./state.js" */

const SLOWEST_RECONNECT_SECONDS = 60;

/**
 * @param {Options} options
 * @param {State} state
 * @param {AbortSignal} interrupted The person has paused, or changed the options.
 */
export async function step(options, state, interrupted) {
  try {
    if (state.report) await deliver(options, state, state.report);
    else await collect(options, state, interrupted);
  } catch (error) {
    if (error === interrupted.reason) return;
    const { message, retryAfterSeconds } =
      error instanceof ServerError ? error : new ServerError(String(error));
    const tries = (state.outage?.tries ?? 0) + 1;
    const backoff = Math.min(2 ** (tries - 1), SLOWEST_RECONNECT_SECONDS);
    const until = secondsFromNow(Math.max(backoff, retryAfterSeconds));
    await save({ outage: { until, reason: message, tries } });
  }
}

/**
 * @param {Options} options
 * @param {State} state
 * @param {AbortSignal} interrupted
 */
async function collect(options, state, interrupted) {
  // A job is left over if the worker was stopped during the request. It may have moved on since.
  const { lease, retryAfterSeconds } = await (state.job
    ? extendLease(options, state.job.leaseId)
    : leaseJob(options, interrupted));
  if (!lease) {
    const until = secondsFromNow(retryAfterSeconds ?? 0);
    const wait = { until, reason: "Postbox has no job for this browser." };
    return save({ job: null, outage: null, wait });
  }

  const job = { leaseId: lease.id, handle: lease.job.handle };
  await save({ job, askedAt: Date.now(), outage: null, wait: null });
  interrupted.throwIfAborted();
  const outcome = await scrape(job.handle);
  const failure = "code" in outcome ? outcome : null;
  await save({
    job: null,
    report: { ...job, ...outcome },
    askedAt: Date.now(),
    wall: failure?.code === "LOGIN_REQUIRED" ? failure.message : null,
    wait: failure && { until: secondsFromNow(failure.waitSeconds ?? 0), reason: failure.message },
  });
}

/**
 * The server takes a repeated report as one, so a lost acknowledgement does no harm.
 * @param {Options} options
 * @param {State} state
 * @param {Report} report
 */
async function deliver(options, state, report) {
  const { leaseId, handle } = report;
  const { errors, retryAfterSeconds } = await ("code" in report
    ? failJob(options, report)
    : completeJob(options, report));
  const refusal = errors.at(0);
  if (refusal?.code === "INVALID_RESULT") {
    const message = `Postbox cannot use Instagram's answer: ${refusal.message}`;
    return save({ report: { leaseId, handle, code: "TRANSIENT", message } });
  }

  const problem = "code" in report ? report.message : refusal?.message;
  const until = Math.max(secondsFromNow(retryAfterSeconds ?? 0), state.wait?.until ?? 0);
  await save({
    report: null,
    outage: null,
    wait: problem ? { until, reason: problem } : null,
    // Counted here, since only the server can tell that a profile is unusable.
    setbacks: "code" in report && report.code === "TRANSIENT" ? state.setbacks + 1 : 0,
    latest: `@${handle}: ${problem ?? "Collected."}`,
    ...(problem ? { failed: state.failed + 1 } : { collected: state.collected + 1 }),
  });
}
