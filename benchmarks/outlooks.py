"""How long `train outlook` and `predict outlook` take from the command line, with workers and write-back.

    python -m benchmarks.outlooks [--session 119] [--until 2019-01-02] [--as-of DATE]

It uses the graph in WHIPGRAPH_HOME, which must hold us/all-bills, and leaves a new current run there. Give
--as-of once the session is over.
"""

import argparse
import json
import subprocess
import sys
import time
from typing import Any


def timed(name: str, *arguments: str) -> Any:
    start = time.perf_counter()
    command = [sys.executable, "-m", "whipgraph", *arguments, "--legislature", "us", "--json"]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    print(f"{name}: {time.perf_counter() - start:.1f} s", flush=True)
    return json.loads(output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--session", default="119")
    parser.add_argument("--until", default="2019-01-02")
    parser.add_argument("--as-of")
    asked = parser.parse_args()
    print(" ", timed("train", "train", "outlook", "--until", asked.until)["timings"])
    session = [
        "predict",
        "outlook",
        "--session",
        asked.session,
        *(["--as-of", asked.as_of] * bool(asked.as_of)),
    ]
    for name in ("predict, with any export", "predict again"):
        result = timed(name, *session)
        print(f"  {result['created']:,} new, {result['unchanged']:,} unchanged")


if __name__ == "__main__":
    main()
