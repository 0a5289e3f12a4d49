#!/usr/bin/env python3
"""Holds the default allreduce sweep against osu_allreduce (7.4) in alternating launches.

./dev exec benchmarks/versus_osu.py /path/to/osu_allreduce
"""

import argparse
import json
import statistics
import subprocess
import time
from collections import defaultdict
from dataclasses import dataclass, field

SHOWN_SIZES = (8, 4096, 1 << 20)
COMMTEST = ["commtest", "bench", "-n", "2", "--filter", "allreduce/*", "--json", "-"]


@dataclass
class Tool:
    command: list[str]
    seconds: list[float] = field(default_factory=list)
    means_us: defaultdict[int, list[float]] = field(default_factory=lambda: defaultdict(list))

    def launch(self) -> str:
        start = time.monotonic()
        output = subprocess.run(self.command, capture_output=True, text=True, check=True).stdout
        self.seconds.append(time.monotonic() - start)
        return output


def spread(values: list[float]) -> str:
    return f"{statistics.median(values):.3g} ({min(values):.3g}-{max(values):.3g})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("osu_allreduce")
    parser.add_argument("--launches", type=int, default=20)
    options = parser.parse_args()
    osu = Tool(["mpirun", "-n", "2", options.osu_allreduce, "-T", "mpi_float", "-m", "4:1048576"])
    ours = Tool(COMMTEST)
    for _ in range(options.launches):
        for line in osu.launch().splitlines():
            if line[:1].isdigit():
                label, mean = line.split()
                osu.means_us[int(label)].append(float(mean))
        for benchmark in json.loads(ours.launch())["benchmarks"]:
            ours.means_us[benchmark["bytes"]].append(benchmark["mean_ns"] / 1000)

    print("median (range) over launches: OSU, commtest")
    for size in SHOWN_SIZES:
        print(f"{size} B, us: {spread(osu.means_us[size])}, {spread(ours.means_us[size])}")
    inside = sum(
        min(means) <= statistics.median(ours.means_us[size]) <= max(means)
        for size, means in osu.means_us.items()
    )
    print(f"commtest's median is inside OSU's range at {inside} of {len(osu.means_us)} sizes")
    print(f"wall time, s: {spread(osu.seconds)}, {spread(ours.seconds)}")
    print(f"ratio of total wall times: {sum(ours.seconds) / sum(osu.seconds):.2f}")


if __name__ == "__main__":
    main()
