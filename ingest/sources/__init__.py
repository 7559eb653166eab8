"""The publishers and layouts that whipgraph reads."""
