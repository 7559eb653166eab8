"""Jobs, kept in the graph so that none is lost with Redis or a worker.

A job is queued, then running under one worker's lease, then done or failed. One that hands work to children
is waiting until the last of them ends, and is then queued again. Every change of state is conditional on the
state before it, and first writes to the node: that takes its lock, so two workers cannot both succeed.
"""

import datetime as dt
from typing import Any, Literal

from neo4j import ManagedTransaction

from graphstore.connection import Graph
from graphstore.stored import Node, as_json

State = Literal["queued", "running", "waiting", "done", "failed"]

_CREATE = """
UNWIND $jobs AS job
MERGE (j:Job {id: job.id}) ON CREATE SET j = job, j.touched = timestamp()
"""
_LOCK = "MATCH (j:Job {id: $id}) SET j.lock = true REMOVE j.lock WITH j"
_HELD = f"{_LOCK} WHERE j.state = 'running' AND j.worker = $worker"
_RETURN = "RETURN j {.*, idle: (timestamp() - j.touched) / 1000.0} AS job"


class JobRecord(Node, frozen=True, kw_only=True):
    JSON_FIELDS = ("params", "result")

    task: str
    queue: str
    params: dict[str, Any]
    #: The job that a person or a schedule asked for. Its own id, if it has no parent.
    root: str
    created_at: dt.datetime
    parent: str | None = None
    legislature: str | None = None
    state: State = "queued"
    worker: str | None = None
    #: Seconds since its last heartbeat or change of state, by the server's clock.
    idle: float = 0.0
    #: How often its worker died, or a service failed, while it ran.
    interruptions: int = 0
    step: str = ""
    done: int = 0
    total: int = 0
    #: The time it spent running, without that of its children.
    seconds: float = 0.0
    result: Any = None
    error: str | None = None
    #: The error is the caller's: they asked for something that makes no sense.
    refused: bool = False

    @property
    def ended(self) -> bool:
        return self.state in ("done", "failed")


def create(graph: Graph, job: JobRecord) -> None:
    graph.transact(lambda tx: create_within(tx, job))


def create_within(tx: ManagedTransaction, job: JobRecord) -> None:
    tx.run(_CREATE, jobs=[job.properties()]).consume()


def get(graph: Graph, id: str) -> JobRecord | None:
    return _one(graph.read(f"MATCH (j:Job {{id: $id}}) {_RETURN}", id=id))


def children(graph: Graph, id: str) -> list[JobRecord]:
    return [JobRecord.of(row["job"]) for row in graph.read(f"MATCH (j:Job {{parent: $id}}) {_RETURN}", id=id)]


def unfinished(graph: Graph) -> list[JobRecord]:
    """Oldest first."""
    rows = graph.read(
        f"MATCH (j:Job) WHERE j.state IN ['queued', 'running', 'waiting'] {_RETURN} ORDER BY j.created_at"
    )
    return [JobRecord.of(row["job"]) for row in rows]


def claim(graph: Graph, id: str, worker: str) -> JobRecord | None:
    """Take a queued job. None means that it is running elsewhere, or over. Safe to repeat."""
    cypher = f"""
        {_LOCK} WHERE j.state = 'queued' OR j.state = 'running' AND j.worker = $worker
        SET j.state = 'running', j.worker = $worker, j.touched = timestamp() {_RETURN}
    """
    return _one(graph.write(cypher, id=id, worker=worker))


def beat(graph: Graph, id: str, worker: str, step: str, done: int, total: int) -> bool:
    """Renew the lease and note the progress. False means that the job is no longer this worker's."""
    cypher = f"{_HELD} SET j.touched = timestamp(), j.step = $step, j.done = $done, j.total = $total RETURN 1"
    return bool(graph.write(cypher, id=id, worker=worker, step=step, done=done, total=total))


