"""Forecasts in the graph: written unseen, published at once, and scored when the vote is known."""

from graphstore.forecasts.publishing import (
    discard,
    keep_outlook,
    publish,
    stage,
    staged,
    staging_jobs,
    withdraw,
)
from graphstore.forecasts.reading import Forecast, Mode, members, read, up_to_date
from graphstore.forecasts.settling import settle

__all__ = [
    "Forecast",
    "Mode",
    "discard",
    "keep_outlook",
    "members",
    "publish",
    "read",
    "settle",
    "stage",
    "staged",
    "staging_jobs",
    "up_to_date",
    "withdraw",
]
