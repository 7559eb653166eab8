"""Embeddings on disk: one SQLite file an encoder, which any number of workers may share."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from learners.model import LearnerError

_WAIT_SECONDS = 120


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


class EmbeddingCache:
    def __init__(self, folder: Path, encoder_key: str) -> None:
        self.path = folder / "embeddings" / f"{encoder_key}.sqlite"

    def read(self, texts: Iterable[str]) -> dict[str, np.ndarray]:
        """The vectors of those ``texts`` that have one."""
        found = {}
        with self._connect() as database:
            for text in texts:
                for (vector,) in database.execute("SELECT vector FROM embedding WHERE key = ?", [_key(text)]):
                    found[text] = np.frombuffer(vector, dtype="<f4")
        return found

    def write(self, vectors: Mapping[str, np.ndarray]) -> None:
        """Add all of ``vectors`` or none. Where another worker was first, its vector stays."""
        rows = [(_key(text), vector.astype("<f4").tobytes()) for text, vector in vectors.items()]
        with self._connect() as database:
            database.executemany("INSERT OR IGNORE INTO embedding VALUES (?, ?)", rows)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=_WAIT_SECONDS)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS embedding (key BLOB PRIMARY KEY, vector BLOB)")
                yield database
        except (OSError, sqlite3.Error) as error:
            raise LearnerError(
                f"{self.path}: cannot use the embedding cache ({error}); it is safe to delete"
            ) from error
