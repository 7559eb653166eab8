"""A fictional legislature, written in the real source formats, for the demo, tests and benchmarks.

It has three parties and two chambers. The House votes on bills and amendments, and is written as
congress-legislators and `data.json` files, with tables for its committees and its bills' actions. Its roll
calls end in 2024, and a further session is always under way, so that some bills are live. The Commons debates
motions, and is written as `people.json` and Hansard XML. Ingest the folder with `legislature="demo"`.
Scores on it say nothing about real accuracy.
"""

import datetime as dt
from dataclasses import dataclass
from pathlib import Path
from random import Random

from whipgraph.demo.commons import write_commons
from whipgraph.demo.house import write_house
from whipgraph.demo.world import LEGISLATURE, Size

__all__ = ["LEGISLATURE", "Generated", "Size", "generate"]


@dataclass(frozen=True)
class Generated:
    folder: Path
    roll_calls: int
    yes: int
    no: int
    #: Ids of the bills and motions that are ready for a vote.
    pending_bills: list[str]
    pending_motions: list[str]


def generate(
    folder: Path, size: Size | None = None, seed: int = 0, today: dt.date | None = None
) -> Generated:
    """Write the source files under `folder`. The same size, seed and day give the same bytes."""
    size = size or Size()
    house = write_house(folder / "house", size, Random(f"house {seed}"), today or dt.date.today())
    commons = write_commons(folder / "commons", size, Random(f"commons {seed}"))
    return Generated(
        folder,
        roll_calls=house.roll_calls + commons.roll_calls,
        yes=house.yes + commons.yes,
        no=house.no + commons.no,
        pending_bills=house.pending,
        pending_motions=commons.pending,
    )
