// Subscriptions, over one graphql-transport-ws socket that reconnects by itself.

import { ApiError } from "./request.js";
import { authorization, refuse } from "./session.js";

const REFUSED = 4403;
const PING_MS = 15_000;
const LONGEST_WAIT_MS = 5000;
const PASSING_FAULTS = ["UNAVAILABLE", "RATE_LIMITED"];

/**
 * @typedef {object} Subscriber
 * @property {() => object} [variables] Asked again at each reconnect, to resume from a cursor.
 * @property {(value: any) => void} next Gets the root field's value.
 * @property {(error: Error) => void} fail
 * @property {AbortSignal} signal
 */

/** Sends "up" and "down". */
export const connection = new EventTarget();

/** @type {Map<string, Subscriber & { query: string }>} */
const subscribers = new Map();
/** @type {WebSocket | null} */
let ready = null;
let lastId = 0;

/** Keeps a socket open until the signal is aborted. @param {AbortSignal} signal */
export function connect(signal, failures = 0) {
  if (signal.aborted) return;
  const url = new URL("graphql", location.href).href.replace(/^http/, "ws");
  const socket = new WebSocket(url, "graphql-transport-ws");
  const dropped = new AbortController();
  const options = { signal: dropped.signal };
  let wasHeard = true;

  // After sleep or a change of network, a dead socket says nothing.
  const pings = setInterval(() => {
    if (!wasHeard) return reconnect();
    wasHeard = false;
    send({ type: "ping" });
  }, PING_MS);

  function drop() {
    dropped.abort();
    clearInterval(pings);
    socket.close();
    ready = null;
  }

  function reconnect() {
    const count = ready ? 0 : failures + 1;
    drop();
    connection.dispatchEvent(new Event("down"));
    const wait = Math.min(250 * 2 ** count, LONGEST_WAIT_MS) * (0.5 + Math.random() / 2);
    setTimeout(() => connect(signal, count), wait);
  }

  /** @param {MessageEvent} event */
  function receive(event) {
    wasHeard = true;
    const message = JSON.parse(event.data);
    if (message.type !== "connection_ack") return deliver(message);
    ready = socket;
    for (const id of subscribers.keys()) start(id);
    connection.dispatchEvent(new Event("up"));
  }

  const greeting = JSON.stringify({ type: "connection_init", payload: authorization() });
  signal.addEventListener("abort", drop, options);
  socket.addEventListener("open", () => socket.send(greeting), options);
  socket.addEventListener("message", receive, options);
  socket.addEventListener(
    "close",
    ({ code }) => (code === REFUSED ? refuse() : reconnect()),
    options,
  );
}

/** @param {string} query @param {Subscriber} subscriber */
export function subscribe(query, subscriber) {
  if (subscriber.signal.aborted) return;
  const id = String(++lastId);
  subscribers.set(id, { ...subscriber, query });
  subscriber.signal.addEventListener("abort", () => {
    if (subscribers.delete(id)) send({ type: "complete", id });
  });
  start(id);
}

/** @param {string} id */
function start(id) {
  const subscriber = subscribers.get(id);
  if (!subscriber) return;
  const payload = { query: subscriber.query, variables: subscriber.variables?.() };
  send({ type: "subscribe", id, payload });
}

/** @param {{ type: string, id: string, payload: any }} message */
function deliver({ type, id, payload }) {
  const subscriber = subscribers.get(id);
  if (!subscriber) return;
  if (type === "next") {
    if (payload.errors) subscriber.fail(ApiError.of(payload.errors));
    else subscriber.next(Object.values(payload.data)[0]);
    return;
  }
  subscribers.delete(id);
  if (type !== "error") return;
  const error = ApiError.of(payload);
  if (!PASSING_FAULTS.includes(error.code ?? "")) return subscriber.fail(error);
  setTimeout(() => subscribe(subscriber.query, subscriber), LONGEST_WAIT_MS);
}

/** @param {object} message */
function send(message) {
  ready?.send(JSON.stringify(message));
}
