#!/usr/bin/env python3
"""Times `commtest accept --suite none` on namespace hosts, beside another binary. It needs root.

    ./dev exec env PYTHONPATH=tests/e2e benchmarks/accept_time.py old/bin/commtest --hosts 16

The two take turns, so that both see the same state of the machine.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from cluster import Cluster  # type: ignore[import-not-found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("beside", type=Path, help="the other commtest binary")
    parser.add_argument("--hosts", type=int, default=16)
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    beside = options.beside.resolve()
    times: dict[str, list[float]] = {"commtest": [], str(beside): []}
    with (
        tempfile.TemporaryDirectory() as folder,
        Cluster(Path(folder), options.hosts, also_shared=[beside.parent]) as cluster,
    ):
        flags = ["accept", "--suite", "none", "--quiet", *map(str, cluster.driver_flags())]
        for _ in range(options.rounds):
            for binary, seconds in times.items():
                start = time.monotonic()
                subprocess.run([*cluster.on(), binary, *flags], check=True, cwd=folder)
                seconds.append(time.monotonic() - start)
    own, other = map(statistics.median, times.values())
    print(f"{own:.1f} s against {other:.1f} s: {own / other:.2f}")


if __name__ == "__main__":
    main()
