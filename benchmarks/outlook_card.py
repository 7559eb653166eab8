"""The figures of outlook's model card: ``python -m benchmarks.outlook_card SNAPSHOT FOLDER [CONGRESS]``.

SNAPSHOT is an export of the whole US corpus. The model learns from the congresses before CONGRESS, by default
the 117th, and FOLDER keeps its weights. The scores are those that ``evaluate outlook`` gives.
"""

import argparse
import datetime as dt
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from graphstore.snapshot import Snapshot
from graphstore.vocabulary import PASSAGE_KINDS
from learners.model import Training, Workspace
from learners.models.outlook.model import Outlook
from learners.tasks.bill_outcome import backtest, metrics, milestones
from learners.tasks.bill_outcome.forecasting import morning_of
from learners.tasks.bill_outcome.scorer import Scorer
from learners.view import View

_DAY, _MONTH, _YEAR = (pd.Timedelta(days=days) for days in (1, milestones.SOON, 365))
_TOP = 20


def print_scores(scores: dict[str, Any]) -> None:
    for stage, found in scores["stages"].items():
        own = (
            f"{name} {found[name]:.3f}" for name in ("rate", "predicted", "ap", "f1", "auc", "brier_skill")
        )
        rivals = (
            f"{name} ap {given['ap']:.3f} f1 {given['f1']:.3f}" for name, given in found["baselines"].items()
        )
        print(
            f"age {scores['age']}", stage, found["bills"], *own, f"ece {found['ece']:.4f}", *rivals, sep=" | "
        )
        print(
            "   ",
            *(f"{row['predicted']:.2f}>{row['actual']:.2f}" for row in found["calibration"]),
            flush=True,
        )


def first_release(known: Snapshot, day: pd.Timestamp) -> list[str]:
    """Its ranking: the year's bills with no passage vote, by roll calls and amendments, then sponsors."""
    calls, measures = (rows[rows["known"] < day] for rows in (known.roll_calls, known.measures))
    bills = measures[(measures["type"] == "bill") & (measures["known"] >= day - _YEAR)].set_index("id")
    bills = bills.drop(calls.loc[calls["kind"].isin(PASSAGE_KINDS), "measure"], errors="ignore")
    touched = pd.concat([calls["measure"], measures.loc[measures["type"] == "amendment", "bill"]])
    signed = known.sponsorships.loc[known.sponsorships["known"] < day, "measure"]
    ranked = bills.assign(touched=touched.value_counts(), signed=signed.value_counts()).fillna({"touched": 0})
    return ranked.sort_values(["touched", "signed", "known"], ascending=False).index[:_TOP].tolist()


def replay(model: Outlook, known: Snapshot, view: View, days: pd.DatetimeIndex, workspace: Workspace) -> None:
    """How many of each Monday's top bills got a floor vote of any sort, and a roll call, within the month."""
    hits, said, happened = [], [], []
    for day in days:
        morning = morning_of(view, day)
        bills = morning.docket.bills
        asked = pd.DataFrame({"bill": np.flatnonzero(bills["lawmaking"]), "date": day})
        standings = morning.docket.standings(asked)
        open_ = (standings["live"] & (standings["awaits"] != "executive")).to_numpy()
        asked, standings = asked[open_], standings[open_]
        soon = model.predict(morning, asked, workspace, why=False)["p_floor_soon"].to_numpy()
        idle = standings["stage"] == "introduced"
        rankings = {
            "outlook": asked["bill"].to_numpy()[np.argsort(-soon)],
            "last action": asked["bill"].to_numpy()[
                np.lexsort([day - standings["last_action"], idle, standings["blocked"]])
            ],
            "first release": view.docket.numbers(first_release(known, day)),
        }
        calls = known.roll_calls[known.roll_calls["known"].between(day, day + _MONTH - _DAY)]
        for name, ranked in rankings.items():
            top = ranked[:_TOP]
            called = np.isin(top, view.docket.numbers(calls["measure"]))
            hits.append((name, _voted(view, top, day).sum(), called.sum()))
        said.append(soon)
        happened.append(_voted(view, asked["bill"].to_numpy(), day))
    print(f"Of the top {_TOP}, over {len(days)} weeks:")
    print(
        pd.DataFrame(hits, columns=["ranking", "floor vote", "roll call"]).groupby("ranking").mean().round(1)
    )
    print("p_floor_soon:", metrics.scores(np.concatenate(happened).astype(float), np.concatenate(said)))
    print("outlook's top:", np.mean([np.sort(soon)[-_TOP:].sum() for soon in said]).round(1), "expected")


def _voted(view: View, bills: np.ndarray, day: pd.Timestamp) -> np.ndarray:
    votes = milestones.next_floor_vote(view.docket, pd.DataFrame({"bill": bills, "date": day}))
    return votes < milestones.day_numbers(day + _MONTH)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("snapshot", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("congress", type=int, nargs="?", default=117)
    parser.add_argument("--replay", action="store_true", help="replay the congress week by week instead")
    asked = parser.parse_args()
    start = dt.date(1787 + 2 * asked.congress, 1, 3)
    end = start.replace(year=start.year + 2, day=2)
    until = min(start.replace(day=2), dt.date(2019, 1, 2))
    known, workspace = Snapshot.load(asked.snapshot), Workspace(asked.folder, asked.folder)
    past = View(known.cut(until + dt.timedelta(days=1)))
    if not asked.folder.exists():
        Outlook.fit(past, Training(until), workspace).save(asked.folder)
    model = Outlook.load(asked.folder)
    if asked.replay:
        mondays = pd.date_range(start + dt.timedelta(days=7), end, freq="W-MON")
        replay(model, known, View(known), mondays, workspace)
        return
    for age in (0, 90):
        scorer = Scorer(known, start, end, age)
        print_scores(scorer.score(backtest.predict(model, scorer.view, scorer.asked, workspace), past, None))


if __name__ == "__main__":
    main()
