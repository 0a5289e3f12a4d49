#!/usr/bin/env python3
"""How often does `commtest compare` cry wolf, and how often does it find a slowdown?

    ./dev build && ./dev exec benchmarks/compare_rates.py reports 0:40 20:10

A comparison has two runs of its own. All bases are recorded first, so that the machine has time to
change before the new side.
"""

import json
import os
import subprocess
from pathlib import Path

from rates import Tally, Trial, parser_of, planned_trials, slowed_by

BENCH = ["commtest", "bench", "--filter", "allreduce/*", "--sizes", "4K,1M", "--launches", "10"]


def record(trial: Trial, side: str, variables: dict[str, str]) -> Path:
    path = trial.report.parent / side / trial.report.name
    path.parent.mkdir(exist_ok=True)
    subprocess.run(
        [*BENCH, "--json", path], env=os.environ | variables, stdout=subprocess.DEVNULL, check=True
    )
    return path


def main() -> None:
    trials = planned_trials(parser_of(__doc__).parse_args())
    bases = [record(trial, "base", slowed_by(0)) for trial in trials]
    tally = Tally()
    for trial, base in zip(trials, bases, strict=True):
        new = record(trial, "new", slowed_by(trial.percent))
        done = subprocess.run(
            ["commtest", "compare", base, new, "--json", trial.report],
            stdout=subprocess.DEVNULL,
            check=False,
        )
        comparison = json.loads(trial.report.read_text())["comparison"]
        tally.add(trial, done.returncode, comparison["benchmarks"])
    tally.print()


if __name__ == "__main__":
    main()
