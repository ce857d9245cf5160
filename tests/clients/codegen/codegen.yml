documents: examples.graphql
generates:
  generated/:
    preset: client
    config:
      strictScalars: true
      scalars: { Date: string, DateTime: string, JSON: unknown, Upload: File }
# The test adds the schema: the file, or a server's address.
