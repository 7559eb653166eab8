"""What the workers do: ingest, train, predict, evaluate and refresh."""
