"""The paper's experiments: baselines, components, contexts and lookbacks, each over several seeds."""

import datetime as dt
import statistics
from bisect import bisect
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from graphstore.snapshot import Snapshot
from learners.model import LearnerError, Workspace
from learners.models.tec.settings import Settings
from learners.reproduce import Plan, Result, Table, Trial
from learners.tasks.member_vote.scorer import Scorer
from learners.view import View

SEEDS = 5
LOOKBACKS = (1, 5, 10, 20, 30)

#: The last days of training, validation and test.
PAPER_DATES = (dt.date(2012, 1, 15), dt.date(2014, 1, 5), dt.date(2019, 11, 5))
HANSARD_DATES = (dt.date(2024, 12, 31), dt.date(2025, 3, 31), dt.date(2025, 7, 31))
_DATE_OPTIONS = ("train_until", "validate_until", "test_until")
_SHARES = (0.7, 0.8, 1.0)

#: Each network's changes to the paper's form.
NETWORKS: dict[str, dict[str, Any]] = {
    "gpols": {"lookback": 0, "temporal": "none"},
    "paper": {},
    "party": {"variant": "party"},
    "gru": {"graph": "none", "temporal": "gru"},
    "gru+attention": {"graph": "none"},
    "gcn": {"graph": "gcn"},
    "no-party-context": {"party_edges": False},
    "no-motion-context": {"motion_edges": False},
    "no-temporal-context": {"lookback": 0},
    **{f"lookback-{size}": {"lookback": size} for size in LOOKBACKS},
}
#: These draw nothing at random, so they run once.
FIXED = ("majority", "party-and-mover", "party-majority")

_TABLES = {
    "Models": {
        "majority": "Majority class",
        "tf-idf": "TF-IDF MLP",
        "encoder": "Encoder+MLP",
        "deepwalk": "DeepWalk",
        "gpols": "GPolS (static GAT)",
        "paper": "TEC",
        "party": "TEC with party and mover",
        "party-and-mover": "Party-and-mover table, no text",
        "party-majority": "Party majority, known afterwards",
    },
    "Components": {
        "gru": "GRU only",
        "gru+attention": "+ attention",
        "gcn": "+ attention + GCN",
        "paper": "+ attention + GAT (TEC)",
    },
    "Contexts": {
        "no-party-context": "Without intra-party context",
        "no-motion-context": "Without motion context",
        "no-temporal-context": "Without temporal context",
        "paper": "TEC",
    },
}
NAMES = list(dict.fromkeys([*_TABLES["Models"], *NETWORKS]))
_COLUMNS = ["Accuracy %", "± sd", "MCC", "± sd", "Against party majority %", "Validation %", "Runs"]


def plan(snapshot: Snapshot, options: Mapping[str, Any]) -> Plan:
    options = {key.replace("-", "_"): value for key, value in options.items() if value is not None}
    names = list(dict.fromkeys(options.pop("variants", None) or NAMES))
    if unknown := [name for name in names if name not in NAMES]:
        raise Settings.unknown("variant", unknown[0], NAMES)
    try:
        first, count = int(options.pop("seed", 0)), int(options.pop("seeds", SEEDS))
        given = [dt.date.fromisoformat(str(options.pop(key))) for key in _DATE_OPTIONS if key in options]
    except ValueError as error:
        raise LearnerError(f"seeds are whole numbers and dates are YYYY-MM-DD: {error}") from error
    if count < 1:
        raise LearnerError("seeds must be at least 1")
    settings = Settings.of(options)
    dates, source = _dates(snapshot, given)
    shared = {
        "options": options,
        "dates": [day.isoformat() for day in dates],
        "first_seed": first,
        "lookback": max(NETWORKS.get(name, {}).get("lookback", settings.lookback) for name in names),
    }
    trials = [
        {"name": name, "seed": seed, **shared}
        for name in names
        for seed in range(first, first + (1 if name in FIXED else count))
    ]
    return Plan(trials, _notes(snapshot, settings, dates, source))


