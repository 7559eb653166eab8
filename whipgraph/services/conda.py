"""`python -m whipgraph.services.conda FOLDER SPEC...` installs conda-forge packages without root."""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

import rattler


async def install(folder: Path, specs: list[str]) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        gateway = rattler.Gateway(cache_dir=Path(scratch, "index"))
        records = await rattler.solve(
            ["conda-forge"], specs, gateway=gateway, virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(records, folder, cache_dir=Path(scratch, "packages"), show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]), sys.argv[2:]))
    os._exit(0)  # rattler's threads can crash an interpreter that is shutting down
