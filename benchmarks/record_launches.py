#!/usr/bin/env python3
"""Records runs of ten launches, unchanged and slowed through PMPI, for detection_rates.py.

    ./dev build && ./dev exec benchmarks/record_launches.py pool 0 5 10 20

Each percentage gives one report, pool/PERCENT/TIME.json. Call it at different times.
"""

import argparse
import os
import subprocess
import time
from pathlib import Path

BENCH = ["commtest", "bench", "-n", "2", "--filter", "allreduce/*", "--sizes", "8,4K,1M"]


def record(pool: Path, percent: int) -> None:
    folder = pool / str(percent)
    folder.mkdir(parents=True, exist_ok=True)
    layer = {
        "LD_PRELOAD": f"{os.environ['COMMTEST_BUILD']}/lib/libfaults_bench.so",
        "COMMTEST_FAULT": "slow",
        "COMMTEST_SLOWDOWN": str(percent),
    }
    subprocess.run(
        [*BENCH, "--launches", "10", "--json", folder / f"{time.time():.0f}.json"],
        env=os.environ | (layer if percent else {}),
        stdout=subprocess.DEVNULL,
        check=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pool", type=Path)
    parser.add_argument("percents", type=int, nargs="+")
    options = parser.parse_args()
    for percent in options.percents:
        record(options.pool, percent)


if __name__ == "__main__":
    main()
