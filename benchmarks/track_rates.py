#!/usr/bin/env python3
"""How often is a night of `commtest track` red or undecided, unchanged and slowed through PMPI?

    ./dev build && ./dev exec benchmarks/track_rates.py reports 0:30 20:10 --drift 2
    ./dev exec benchmarks/track_rates.py beside 0:4 5:10 --suite none \\
        --base-mpi "$(./dev prefix openmpi=5.0.10)"

The unchanged nights follow each other in one folder. Each slowed one has a copy of that folder as
it is by then. The other flags of `track` are the default.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

from rates import Tally, parser_of, planned_trials, slowed_by

MOST_DRIFT = 1.5


class Nights:
    def __init__(self, base: str | None, suite: str | None) -> None:
        given = {"--base-mpi": base, "--suite": suite}
        self._flags = ["--quiet", *(f"{flag}={value}" for flag, value in given.items() if value)]
        self._spared = {"COMMTEST_SPARED": base} if base else {}

    def run(self, folder: Path, percent: int, *flags: str | Path) -> int:
        command = ["commtest", "track", folder, *self._flags, *flags]
        variables = {**os.environ, **self._spared, **slowed_by(percent)}
        return subprocess.run(command, env=variables).returncode


def main() -> None:
    parser = parser_of(__doc__)
    parser.add_argument("--base-mpi", help="a prefix; that library is not slowed")
    parser.add_argument("--suite", help="as for track; `none` saves time")
    parser.add_argument("--drift", type=int, metavar="PERCENT", help="then slow each night more")
    options = parser.parse_args()
    trials = planned_trials(options)
    nights = Nights(options.base_mpi, options.suite)
    unchanged = options.folder / "unchanged"
    if nights.run(unchanged, 0) != 0:
        print("the first night was not good, so the next is accepted")
        nights.run(unchanged, 0, "--accept")
    tally = Tally()
    for trial in trials:
        folder = unchanged
        if trial.percent:
            folder = shutil.copytree(unchanged, trial.report.with_suffix(""))
        status = nights.run(folder, trial.percent, "--json", trial.report)
        section = json.loads(trial.report.read_text()).get(
            "ab" if options.base_mpi else "comparison", {}
        )
        tally.add(trial, status, section.get("benchmarks", []))
    tally.print()
    if options.drift:
        factor = 1.0
        while factor < MOST_DRIFT:
            percent = round(100 * (factor - 1))
            if nights.run(options.folder / "drift", percent) == 1:
                break
            factor *= 1 + options.drift / 100
        print(
            f"the drift {'was red' if factor < MOST_DRIFT else 'was never red, even'} at {percent}%"
        )


if __name__ == "__main__":
    main()
