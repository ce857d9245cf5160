// node audit.js URL: prints the verdicts of the GraphQL over HTTP audit as JSON.

import { auditServer } from "graphql-http";

const verdicts = await auditServer({ url: process.argv[2] });
console.log(JSON.stringify(verdicts.map(({ name, status, reason }) => ({ name, status, reason }))));
