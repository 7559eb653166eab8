"""The one write path for source data: documents in, nodes and relationships out.

The store keeps each document's records as *claims*, and a node is always built from all the claims on it. So
the graph depends on which documents are loaded, never on their order, and a correction undoes exactly what
its earlier copy said.
"""

from graphstore.load.claims import Filed, InvalidDocument, file_claims
from graphstore.load.loader import Loader, load
from graphstore.load.report import LoadReport
from graphstore.load.sources import LoadedFile, loaded_files

__all__ = [
    "Filed",
    "InvalidDocument",
    "LoadReport",
    "LoadedFile",
    "Loader",
    "file_claims",
    "load",
    "loaded_files",
]
