"""The Celery app, with Redis as its broker and its result backend."""

import datetime as dt
import logging
import ssl
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import msgspec
from celery import Celery
from celery.result import denied_join_result
from kombu import Connection
from kombu.exceptions import OperationalError
from redis import RedisError

from graphstore.operations.jobs import JobRecord
from workers.engine.queues import DEFAULT_QUEUE, QUEUES, QUICK_QUEUE
from workers.settings import Settings, SettingsError

log = logging.getLogger(__name__)

REDIS_ERRORS = (OperationalError, RedisError, OSError)
_PREFIX = "whipgraph:"
_ENDED = f"{_PREFIX}ended:"
_TIMEOUT = 5


def celery_app(settings: Settings) -> Celery:
    if settings.redis_url is None:
        raise SettingsError("No Redis address is known. Run `whipgraph up`, or set WHIPGRAPH_REDIS_URL.")
    return _app(settings.redis_url, settings.redis_ca_file)


@cache
def _app(url: str, authority: Path | None) -> Celery:
    # Left to itself, kombu accepts any certificate.
    checks = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_ca_certs": authority and str(authority)}
    tls = checks if urlsplit(url).scheme == "rediss" else None
    app = Celery("whipgraph", broker=url, backend=url, set_as_current=False, fixups=[])
    app.conf.update(
        accept_content=["json"],
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        broker_transport_options={"global_keyprefix": _PREFIX, "socket_connect_timeout": _TIMEOUT},
        broker_use_ssl=tls,
        redis_backend_use_ssl=tls,
        redis_socket_connect_timeout=_TIMEOUT,
        result_backend_transport_options={"global_keyprefix": _PREFIX},
        result_chord_expires=dt.timedelta(days=30).total_seconds(),
        task_default_queue=DEFAULT_QUEUE,
        task_send_sent_event=True,
        task_track_started=True,
    )
    return app


def task_name(name: str) -> str:
    return f"whipgraph.{name}"


@contextmanager
def connected(settings: Settings) -> Iterator[Connection]:
    """A connection that fails at once, with one of ``REDIS_ERRORS``, where Celery's own would wait."""
    with celery_app(settings).connection_for_write(transport_options={"max_retries": 0}) as connection:
        yield connection


def announce(settings: Settings, job: JobRecord) -> None:
    """Send the first task of a job. If Redis is down, a worker sends it later."""
    try:
        # Otherwise Celery would subscribe to the result, and hold a connection open for it.
        with connected(settings) as connection, denied_join_result():
            celery_app(settings).send_task(
                task_name(job.task),
                kwargs=job.params,
                queue=QUICK_QUEUE if job.quick else DEFAULT_QUEUE,
                task_id=job.root,
                root_id=job.root,
                connection=connection,
                retry=False,
            )
    except REDIS_ERRORS as error:
        log.warning("Redis does not answer, so job %s waits in the graph: %s", job.id, error)


def ring(settings: Settings, job: str) -> None:
    """Wake whoever is ``listening`` for this job's end. They look by themselves too, so it may be lost."""
    with suppress(*REDIS_ERRORS):
        celery_app(settings).backend.client.publish(_ENDED + job, "")


@contextmanager
def listening(settings: Settings, job: str) -> Iterator[Callable[[float], None]]:
    """A way to sleep for so many seconds, or until the job ends."""
    with celery_app(settings).backend.client.pubsub() as bell:

        def sleep(seconds: float) -> None:
            try:
                if not bell.subscribed:
                    bell.subscribe(_ENDED + job)
                bell.get_message(timeout=seconds)
            except REDIS_ERRORS:
                time.sleep(seconds)

        yield sleep


def waiting(settings: Settings) -> dict[str, list[str]]:
    """For each ``root_id``, the queue of every task that no worker has taken yet."""
    found = defaultdict(list)
    for queue in QUEUES:
        for message in celery_app(settings).backend.client.lrange(_PREFIX + queue, 0, -1):
            found[msgspec.json.decode(message)["headers"].get("root_id")].append(queue)
    return found
