"""Whole congresses of bills: the time to ingest each, and their stages beside the expected counts.

    python -m benchmarks.paths [CONGRESS...]      on a server of its own
    python -m benchmarks.paths --loaded           the counts alone, for the graph in WHIPGRAPH_HOME

Needs WHIPGRAPH_CORPUS, with us/legislators, us/committees and us/all-bills.
"""

import argparse
import csv
import os
import re
from collections import defaultdict
from pathlib import Path

from benchmarks.measuring import measure, own_server
from graphstore.connection import Graph
from whipgraph import services
from workers.flows.ingest import ingest_paths
from workers.settings import Settings

#: By congress and series.
Counts = dict[tuple[int, str], tuple[int, ...]]

COLUMNS = ("introduced", "reported_ordered_or_discharged", "passed_first_chamber", "enacted")
# Bills that only other sources name have no actions.
_BILLS = """
MATCH (b:Bill {legislature: 'us'}) WHERE EXISTS { (b)-[:HAD]->() }
RETURN collect([
  b.id, EXISTS { (b)-[:HAD]->(a) WHERE a.event IN ['reported', 'ordered-reported', 'discharged'] },
  b.passed_first_chamber IS NOT NULL, b.stage = 'enacted'
])
"""


def expected(corpus: Path) -> Counts:
    with (corpus / "us/all-bills/expected-counts.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["type"] != "ALL"]
    return {(int(row["congress"]), row["type"]): tuple(int(row[name]) for name in COLUMNS) for row in rows}


def counted(graph: Graph) -> Counts:
    reached = defaultdict(list)
    for bill, *stages in graph.records(_BILLS)[0][0]:
        series, congress = re.findall(r":([a-z]+)\d+-(\d+)", bill)[0]
        reached[int(congress), series].append((True, *stages))
    return {key: tuple(map(sum, zip(*rows, strict=True))) for key, rows in reached.items()}


def compare(graph: Graph, corpus: Path) -> None:
    found = counted(graph)
    print("congress", "series", *COLUMNS, sep="\t")
    for key, wanted in expected(corpus).items():
        if key in found:
            cells = (f"{n}" if n == m else f"{n}, not {m}" for n, m in zip(found[key], wanted, strict=True))
            print(*key, *cells, sep="\t")


def _ingest(settings: Settings, *paths: Path) -> int:
    with settings.graph() as graph:
        return ingest_paths(graph, paths).by_label.get("Bill", {}).get("created", 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("congresses", nargs="*", default=[""])
    parser.add_argument("--loaded", action="store_true")
    asked, corpus = parser.parse_args(), Path(os.environ["WHIPGRAPH_CORPUS"])
    if asked.loaded:
        with services.ensure(Settings.load()).graph() as graph:
            return compare(graph, corpus)
    with own_server() as settings:
        _ingest(settings, corpus / "us/legislators", corpus / "us/committees")
        for congress in asked.congresses:
            for archive in sorted(corpus.glob(f"us/all-bills/*{congress}.tar.xz")):
                measured = measure(_ingest, settings, archive)
                print(f"{archive.name}: {measured.result:,} bills in {measured}", flush=True)
        with settings.graph() as graph:
            return compare(graph, corpus)


if __name__ == "__main__":
    main()
