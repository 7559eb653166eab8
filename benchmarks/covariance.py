"""Fits whip's covariance: ``python -m benchmarks.covariance SNAPSHOT``.

SNAPSHOT is the folder under WHIPGRAPH_HOME/storage/snapshots that this leaves:
``whipgraph train whip --legislature us --since 2005-01-04 --until 2013-01-02``.
It prints the table for ``FITTED`` in learners/models/whip/covariance.py, and errors on the 112th Congress.
"""

import datetime as dt
import sys
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from graphstore.snapshot import Snapshot
from learners.models.whip.covariance import FITTED, FORMAT_1
from learners.models.whip.covariance_fit import START, errors, fit
from learners.view import View

#: The 109th to 111th Congresses, and the 112th.
FIT = dt.date(2005, 1, 4), dt.date(2011, 1, 2)
CHECK = dt.date(2011, 1, 3), dt.date(2013, 1, 2)


def main(folder: Path) -> None:
    view = View(Snapshot.load(folder))
    questions, started = view.questions(*FIT), time.process_time()
    found = fit(view, questions, FITTED)
    print(f"Fitted on {len(questions):,} roll calls in {time.process_time() - started:.0f} CPU seconds")
    for name, weights in found.items():
        print(f'    "{name}": {weights},')

    rivals = {
        "no precedents": dict.fromkeys(found, (0.0, 0.0)),
        "equal weights": dict.fromkeys(found, (START, START)),
        "format 1": FORMAT_1,
    } | ({} if found == FITTED else {"as shipped": FITTED})
    checked = view.questions(*CHECK)
    ours = errors(view, checked, found)
    print(f"Mean squared error on {len(ours):,} roll calls of the 112th, of party lines and of departures")
    print(f"{'this fit':14}", *(f"{mean:<30.4f}" for mean in ours.mean(axis=0)))
    for name, covariance in rivals.items():
        theirs = errors(view, checked, covariance)
        gaps = theirs - ours
        columns = zip(
            theirs.mean(axis=0), gaps.mean(axis=0), gaps.std(axis=0) / np.sqrt(len(gaps)), strict=True
        )
        print(f"{name:14}", *(f"{mean:.4f} ({gap:+.4f}, s.e. {se:.4f})" for mean, gap, se in columns))


if __name__ == "__main__":
    with threadpool_limits(1, "blas"):
        main(Path(sys.argv[1]))
