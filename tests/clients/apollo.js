import { ApolloClient, ApolloLink, gql, InMemoryCache } from "@apollo/client";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import UploadHttpLink from "apollo-upload-client/UploadHttpLink.mjs";
import { getOperationAST } from "graphql";
import { connect } from "./graphql-ws.js";

export async function* run(uri, headers, { query, variables }) {
  const client = new ApolloClient({
    cache: new InMemoryCache(),
    link: ApolloLink.split(
      ({ operationType }) => operationType === "subscription",
      new GraphQLWsLink(connect(uri, headers)),
      new UploadHttpLink({ uri, headers }),
    ),
  });
  const document = gql(query);
  const kind = getOperationAST(document).operation;
  if (kind === "query") yield await client.query({ query: document, variables });
  else if (kind === "mutation") yield await client.mutate({ mutation: document, variables });
  else yield* results(client.subscribe({ query: document, variables }));
}

async function* results(observable) {
  const arriving = new ReadableStream({
    start: (stream) =>
      observable.subscribe({
        next: (result) => stream.enqueue(result),
        error: (error) => stream.error(error),
        complete: () => stream.close(),
      }),
  });
  for await (const result of arriving) {
    if (result.error) throw result.error;
    yield result;
  }
}
