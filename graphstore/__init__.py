"""Record types, schema, the write path, snapshots and named queries. All Cypher lives here."""
