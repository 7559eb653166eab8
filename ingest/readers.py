"""The table of source formats.

A reader is a module with two functions, ``recognises`` and ``read``. One whose format is split over several
files also has ``companions(file) -> list[File]``: the siblings that ``read`` will open.
"""

from collections.abc import Iterable
from typing import Protocol

from graphstore.records import Document
from ingest.formats.files import File
from ingest.sources import tables, uk, us


class Reader(Protocol):
    def recognises(self, file: File) -> bool:
        """Whether the content is in this format. It is asked of many files, so it must be quick."""

    def read(self, file: File, legislature: str | None) -> Iterable[Document]:
        """All that the file says, or ``BadFile`` or ``Skip``. ``legislature`` replaces the format's own."""


#: The first reader that recognises a file reads it.
READERS: tuple[Reader, ...] = (*us.READERS, *uk.READERS, *tables.READERS)
