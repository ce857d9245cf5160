// The collector's side of the GraphQL API.

/**
 * @typedef {Pick<import("./state.js").Options, "server" | "token">} Access
 * @typedef {{ id: string, job: { handle: string } }} Lease
 * @typedef {{ lease: Lease | null, retryAfterSeconds: number | null }} LeasePayload
 * @typedef {{ code: string, message: string }} UserError
 * @typedef {{ errors: UserError[], retryAfterSeconds: number | null }} JobPayload
 */

// Both stay under the 30 seconds after which the browser stops an idle service worker.
const WAIT_SECONDS = 20;
const TIMEOUT_MS = 28_000;

const LEASE_PAYLOAD = "{ lease { id job { handle } } retryAfterSeconds }";
const JOB_PAYLOAD = "{ errors { code message } retryAfterSeconds }";

/** @type {Record<string, string>} */
const ADVICE = {
  UNAUTHENTICATED: "Postbox does not accept this token.",
  FORBIDDEN: "This is not a collector's token. Make one with: postbox collector add NAME",
};

/** The request as a whole failed, and may be repeated. */
export class ServerError extends Error {
  /** @param {string} message */
  constructor(message, retryAfterSeconds = 0) {
    super(message);
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

/**
 * @param {Access} access
 * @returns {Promise<{ name: string }>}
 */
export function whoAmI(access) {
  return request(access, "{ collector { name } }");
}

/**
 * @param {Access} access
 * @param {AbortSignal} signal Ends the wait for a job.
 * @returns {Promise<LeasePayload>}
 */
export function leaseJob(access, signal) {
  const query = `mutation { leaseJob(waitSeconds: ${WAIT_SECONDS}) ${LEASE_PAYLOAD} }`;
  return request(access, query, {}, signal);
}

/**
 * @param {Access} access
 * @param {string} id
 * @returns {Promise<LeasePayload>}
 */
export function extendLease(access, id) {
  const query = `mutation ($id: ID!) { extendLease(leaseId: $id) ${LEASE_PAYLOAD} }`;
  return request(access, query, { id });
}

/**
 * @param {Access} access
 * @param {{ leaseId: string } & import("./instagram.js").Scrape} report
 * @returns {Promise<JobPayload>}
 */
export function completeJob(access, { leaseId, result, scrapedAt }) {
  const query = `mutation ($input: CompleteJobInput!) { completeJob(input: $input) ${JOB_PAYLOAD} }`;
  return request(access, query, { input: { leaseId, result, scrapedAt } });
}

/**
 * @param {Access} access
 * @param {{ leaseId: string } & import("./instagram.js").Failure} report
 * @returns {Promise<JobPayload>}
 */
export function failJob(access, { leaseId, code, message }) {
  const query = `mutation ($input: FailJobInput!) { failJob(input: $input) ${JOB_PAYLOAD} }`;
  return request(access, query, { input: { leaseId, code, message } });
}

/**
 * The value of the operation's one root field.
 * @param {Access} access
 * @param {string} query
 * @param {AbortSignal} [signal]
 */
async function request({ server, token }, query, variables = {}, signal = undefined) {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const body = await fetch(`${server}/graphql`, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify({ query, variables }),
    credentials: "omit",
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
  })
    .then((response) => response.json())
    .catch(() => signal?.throwIfAborted());

  if (body?.errors?.length) {
    const { message, extensions } = body.errors[0];
    throw new ServerError(ADVICE[extensions?.code] ?? message, extensions?.retryAfterSeconds);
  }
  if (!body?.data) throw new ServerError(`Postbox does not answer at ${server}.`);
  return Object.values(body.data)[0];
}
