"""The export task. A snapshot is reused for as long as its legislature's data has not changed."""

import datetime as dt
import hashlib
import json
from pathlib import Path

import msgspec

from graphstore import export as store
from graphstore.connection import Graph
from graphstore.operations import runs
from graphstore.snapshot import Snapshot
from learners.view import View
from workers.storage import Storage
from workers.tasks import Job, task

#: Later than anything in any graph. A fixed day keeps a snapshot of everything good from one day to the next.
END_OF_TIME = dt.date(2200, 1, 1)


class Exported(msgspec.Struct, frozen=True):
    #: Its place in the storage.
    name: str
    hash: str
    data_version: str


@task("export")
def export(job: Job, legislature: str, as_of: dt.date | None) -> Exported:
    """What was known before ``as_of``, or everything."""
    version = store.data_version(job.graph, legislature)
    if not job.storage.has(_name(legislature, version, as_of)):
        job.progress("waiting for the graph", 0, 0)
        with job.graph.locked():
            job.progress("exporting", 0, 0)
            version = store.data_version(job.graph, legislature)
            snapshot = store.export(job.graph, legislature, as_of or END_OF_TIME)
        with job.storage.writing(_name(legislature, version, as_of)) as folder:
            snapshot.save(folder)
    name = _name(legislature, version, as_of)
    manifest = json.loads((job.storage.folder(name) / "manifest.json").read_text())
    return Exported(name, manifest["hash"], version)


def day_after(until: dt.date) -> dt.date:
    """The ``as_of`` of a snapshot that includes the day ``until``."""
    return min(until, END_OF_TIME) + dt.timedelta(days=1)


def load(storage: Storage, name: str) -> Snapshot:
    return Snapshot.load(storage.folder(name))


_warm: dict[Path, View] = {}


def view(storage: Storage, name: str) -> View:
    """A view of the whole snapshot. The last one stays in memory."""
    key = storage.local(name)
    if key not in _warm:
        _warm.clear()
        _warm[key] = View(load(storage, name))
    return _warm[key]


def outdated(graph: Graph, storage: Storage) -> set[str]:
    """Snapshots of data that has since changed, but for those that a kept run learned from."""
    stored = {f"snapshots/{name}" for name in storage.names("snapshots")}
    fresh = tuple(_stem(name, store.data_version(graph, name)) for name in store.legislatures(graph))
    outdated = {name for name in stored if not name.startswith(fresh) or ".partial-" in name}
    for run in runs.find(graph) if outdated else ():
        if run.usable and run.data_version and run.trained_until:
            outdated.discard(_name(run.legislature, run.data_version, day_after(run.trained_until)))
    return outdated


def _stem(legislature: str, version: str) -> str:
    return f"snapshots/{legislature}-{hashlib.sha256(version.encode()).hexdigest()[:16]}"


def _name(legislature: str, version: str, as_of: dt.date | None) -> str:
    return f"{_stem(legislature, version)}-{as_of or 'all'}"
