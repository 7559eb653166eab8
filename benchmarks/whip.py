"""The whip forecaster's speed: ``python -m benchmarks.whip``.

Reads the US corpus from the graph of WHIPGRAPH_HOME, and writes nothing to it. A forecast is timed as a warm worker
makes it, from a view and a model in memory to the members' probabilities and the whip count.
"""

import datetime as dt
import resource
import statistics
import tempfile
import time
from pathlib import Path

from graphstore.export import export
from learners.model import Training, Workspace
from learners.view import View
from learners.whip.model import Whip
from whipgraph.services import ensure
from workers.settings import Settings

TRAINING = Training(since=dt.date(2005, 1, 4), until=dt.date(2013, 1, 2))
FORECAST_DAY = dt.date(2014, 1, 2)
BILLS = 5


def main(workspace: Workspace) -> None:
    with ensure(Settings.load()).graph() as graph:
        snapshot = export(graph, "us", FORECAST_DAY)
    start = time.perf_counter()
    model = Whip.fit(View(snapshot.cut(TRAINING.until + dt.timedelta(days=1))), TRAINING, workspace)
    minutes, peak = (
        (time.perf_counter() - start) / 60,
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20,
    )
    print(f"train whip on 109-112: {minutes:.1f} min (target: under 5), {peak:.1f} GB (under 6)")

    view, seconds = View(snapshot), []
    for bill in snapshot.measures.query("type == 'bill'").sort_values("known")["id"].tail(BILLS + 1):
        start = time.perf_counter()
        model.predict(view, view.pending(bill, FORECAST_DAY, "us:house"), workspace)
        seconds.append(time.perf_counter() - start)
    warm = statistics.median(seconds[1:])
    print(f"forecast one House bill: {warm:.2f} s warm (target: under 2), {seconds[0]:.2f} s the first time")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Workspace(Path(folder), Path(folder)))
