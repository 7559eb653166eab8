"""Days as a snapshot holds them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

#: pandas holds no day outside these.
_EARLIEST, _LATEST = "1700-01-01", "2200-01-01"


def as_days(days: Iterable[object]) -> np.ndarray:
    """From dates, or their ISO text, or None."""
    places, distinct = pd.factorize(pd.Series(days, dtype=object))
    held = [min(max(str(day), _EARLIEST), _LATEST) for day in distinct]
    return np.array([*held, None], dtype="datetime64[D]").astype("datetime64[ns]")[places]
