"""Train a challenger when the data has changed, and promote it if it is no worse than the current run."""

import datetime as dt
from typing import Any

import msgspec
from celery.canvas import Signature

from graphstore.export import data_version
from graphstore.forecasts import subjects
from graphstore.operations import runs
from graphstore.operations.runs import Run
from graphstore.operations.schedules import Plan
from graphstore.stored import now
from learners.model import LearnerError
from learners.tasks.member_vote import moments
from workers import snapshots
from workers.engine.client import new_id
from workers.engine.queues import TRAIN_QUEUE
from workers.engine.tasks import Job, task
from workers.errors import JobError
from workers.flows.evaluate import DEFAULT_SCOPES
from workers.flows.export import Exported, export
from workers.flows.refresh.report import Report
from workers.flows.train import training_steps
from workers.weights import trained_model

_DAY = dt.timedelta(days=1)
#: However few roll calls there are, no more than this share of them is held out.
MOST_HELD_OUT = 0.2


class Contest(msgspec.Struct, frozen=True):
    """The two runs meet on the roll calls after the challenger's ``trained_until``."""

    challenger: Run
    holder: Run | None


@task("retrain")
def retrain(job: Job, legislature: str, model: str, plan: Plan) -> Report | Signature:
    contest = _arrange(job, legislature, model, plan)
    if contest is None:
        return Report([f"{model}: not retrained: the data has not changed"])
    training = training_steps(job, contest.challenger, make_current=False)
    return training | export.si(legislature=legislature, as_of=None) | judge.s(contest=contest)


def _arrange(job: Job, legislature: str, model: str, plan: Plan) -> Contest | None:
    version = data_version(job.graph, legislature)
    found = runs.find(job.graph, legislature, model)
    earlier = [run for run in found if run.usable]
    if any(run.data_version == version and _was_judged(run) for run in earlier):
        return None
    days = subjects.roll_call_days(job.graph, legislature)
    if not days:
        raise JobError(f"{legislature} has no roll calls yet")
    holder = next((run for run in earlier if run.current), None)
    for run in found:  # a job that starts again goes on with the challenger that it had
        if run.job == job.id and run.status != "failed" and not _was_judged(run):
            return Contest(run, holder)
    challenger = Run(
        id=new_id(f"{model}-{legislature}"),
        job=job.id,
        origin="schedule",
        legislature=legislature,
        model=model,
        created_at=now(),
        trained_since=plan.since or (holder.trained_since if holder else None),
        trained_until=last_training_day(days, plan.holdout, holder.last_trained if holder else None),
        seed=holder.seed if holder else 0,
        options=(holder.options if holder else {}) | plan.options,
    )
    return Contest(challenger, holder)


@task("judge", queue=TRAIN_QUEUE)
def judge(job: Job, snapshot: Exported, contest: Contest) -> Report:
    challenger = runs.named(job.graph, contest.challenger.id)
    if "promotion" not in challenger.metrics:
        scores = _scores(job, contest, snapshot.name)
        promoted, reason = verdict(contest.holder, scores)
        with job.graph.locked():
            holders = [run.id for run in runs.current(job.graph, challenger.model, challenger.legislature)]
            if promoted and set(holders) - {challenger.id, contest.holder and contest.holder.id}:
                promoted, reason = False, f"not promoted: {holders[0]} was made current meanwhile"
            if promoted:
                runs.promote(job.graph, challenger.id)
            runs.add_metrics(
                job.graph, challenger, scores | {"promotion": {"promoted": promoted, "reason": reason}}
            )
    reason = runs.named(job.graph, challenger.id).metrics["promotion"]["reason"]
    return Report([f"{challenger.model}: {challenger.id} {reason}"])


def last_training_day(days: list[dt.date], holdout: int, holder_saw: dt.date | None) -> dt.date:
    """Leave out the last ``holdout`` of these roll calls, in whole days, but none that the holder saw."""
    held = max(1, min(holdout, int(len(days) * MOST_HELD_OUT)))
    return max(days[-held] - _DAY, holder_saw or days[0])


def verdict(holder: Run | None, scores: dict[str, Any]) -> tuple[bool, str]:
    """By Brier score, which rewards honest probabilities, where accuracy sees only which side they lean."""
    if holder is None:
        return True, "promoted: there was no current run"
    if not scores:
        return False, f"not promoted: there are no votes that neither it nor {holder.id} trained on"
    ours, theirs = scores["holdout"], scores["holdout_of_current"]
    promoted = ours["brier"] <= theirs["brier"]
    return promoted, (
        f"{'promoted' if promoted else 'not promoted'}: Brier score {ours['brier']:.4f} against "
        f"{theirs['brier']:.4f} for {holder.id}, on {ours['votes']:,} votes that neither trained on"
    )


def _was_judged(run: Run) -> bool:
    """A challenger whose job was cut short before the verdict leaves the question open."""
    return run.origin == "train" or "promotion" in run.metrics


def _scores(job: Job, contest: Contest, name: str) -> dict[str, Any]:
    from learners.tasks.member_vote.scorer import Scorer  # slow to import, and only this task needs it

    challenger, snapshot = contest.challenger, snapshots.load(job.storage, name)
    assert challenger.trained_until
    scope = DEFAULT_SCOPES.get(challenger.model, "all")
    held_out = challenger.trained_until + _DAY, snapshots.END_OF_TIME
    try:
        scorer = Scorer.for_range(snapshot, *held_out, scope, since=challenger.trained_since)
    except LearnerError:
        return {}
    scores = {}
    for key, run in (("holdout", challenger), ("holdout_of_current", contest.holder)):
        if run:
            model = trained_model(job.storage, run)
            predictions = moments.predict(model, scorer.view, scorer.questions, job.workspace())
            scores[key] = (
                scorer.score(predictions) if run is challenger else scorer.summary(predictions.members)
            )
    return scores
