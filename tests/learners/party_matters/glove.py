"""A small GloVe file, so that tests need no download."""

import numpy as np

WORDS = ["ferry", "lighthouse", "dock", "apple", "cider", "barn", "candle", "library", "funds", "bill"]


def write_glove(folder, *more):
    words = [*WORDS, *more]
    vectors = np.random.default_rng(0).normal(0, 0.6, (len(words), 50)).round(3)
    path = folder / "glove.txt"
    path.write_text(
        "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, vectors, strict=True))
    )
    return str(path)
