"""What the scripts for rates share: a plan of comparisons, and their tally.

Each PERCENT:COUNT asks for so many fresh comparisons, with MPI_Allreduce slowed through PMPI on the
new side. The kinds are mixed in time, and their reports stay in the folder.
"""

import argparse
import os
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Trial:
    percent: int
    report: Path


def slowed_by(percent: int) -> dict[str, str]:
    """The variables of a side. The base has the layer too, or its own cost would count."""
    return {
        "LD_PRELOAD": f"{os.environ['COMMTEST_BUILD']}/lib/libfaults_bench.so",
        "COMMTEST_FAULT": "slow",
        "COMMTEST_SLOWDOWN": str(percent),
    }


def parser_of(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, epilog=__doc__.split("\n\n")[1])
    parser.add_argument("folder", type=Path)
    parser.add_argument("plans", nargs="+", metavar="PERCENT:COUNT")
    return parser


def planned_trials(options: argparse.Namespace) -> list[Trial]:
    options.folder.mkdir(parents=True, exist_ok=True)
    plans = [[int(number) for number in plan.split(":")] for plan in options.plans]
    order = sorted(
        (turn / count, percent, turn) for percent, count in plans for turn in range(count)
    )
    return [Trial(percent, options.folder / f"{percent}-{turn}.json") for _, percent, turn in order]


class Tally:
    def __init__(self) -> None:
        self.exits: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.verdicts: defaultdict[tuple[int, str], Counter[str]] = defaultdict(Counter)

    def add(self, trial: Trial, status: int, benchmarks: list[dict[str, Any]]) -> None:
        self.exits[trial.percent][status] += 1
        for entry in benchmarks:
            self.verdicts[trial.percent, entry["name"]][entry["verdict"]] += 1

    def print(self) -> None:
        for percent, counts in sorted(self.exits.items()):
            print(f"{percent}% slower, by exit status: {dict(sorted(counts.items()))}")
            for (own, name), verdicts in self.verdicts.items():
                if own == percent:
                    print(f"  {name}: {dict(verdicts)}")
