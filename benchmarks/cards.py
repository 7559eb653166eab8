"""The rows of the model cards: ``python -m benchmarks.cards MODEL SNAPSHOT FOLDER``.

SNAPSHOT is an export of the whole US or UK corpus. One training serves every test range, and gives what
``evaluate`` gives for each. FOLDER keeps the weights and all the scores, so a second run goes on from there.
"""

import datetime as dt
import json
import sys
from pathlib import Path
from typing import Any

from graphstore.snapshot import Snapshot
from learners.model import Training, Workspace, model_class
from learners.tasks.member_vote import moments
from learners.tasks.member_vote.scorer import Scorer
from learners.view import View

_DAY = dt.timedelta(days=1)


def _congress(number: int, scope: str) -> tuple[str, dt.date, dt.date, str]:
    start = dt.date(1787 + 2 * number, 1, 3)
    return f"{number}th, {scope}", start, start.replace(year=start.year + 2) - _DAY, scope


_PASSAGE = [_congress(number, "passage") for number in (113, 114)]
_COMMONS = [
    (scope, dt.date(2025, 4, 1), dt.date(2025, 7, 31), scope) for scope in ("all", "speakers", "debaters")
]
#: By model and legislature: the training range, and each test's name, range and scope.
CARDS = {
    ("whip", "us"): (
        Training(dt.date(2013, 1, 2)),
        [*(_congress(number, "all") for number in (113, 114, 115, 117, 118, 119)), *_PASSAGE],
    ),
    ("party-matters", "us"): (Training(dt.date(2013, 1, 2), dt.date(2005, 1, 4)), _PASSAGE),
    ("whip", "uk"): (Training(dt.date(2025, 3, 31)), _COMMONS),
    ("tec", "uk"): (Training(dt.date(2025, 3, 31)), _COMMONS[1:]),
}


def main(name: str, exported: Path, folder: Path) -> None:
    snapshot = Snapshot.load(exported)
    training, tests = CARDS[name, snapshot.legislature]
    workspace, weights = Workspace(folder / "cache", folder / "checkpoints"), folder / "weights"
    if not weights.exists():
        view = View(snapshot.cut(training.until + _DAY))
        model_class(name).fit(view, training, workspace).save(weights)
    model = model_class(name).load(weights)
    for test, start, end, scope in tests:
        path = folder / f"{test}.json"
        if not path.exists():
            scorer = Scorer.for_range(snapshot, start, end, scope, until=training.until, since=training.since)
            scores = scorer.score(moments.predict(model, scorer.view, scorer.questions, workspace))
            path.write_text(json.dumps(scores))
        print(test, *_row(json.loads(path.read_text())), sep=" | ", flush=True)


def _row(scores: dict[str, Any]) -> list[str]:
    def percent(share: float | None) -> str:
        return "" if share is None else f"{100 * share:.1f}"

    table, (low, high) = scores["baselines"]["lookup-table"], scores["intervals"]["accuracy"]
    return [
        f"{scores['roll_calls']:,} roll calls",
        f"accuracy {percent(scores['accuracy'])} ({percent(low)}-{percent(high)})",
        *(f"{name} {percent(found['accuracy'])}" for name, found in scores["baselines"].items()),
        f"MCC {scores['mcc']:.3f}",
        f"Brier {scores['brier']:.3f} ({table['brier']:.3f})",
        f"calibration error {scores['ece']:.3f}",
        f"covers {percent(scores['coverage'])}",
        f"outcome {percent(scores['outcome_accuracy'])} ({percent(table['outcome_accuracy'])})",
    ]


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
