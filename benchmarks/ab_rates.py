#!/usr/bin/env python3
"""How often does `commtest ab` cry wolf, and how often does it find a slowdown?

./dev build && ./dev exec benchmarks/ab_rates.py reports 0:40 3:10 5:10
"""

import json
import subprocess

from rates import Tally, parser_of, planned_trials, slowed_by

AB = ["commtest", "ab", "--suite=none", "--filter=allreduce/*", "--sizes=4K,1M", "--launches=10"]


def main() -> None:
    tally = Tally()
    for trial in planned_trials(parser_of(__doc__).parse_args()):
        flags = [
            f"--{side}-env={name}={value}"
            for side, percent in (("base", 0), ("new", trial.percent))
            for name, value in slowed_by(percent).items()
        ]
        done = subprocess.run(
            [*AB, *flags, "--json", trial.report], stdout=subprocess.DEVNULL, check=False
        )
        tally.add(trial, done.returncode, json.loads(trial.report.read_text())["ab"]["benchmarks"])
    tally.print()


if __name__ == "__main__":
    main()
