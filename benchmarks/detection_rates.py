#!/usr/bin/env python3
"""How often does `commtest compare` cry wolf, and how often does it find a slowdown?

    ./dev exec benchmarks/detection_rates.py pool

Every unchanged run that record_launches.py left in the pool is the base for every other run that
was recorded at least --apart seconds before or after it.
"""

import argparse
import itertools
import json
import statistics
import subprocess
from collections import Counter, defaultdict
from pathlib import Path


def summarise(pairs: list[tuple[Path, Path]]) -> None:
    exits: Counter[int] = Counter()
    found: Counter[str] = Counter()
    changes: defaultdict[str, list[float]] = defaultdict(list)
    for base, new in pairs:
        done = subprocess.run(
            ["commtest", "compare", base, new, "--json", "-"], capture_output=True, check=False
        )
        exits[done.returncode] += 1
        for entry in json.loads(done.stdout)["comparison"]["benchmarks"]:
            found[entry["name"]] += entry["verdict"] == "regression"
            changes[entry["name"]].append(entry["adjusted"]["change"])
    print(f"  {len(pairs)} comparisons; by exit status: {dict(sorted(exits.items()))}")
    for name, values in changes.items():
        print(
            f"  {name}: {found[name]} regressions; adjusted change"
            f" {statistics.mean(values):+.1%}, standard deviation {statistics.pstdev(values):.1%}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pool", type=Path)
    parser.add_argument("--apart", type=int, default=240)
    options = parser.parse_args()
    bases = sorted((options.pool / "0").iterdir())
    for folder in sorted(options.pool.iterdir(), key=lambda path: int(path.name)):
        runs = sorted(folder.iterdir())
        print(f"{folder.name}% slower, {len(runs)} runs")
        pairs = itertools.product(bases, runs)
        summarise([(a, b) for a, b in pairs if abs(int(a.stem) - int(b.stem)) >= options.apart])


if __name__ == "__main__":
    main()
