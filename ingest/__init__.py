"""Source formats: bytes in, records out."""

from graphstore.former_names import keep

keep(
    __name__,
    formats=("archives", "dates", "decoding", "files", "markup", "structured", "tabular"),
    sources=("tables", "uk", "us"),
)
