"""How to write a task: a function that takes a ``Job`` and JSON parameters, and may hand work to others.

    @task("square")
    def square(job: Job, number: int) -> int:
        return number * number

    @task("sum-of-squares")
    def sum_of_squares(job: Job, up_to: int) -> int:
        return sum(job.map(square, [{"number": n} for n in range(up_to)]))

``call`` and ``map`` queue children and end the task's turn, so that no worker sits waiting for another. When
they are over the task runs again from the top, and the same calls then return their results. A task with
children must therefore be light, and make the same calls each time. Any task may be run again after a crash.
"""

import hashlib
import typing
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import msgspec

from graphstore.connection import Graph
from graphstore.operations import jobs
from graphstore.operations.jobs import JobRecord
from graphstore.stored import as_json, now
from learners.model import Workspace
from workers.engine.queues import DEFAULT_QUEUE
from workers.errors import JobError, RequestError
from workers.settings import Settings
from workers.storage import Storage

T = TypeVar("T")


@dataclass(frozen=True)
class Task(Generic[T]):
    name: str
    queue: str
    function: Callable[..., T]

    def run(self, job: "Job", params: Mapping[str, Any]) -> T:
        return self.function(job, **{name: self.convert(name, value) for name, value in params.items()})

    def convert(self, name: str, value: Any) -> Any:
        """Give a JSON value the type declared for the parameter ``name``, or for "return"."""
        return msgspec.convert(value, typing.get_type_hints(self.function).get(name, Any))


TASKS: dict[str, Task[Any]] = {}


def task(name: str, queue: str = DEFAULT_QUEUE) -> Callable[[Callable[..., T]], Task[T]]:
    def register(function: Callable[..., T]) -> Task[T]:
        TASKS[name] = Task(name, queue, function)
        return TASKS[name]

    return register


def new_job(
    id: str, name: str, params: Mapping[str, Any], queue: str = DEFAULT_QUEUE, parent: JobRecord | None = None
) -> JobRecord:
    return JobRecord(
        id=id,
        task=name,
        queue=queue,
        params=msgspec.json.decode(as_json(dict(params))),
        root=parent.root if parent else id,
        parent=parent.id if parent else None,
        legislature=parent.legislature if parent else params.get("legislature"),
        created_at=now(),
    )


class Suspended(BaseException):
    """Ends a task's turn until ``children`` are over. Not an Exception, so that no task catches it."""

    def __init__(self, children: list[JobRecord]) -> None:
        self.children = children


class Job:
    """What a running task has to hand."""

    def __init__(self, record: JobRecord, settings: Settings, graph: Graph) -> None:
        self.record = record
        self.id = record.id
        self.created_at = record.created_at
        self.settings = settings
        self.graph = graph
        #: A place in the storage that the job shares with its parent and children, until they all end.
        self.scratch = f"scratch/{record.root}"
        self.reported = (record.task, 0, 0)

    @cached_property
    def storage(self) -> Storage:
        return Storage(self.settings)

    def progress(self, step: str, done: int, total: int) -> None:
        self.reported = (step, int(done), int(total))

    def workspace(self) -> Workspace:
        cache = self.settings.home / "cache"
        checkpoints = self.storage.local(f"{self.scratch}/checkpoints/{self.id}")
        for folder in (cache, checkpoints):
            folder.mkdir(parents=True, exist_ok=True)
        return Workspace(cache, checkpoints, self.progress)

    def call(self, task: Task[T], /, **params: Any) -> T:
        """Have some worker run ``task``. If it fails, this raises ``JobError``."""
        return self.map(task, [params])[0]

    def map(self, task: Task[T], calls: Iterable[Mapping[str, Any]]) -> list[T]:
        """Run ``task`` once for each set of parameters, on as many workers as are free."""
        wanted = [self._child(task, params) for params in calls]
        if new := {child.id: child for child in wanted if child.id not in self._children}:
            raise Suspended(list(new.values()))
        ended = [self._children[child.id] for child in wanted]
        for child in ended:
            raise_if_failed(child)
        return [task.convert("return", child.result) for child in ended]

    def timings(self) -> dict[str, float]:
        """The seconds that its children have run, by task."""
        seconds: dict[str, float] = {}
        for child in sorted(self._children.values(), key=lambda child: child.created_at):
            seconds[child.task] = round(seconds.get(child.task, 0) + child.seconds, 2)
        return seconds

    @cached_property
    def _children(self) -> dict[str, JobRecord]:
        return {child.id: child for child in jobs.children(self.graph, self.id)}

    def _child(self, task: Task[Any], params: Mapping[str, Any]) -> JobRecord:
        call = as_json([self.id, sorted(params.items())])
        id = f"{self.record.root}.{task.name}-{hashlib.sha256(call.encode()).hexdigest()[:12]}"
        return new_job(id, task.name, params, task.queue, self.record)


def raise_if_failed(job: JobRecord) -> None:
    if job.state == "failed":
        raise (RequestError if job.refused else JobError)(job.error)
