// graphql-ws as its documentation sets it up. A change is read once, and handed to every subscriber.
import { EventEmitter, on } from "node:events";
import { buildSchema } from "graphql";
import { useServer } from "graphql-ws/use/ws";
import pg from "pg";
import { WebSocketServer } from "ws";

const schema = buildSchema(`
  type Query { unused: Int }
  type Subscription { importProgress(runId: ID!): ImportRun! }
  type ImportRun {
    id: ID!, status: String!, total: Int!, pending: Int!, succeeded: Int!, failed: Int!, skipped: Int!
  }
`);

const database = new pg.Pool({ connectionString: process.env.DATABASE_URL });
const listener = await database.connect();
const changes = new EventEmitter().setMaxListeners(0);

async function read() {
  const { rows } = await database.query(`
    SELECT 'ImportRun_' || id AS id, upper(status) AS status, total, pending, succeeded, failed, skipped
    FROM import_runs`);
  return { importProgress: rows[0] };
}

listener.on("notification", async () => changes.emit("change", await read()));
await listener.query("LISTEN run");

async function* importProgress() {
  const events = on(changes, "change");
  yield await read();
  for await (const [state] of events) yield state;
}

const server = new WebSocketServer({ host: "127.0.0.1", port: Number(process.env.PORT) });
useServer({ schema, roots: { subscription: { importProgress } } }, server);
