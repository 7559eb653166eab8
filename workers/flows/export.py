"""The export task, which puts a snapshot in the storage for the tasks that train and score."""

import datetime as dt
import json

import msgspec

from graphstore.export import data_version
from workers.engine.tasks import Job, task
from workers.snapshots import name_of


class Exported(msgspec.Struct, frozen=True):
    #: Its place in the storage.
    name: str
    hash: str
    data_version: str


@task("export")
def export(job: Job, legislature: str, as_of: dt.date | None) -> Exported:
    """What was known before ``as_of``, or everything."""
    version = data_version(job.graph, legislature)
    if not job.storage.has(name_of(legislature, version, as_of)):
        latest = job.latest(legislature)
        version = latest.version
        if as_of:
            with job.storage.writing(name_of(legislature, version, as_of)) as folder:
                latest.snapshot.cut(as_of).save(folder)
        else:
            latest.save(job.storage)
    name = name_of(legislature, version, as_of)
    manifest = json.loads((job.storage.folder(name) / "manifest.json").read_text())
    return Exported(name, manifest["hash"], version)
