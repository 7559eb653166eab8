"""Legislative votes in a Neo4j graph, with forecasts you can query in Cypher."""