def suspend(graph: Graph, job: JobRecord, new: list[JobRecord]) -> None:
    """Queue ``new`` as the children that ``job`` now waits for."""
    cypher = f"{_HELD} SET j.state = 'waiting', j.touched = timestamp() WITH j AS parent {_CREATE}"
    graph.write(cypher, id=job.id, worker=job.worker, jobs=[child.properties() for child in new])


def release(graph: Graph, job: JobRecord, *, interrupted: bool) -> None:
    """Put a running job back in its queue."""
    cypher = f"""
        {_HELD} SET j.state = 'queued', j.touched = timestamp(), j.interruptions = j.interruptions + $more
    """
    graph.write(cypher, id=job.id, worker=job.worker, more=int(interrupted))


def finish(
    graph: Graph,
    job: JobRecord,
    *,
    result: Any = None,
    error: str | None = None,
    refused: bool = False,
    seconds: float = 0.0,
) -> bool:
    """End a running job. True means that it was its parent's last child, and the parent is queued again."""
    state = "done" if error is None else "failed"
    outcome = {"state": state, "result": as_json(result), "error": error, "refused": refused}

    def work(tx: ManagedTransaction) -> bool:
        # The parent is locked first, so that of two children ending together one sees that it is the last.
        tx.run(f"{_LOCK} RETURN 1", id=job.parent).consume()
        ended = tx.run(
            f"{_HELD} SET j += $outcome, j.seconds = $seconds, j.touched = timestamp() RETURN 1",
            id=job.id,
            worker=job.worker,
            outcome=outcome,
            seconds=seconds,
        ).single()
        if not ended:
            return False
        if job.parent is None:
            _delete_descendants(tx, job.id)
            return False
        if error is not None:
            _fail_queued_children(tx, job.parent, outcome)
        return _wake(tx, job.parent)

    return graph.transact(work)


def cancel(graph: Graph, id: str) -> bool:
    """Fail an unfinished job. Workers that run a part of it stop at their next heartbeat."""

    def work(tx: ManagedTransaction) -> bool:
        cypher = f"""
            {_LOCK} WHERE j.parent IS NULL AND NOT j.state IN ['done', 'failed']
            SET j.state = 'failed', j.error = 'cancelled', j.touched = timestamp() RETURN 1
        """
        found = tx.run(cypher, id=id).single() is not None
        if found:
            _delete_descendants(tx, id)
        return found

    return graph.transact(work)


def forget(graph: Graph, id: str) -> None:
    """Delete a job whose outcome has been collected."""
    graph.write("MATCH (j:Job {id: $id}) WHERE j.state IN ['done', 'failed'] DELETE j", id=id)


def forget_ended(graph: Graph, age: dt.timedelta) -> None:
    """Delete jobs that ended long ago and that nobody came back for."""
    graph.write(
        """
        MATCH (j:Job) WHERE j.state IN ['done', 'failed'] AND j.parent IS NULL
          AND j.touched < timestamp() - $seconds * 1000
        DELETE j
        """,
        seconds=age.total_seconds(),
    )


def _one(rows: list[dict[str, Any]]) -> JobRecord | None:
    return JobRecord.of(rows[0]["job"]) if rows else None


def _wake(tx: ManagedTransaction, id: str) -> bool:
    cypher = """
        MATCH (j:Job {id: $id, state: 'waiting'})
        WHERE NOT EXISTS { (child:Job {parent: $id}) WHERE NOT child.state IN ['done', 'failed'] }
        SET j.state = 'queued', j.touched = timestamp() RETURN 1
    """
    return tx.run(cypher, id=id).single() is not None


def _fail_queued_children(tx: ManagedTransaction, parent: str, outcome: dict[str, Any]) -> None:
    cypher = """
        MATCH (j:Job {parent: $parent}) SET j.lock = true REMOVE j.lock
        WITH j WHERE j.state = 'queued' SET j += $outcome
    """
    tx.run(cypher, parent=parent, outcome=outcome).consume()


def _delete_descendants(tx: ManagedTransaction, root: str) -> None:
    tx.run("MATCH (j:Job) WHERE j.root = $root AND j.id <> $root DELETE j", root=root).consume()
