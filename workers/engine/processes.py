"""Which worker processes are alive: anywhere by Celery's ping, and in this home by their lock files."""

import os
import re
import secrets
import socket
from pathlib import Path
from typing import NamedTuple

from filelock import BaseFileLock, FileLock, Timeout

from workers.engine.app import celery_app, connected
from workers.settings import Settings

_NAME = re.compile(r"(\w+)-(\d+)-\w+@.*")


class LiveWorker(NamedTuple):
    name: str
    queue: str
    pid: int


def new_name(queue: str) -> str:
    """This process's name in Celery and on its leases."""
    return f"{queue}-{os.getpid()}-{secrets.token_hex(3)}@{socket.gethostname()}"


def live_workers(
    settings: Settings, queue: str = "*", host: str = "*", *, limit: int | None = None, timeout: float = 1
) -> list[LiveWorker]:
    """Those that answer in time, or the first ``limit``. Raises one of ``REDIS_ERRORS`` without Redis."""
    with connected(settings) as connection:
        replies = celery_app(settings).control.ping(
            timeout=timeout, limit=limit, pattern=f"{queue}-*@{host}", matcher="glob", connection=connection
        )
    names = (_NAME.fullmatch(name) for reply in replies for name in reply)
    return [LiveWorker(name[0], name[1], int(name[2])) for name in names if name]


def life_lock(settings: Settings, name: str) -> BaseFileLock:
    """A worker holds this for as long as it lives. The system frees it when the process dies."""
    return FileLock(_folder(settings) / f"{name}.lock", blocking=False)


def alive_here(settings: Settings, name: str) -> bool | None:
    """Whether a worker of this home still runs. None for a worker of another home."""
    lock = life_lock(settings, name)
    if not Path(lock.lock_file).exists():
        return None
    try:
        with lock:
            return False
    except Timeout:
        return True


def forget_dead(settings: Settings, keep: int = 100) -> None:
    """Delete the lock files of dead workers, but for the newest, whose tasks may not be recovered yet."""
    files = sorted(_folder(settings).glob("*.lock"), key=lambda path: path.stat().st_mtime)
    for path in files[:-keep]:
        if not alive_here(settings, path.stem):
            path.unlink(missing_ok=True)


def _folder(settings: Settings) -> Path:
    return settings.home / "workers"
