import { createClient } from "graphql-sse";

export function run(url, headers, operation) {
  return createClient({ url, headers }).iterate(operation);
}
