"""What a user typed after ``predict``, checked and turned into ids."""

import datetime as dt
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from graphstore.connection import Graph
from graphstore.forecasts import subjects
from graphstore.operations import runs
from graphstore.operations.runs import Run
from graphstore.queries import resolve
from graphstore.stored import now
from graphstore.vocabulary import KINDS
from learners.tasks.member_vote.draft import read_draft
from workers.choices import check_model, choose_legislature, only_legislature
from workers.errors import JobError, RequestError
from workers.questions import Request


@dataclass(frozen=True)
class Wanted:
    model: str
    legislature: str | None
    bill: str | None
    motion: str | None
    roll_call: str | None
    start: dt.date | None
    end: dt.date | None
    draft: Path | None
    run: str | None
    chamber: str | None
    kind: str | None

    def resolve(self, graph: Graph) -> tuple[Run, Request, list[str]]:
        """The run to use, what to ask of it, and any warnings."""
        self._check()
        draft = read_draft(Path(self.draft)) if self.draft else None
        run = self._named_run(graph) if self.run else None
        legislature = self.legislature or (draft and draft.legislature) or (run and run.legislature)
        legislature = choose_legislature(graph, legislature) if legislature else None
        typed = {
            "RollCall": self.roll_call,
            "Motion": self.motion,
            "Bill": draft.bill if draft else self.bill,
        }
        label, text = next(((label, text) for label, text in typed.items() if text), ("", None))
        subject = resolve.question(graph, text, legislature, labels=[label]) if text else None
        run = run or self._current_run(graph, subject.legislature if subject else legislature)
        if legislature not in (None, run.legislature):
            raise RequestError(f"run {run.id} is of {run.legislature}, not {legislature}")
        chamber = self.chamber or (draft.chamber if draft else None)
        request = Request(
            run=run.id,
            today=now().date(),
            start=self.start,
            end=self.end,
            chamber=resolve.listed(graph, "Chamber", chamber, run.legislature).id if chamber else None,
            kind=_kind(self.kind or (draft.kind if draft else None)),
        )
        if draft:
            return run, replace(request, draft=replace(draft, bill=subject.id if subject else None)), []
        return run, *(_about(graph, request, subject) if subject else (request, []))

    def _check(self) -> None:
        check_model(self.model)
        given = (self.bill, self.motion, self.roll_call, self.start or self.end, self.draft)
        if sum(map(bool, given)) != 1:
            raise RequestError("give one of --bill, --motion, --roll-call, --from and --to, or --draft")
        if self.start and self.end and self.start > self.end:
            raise RequestError(f"--from {self.start} is after --to {self.end}")
        _kind(self.kind)

    def _named_run(self, graph: Graph) -> Run:
        run = runs.named(graph, self.run or "")
        if run.model != self.model:
            raise RequestError(f"run {run.id} is of {run.model}, not {self.model}")
        runs.check_usable(run)
        return run

    def _current_run(self, graph: Graph, legislature: str | None) -> Run:
        found = {run.legislature: run for run in runs.current(graph, self.model, legislature)}
        if not found:
            where = f" --legislature {legislature}" if legislature else ""
            raise JobError(f"{self.model} has no trained run yet: run `whipgraph train {self.model}{where}`")
        return found[only_legislature(list(found))]


def _kind(typed: str | None) -> str | None:
    kind = "-".join(typed.lower().replace("_", " ").split()) if typed else None
    if kind is not None and kind not in KINDS:
        raise RequestError(f"unknown kind of vote {typed!r}: choose from {', '.join(KINDS)}")
    return kind


def _about(graph: Graph, request: Request, subject: resolve.Match) -> tuple[Request, list[str]]:
    if subject.label == "RollCall":
        return replace(request, roll_calls=(subject.id,)), []
    held = subjects.roll_calls_on(graph, subject.label, subject.id, request.chamber, request.kind)
    if held and subject.label == "Motion":
        warning = f"{subject.id} has been voted on, so this is a backtest of {', '.join(held)}"
        return replace(request, roll_calls=tuple(held)), [warning]
    warning = f"{subject.id} has had a vote; this forecasts its next. To test on the last: --roll-call "
    # A motion may be tabled for a later day, and it may be tomorrow already where the legislature sits.
    day = max(request.today, subjects.first_day(graph, subject.label, subject.id) or request.today)
    return replace(request, measures=(subject.id,), today=day), [warning + id for id in held[-1:]]
