"""Titles as weighted words: what they say of a bill's chances, and which other bills they resemble."""

import re

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

SIZE = 2**18
_YEAR = re.compile(r"\b(19|20)\d\d\b")


def _plain(title: str) -> str:
    """A bill comes back with a new year in its name."""
    return _YEAR.sub("year", title[:2000].lower())


WORDS, PHRASES = (
    HashingVectorizer(
        n_features=SIZE, ngram_range=(1, most), preprocessor=_plain, binary=True, norm=None,
        alternate_sign=False, dtype=np.float32,
    )
    for most in (1, 2)
)  # fmt: skip


def rarity(terms: sparse.csr_array) -> np.ndarray:
    """The inverse document frequency of each term."""
    counts = np.bincount(terms.indices, minlength=SIZE)
    return np.log((terms.shape[0] + 1) / (counts + 1)).astype(np.float32)


def weighted(terms: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
    """Rows of length one."""
    rows = sparse.csr_array((weights[terms.indices], terms.indices.copy(), terms.indptr.copy()), terms.shape)
    rows.eliminate_zeros()
    return sparse.csr_array(normalize(rows)) if rows.shape[0] else rows