def run(snapshot: Snapshot, trial: Trial, workspace: Workspace) -> Result:
    from learners.models.tec.trials import run_trial  # Planning and tables need no torch.

    return run_trial(snapshot, trial, NETWORKS.get(trial["name"]), workspace)


def tables(trials: Sequence[Trial], results: Sequence[Result]) -> list[Table]:
    runs: dict[str, list[Result]] = {}
    for trial, result in zip(trials, results, strict=True):
        runs.setdefault(trial["name"], []).append(result)
    sizes = {size: f"lookback-{size}" for size in LOOKBACKS} | {
        Settings.of(trials[0]["options"]).lookback: "paper"
    }
    layouts = _TABLES | {"Lookback": {name: f"{size} debates" for size, name in sorted(sizes.items())}}
    return [
        Table(
            title,
            ["Model", *_COLUMNS],
            [[label, *_row(runs[name])] for name, label in rows.items() if name in runs],
        )
        for title, rows in layouts.items()
        if runs.keys() & (rows.keys() if title == "Models" else rows.keys() - {"paper"})
    ]


def _row(results: list[Result]) -> list[float | int | None]:
    def over_seeds(key: str, scale: int) -> tuple[float | None, float | None]:
        values = [scale * result[key] for result in results if result[key] is not None]
        mean = statistics.fmean(values) if values else None
        return mean, statistics.stdev(values) if len(values) > 1 else None

    against, validation = (over_seeds(key, 100)[0] for key in ("against_party_majority", "validation"))
    return [*over_seeds("accuracy", 100), *over_seeds("mcc", 1), against, validation, len(results)]


def _dates(snapshot: Snapshot, given: list[dt.date]) -> tuple[Sequence[dt.date], str]:
    """The first split that leaves debated votes in all three ranges, and where it comes from."""
    view = View(snapshot)
    questions = view.questions()
    days: list[dt.date] = []
    if len(view.speeches(questions)):
        debated = Scorer(snapshot, questions, questions.head(0), scope="speakers").questions
        days = sorted(set(debated["date"].dt.date))
    if len(days) < 3:
        raise LearnerError(
            f"reproduce tec needs debated votes on 3 days, and {view.legislature} has {len(days)}"
        )

    def usable(dates: Sequence[dt.date]) -> bool:
        return len(dates) == 3 and bool((np.diff([0, *(bisect(days, day) for day in dates)]) > 0).all())

    if given:
        if not usable(given):
            raise LearnerError(f"give all of {', '.join(_DATE_OPTIONS)}, with debated votes in each range")
        return given, "the dates given"
    if questions["id"].str.startswith("uk:parlvote:").any() and usable(PAPER_DATES):
        return PAPER_DATES, "the paper's dates, as ParlVote is in the graph"
    if view.legislature == "uk" and usable(HANSARD_DATES):
        return HANSARD_DATES, "not the paper's dates, which need ParlVote"
    ends = [
        min(round(share * len(days)), len(days) - later)
        for share, later in zip(_SHARES, (2, 1, 0), strict=True)
    ]
    ends[0] = min(ends[0], ends[1] - 1)
    return [days[end - 1] for end in ends], "about 70%, 10% and 20% of the days with a debated vote"


def _notes(snapshot: Snapshot, settings: Settings, dates: Sequence[dt.date], source: str) -> list[str]:
    tested = Scorer.for_range(snapshot, dates[1] + dt.timedelta(days=1), dates[2], "speakers")
    size = tested.baselines()["guess-yes"]
    layers = f", lowest {settings.layers} layers" if settings.layers else ""
    tuning = (
        "fine-tuned once on the training range"
        if settings.finetune == "full"
        else "frozen under a trained head"
    )
    return [
        f"Trained to {dates[0]}, validated to {dates[1]} and tested to {dates[2]} ({source}).",
        f"The test has {size['votes']:,} votes by speakers, movers left out, in {size['roll_calls']:,} "
        f"divisions; {size['against_party_majority']['votes']:,} were against the member's party majority. "
        "± is the standard deviation over seeds.",
        f"Encoder: {settings.encoder}{layers}, {tuning}.",
        "The paper's own result tables were not available, so none is quoted.",
    ]
