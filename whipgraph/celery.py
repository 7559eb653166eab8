"""The app that `celery -A whipgraph` finds, for `inspect`, `control`, `events` and Flower."""

import sys
from typing import Any

from celery.signals import beat_init, celeryd_init

from whipgraph.services import with_local_addresses
from workers.engine.app import celery_app
from workers.settings import Settings, SettingsError

try:
    app = celery_app(with_local_addresses(Settings.load()))
except SettingsError as error:
    sys.exit(f"Error: {error}")


@beat_init.connect
@celeryd_init.connect
def _refuse(**signal: Any) -> None:
    """Celery's own worker would take tasks that it cannot run, and its own beat would find no schedule."""
    sys.exit("Error: start workers with `whipgraph worker`, and a beat with `whipgraph schedule beat`")
