"""The GraphQL schema, a package per feature, and the server that carries it."""
