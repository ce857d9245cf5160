import { CloseCode, createClient } from "graphql-ws";
import WebSocket from "ws";

// Node.js 20 has none, and Apollo looks for the global one.
globalThis.WebSocket ??= WebSocket;

export function connect(url, headers) {
  return createClient({
    url: url.replace("http", "ws"),
    connectionParams: headers,
    // Rides out a restart, but not a refused token.
    shouldRetry: (event) => event.code !== CloseCode.Forbidden,
  });
}

export function run(url, headers, operation) {
  return connect(url, headers).iterate(operation);
}
