"""The Celery app. A message holds a job's id and nothing else: the job itself is in the graph."""

import logging
from functools import cache

from celery import Celery
from kombu.exceptions import OperationalError
from redis import RedisError

from graphstore.operations.jobs import JobRecord
from workers.engine.processes import redis_url
from workers.engine.queues import DEFAULT_QUEUE
from workers.settings import Settings

log = logging.getLogger(__name__)

TIMEOUT = 5


@cache
def celery_app(url: str) -> Celery:
    app = Celery("whipgraph", broker=url, set_as_current=False, fixups=[])
    app.conf.update(
        task_default_queue=DEFAULT_QUEUE,
        task_ignore_result=True,
        task_publish_retry=False,
        accept_content=["json"],
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        broker_transport_options={"global_keyprefix": "whipgraph:", "socket_connect_timeout": TIMEOUT},
    )
    return app


def task_name(name: str) -> str:
    return f"whipgraph.{name}"


def announce(settings: Settings, job: JobRecord) -> None:
    """Tell the workers of a queued job. Twice does no harm, and idle workers repeat what was lost."""
    app = celery_app(redis_url(settings))
    try:
        with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
            app.send_task(task_name(job.task), args=[job.id], queue=job.queue, connection=connection)
    except (OperationalError, RedisError, OSError) as error:
        log.warning("Redis does not answer, so job %s waits in the graph: %s", job.id, error)
