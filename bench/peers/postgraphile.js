// PostGraphile 5 on Postbox's tables, without authentication or the exclusion rule.
import { createServer } from "node:http";
import { postgraphile } from "postgraphile";
import { makePgService } from "postgraphile/adaptors/pg";
import { grafserv } from "postgraphile/grafserv/node";
import { PostGraphileAmberPreset } from "postgraphile/presets/amber";
import { jsonPgSmartTags } from "postgraphile/utils";

// The references that the tables leave out to be quicker to write.
const references = jsonPgSmartTags({
  version: 1,
  config: {
    class: {
      post_metrics: { tags: { foreignKey: "(post_id) references posts (id)" } },
      related_profiles: {
        tags: {
          foreignKey: [
            "(profile_id) references profiles (id)",
            "(related_id) references profiles (id)|@behavior +single",
          ],
        },
      },
    },
    attribute: {
      "posts.taken_at": { tags: { behavior: "+orderBy" } },
      "post_metrics.scraped_at": { tags: { behavior: "+orderBy" } },
      "related_profiles.rank": { tags: { behavior: "+orderBy" } },
    },
  },
});

const instance = postgraphile({
  extends: [PostGraphileAmberPreset],
  plugins: [references],
  // Postbox's SQL functions are of no use to these reads.
  disablePlugins: ["PgProceduresPlugin"],
  pgServices: [
    makePgService({
      poolConfig: { options: "-c jit=off -c TimeZone=UTC", max: 10 },
      connectionString: process.env.DATABASE_URL,
      pubsub: false,
    }),
  ],
});
await instance.getSchema();
const server = createServer();
await instance.createServ(grafserv).addTo(server);
server.listen(Number(process.env.PORT), "127.0.0.1");
