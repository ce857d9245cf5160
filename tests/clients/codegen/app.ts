// What a frontend would write with the types that are generated for GraphiQL's examples.

import type { ApolloClient } from "@apollo/client";
import { LargestDocument, OneProfileDocument, ProgressDocument } from "./generated/graphql";

export async function handles(client: ApolloClient): Promise<string[] | undefined> {
  const { data } = await client.query({ query: LargestDocument });
  return data?.profiles.nodes.map((profile) => profile.handle);
}

export async function mistakes(client: ApolloClient) {
  // @ts-expect-error: the run's id is required.
  client.subscribe({ query: ProgressDocument, variables: {} });
  const { data } = await client.query({ query: OneProfileDocument });
  // @ts-expect-error: there may be no such profile.
  return data?.profile.title;
}
