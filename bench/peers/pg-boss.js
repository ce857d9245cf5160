// pg-boss behind the same routes as Postbox's, without authentication or a check of the result.
import { createServer } from "node:http";
import { PgBoss } from "pg-boss";

const QUEUE = "scrapes";
const boss = new PgBoss({ connectionString: process.env.DATABASE_URL, max: 10, schedule: false });
await boss.start();
await boss.createQueue(QUEUE);

async function lease() {
  const [job] = await boss.fetch(QUEUE);
  return job ? { id: job.id, lease_id: job.id, payload: job.data } : null;
}

async function answer(path, body) {
  if (path.endsWith("/lease")) return { job: await lease() };
  if (path === "/fill") {
    await boss.deleteAllJobs(QUEUE);
    await boss.insert(
      QUEUE,
      body.payloads.map((data) => ({ data })),
    );
    return {};
  }
  const id = path.split("/").at(-2);
  await boss.complete(QUEUE, id, body.result);
  return { job: { id, status: "completed" }, next: body.next && (await lease()) };
}

createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", async () => {
    const json = JSON.stringify(await answer(request.url, JSON.parse(Buffer.concat(chunks))));
    response.setHeader("Content-Type", "application/json");
    response.end(json);
  });
}).listen(Number(process.env.PORT), "127.0.0.1");
