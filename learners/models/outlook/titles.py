"""Titles as weighted words: what they say of a bill's chances, and which other bills they resemble."""

import re
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

SIZE = 2**18
_YEAR = re.compile(r"\b(19|20)\d\d\b")


def _plain(title: str) -> str:
    """A bill comes back with a new year in its name."""
    return _YEAR.sub("year", title[:2000].lower())


_WORDS, _PHRASES = (
    HashingVectorizer(
        n_features=SIZE, ngram_range=(1, most), preprocessor=_plain, binary=True, norm=None,
        alternate_sign=False, dtype=np.float32,
    )
    for most in (1, 2)
)  # fmt: skip


class Terms:
    """Which terms titles hold. It remembers those that it has read, since each moment asks for them again."""

    def __init__(self, phrases: bool) -> None:
        self._hasher, self._rows = _PHRASES if phrases else _WORDS, dict[str, int]()
        self._matrix = sparse.csr_array((0, SIZE), dtype=np.float32)

    def of(self, titles: Sequence[str]) -> sparse.csr_array:
        if new := [title for title in dict.fromkeys(titles) if title not in self._rows]:
            self._matrix = sparse.vstack([self._matrix, self._hasher.transform(new)], "csr")
            self._rows.update(zip(new, range(len(self._rows), self._matrix.shape[0]), strict=True))
        return self._matrix[np.array([self._rows[title] for title in titles], int)]


def rarity(terms: sparse.csr_array) -> np.ndarray:
    """The inverse document frequency of each term."""
    counts = np.bincount(terms.indices, minlength=SIZE)
    return np.log((terms.shape[0] + 1) / (counts + 1)).astype(np.float32)


def weighted(terms: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    """Rows of length one."""
    rows = sparse.csr_array((weights[terms.indices], terms.indices.copy(), terms.indptr.copy()), terms.shape)
    rows.eliminate_zeros()
    return sparse.csr_array(normalize(rows)) if rows.shape[0] else rows
