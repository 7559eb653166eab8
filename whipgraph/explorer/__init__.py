"""The web explorer: read-only pages and a JSON API over the named queries."""
