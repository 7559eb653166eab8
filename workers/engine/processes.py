"""Which workers are alive. A busy worker answers no Celery ping, so each one says so itself."""

import fcntl
import os
import secrets
import socket
from functools import cache
from pathlib import Path

import msgspec
from redis import Redis

from workers.settings import Settings, SettingsError

_KEY = "whipgraph:worker:"


class Presence(msgspec.Struct, frozen=True):
    name: str
    host: str
    pid: int
    queue: str
    #: The job it is running.
    job: str | None = None


def redis_url(settings: Settings) -> str:
    if settings.redis_url is None:
        raise SettingsError("No Redis address is known. Run `whipgraph up`, or set WHIPGRAPH_REDIS_URL.")
    return settings.redis_url


def arrive(settings: Settings, queue: str) -> Presence:
    """Name this process, and lock a file of that name, which the system unlocks when the process dies."""
    host = socket.gethostname()
    me = Presence(f"{queue}-{os.getpid()}-{secrets.token_hex(3)}@{host}", host, os.getpid(), queue)
    path = _lock_file(settings, me.name)
    path.parent.mkdir(parents=True, exist_ok=True)
    fcntl.flock(os.open(path, os.O_CREAT | os.O_RDWR, 0o600), fcntl.LOCK_EX)
    return me


def report(settings: Settings, me: Presence) -> None:
    lifetime = round(1000 * max(settings.lease_seconds / 3, 3))
    _redis(redis_url(settings)).set(_KEY + me.name, msgspec.json.encode(me), px=lifetime)


def live_workers(settings: Settings) -> list[Presence]:
    """Raises ``redis.RedisError`` if Redis does not answer."""
    redis = _redis(redis_url(settings))
    values = (redis.get(key) for key in sorted(redis.scan_iter(f"{_KEY}*", count=1000)))
    workers = [msgspec.json.decode(value, type=Presence) for value in values if isinstance(value, bytes)]
    return [worker for worker in workers if alive_here(settings, worker.name) is not False]


def alive_here(settings: Settings, name: str) -> bool | None:
    """Whether a worker of this home still runs. None for a worker of another home."""
    try:
        with _lock_file(settings, name).open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except FileNotFoundError:
        return None
    except BlockingIOError:
        return True
    return False


def forget_dead(settings: Settings, keep: int = 100) -> None:
    """Delete the lock files of dead workers, but for the newest, whose jobs may not be recovered yet."""
    files = sorted(_lock_file(settings, "*").parent.glob("*.lock"), key=lambda path: path.stat().st_mtime)
    for path in files[:-keep]:
        if not alive_here(settings, path.stem):
            path.unlink(missing_ok=True)


def _lock_file(settings: Settings, name: str) -> Path:
    return settings.home / "workers" / f"{name}.lock"


@cache
def _redis(url: str) -> Redis:
    return Redis.from_url(url, socket_timeout=5, socket_connect_timeout=5)
