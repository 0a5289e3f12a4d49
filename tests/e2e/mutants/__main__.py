"""`./dev mutants`: changes each MPI function that a default run calls, and expects a failure.

The results stay in build/mutants, and a mutant that has one for this build of commtest is not tried
again. The exit status is 0 if just the legal mutants survive.
"""

import argparse
import collections
import csv
import fnmatch
import json
import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict
from pathlib import Path

from mutants.judge import Judge, Mutant, Outcome
from mutants.layer import KINDS
from mutants.library import Library
from mutants.trace import Trace, trace_of
from support import ROOT, dev

LIBRARIES = ("openmpi=5.0.11", "mpich=5.0.2", "impi_rt=2021.17")


def legal_mutants(library: Library) -> set[Mutant]:
    lines = Path(__file__).with_name("legal.tsv").read_text().splitlines()
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    return {
        Mutant(row["kind"], row["function"])
        for row in rows
        if re.fullmatch(row["libraries"], library.name)
    }


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev mutants", description=__doc__)
    add = parser.add_argument
    add("functions", nargs="*", metavar="GLOB", help="just these functions, such as 'MPI_Cart_*'")
    add(
        "--mpi",
        action="append",
        help="a conda-forge package, a prefix, or `loaded` for the one on PATH; may be repeated "
        f"(default: {', '.join(LIBRARIES)})",
    )
    add("--kind", action="append", choices=KINDS, help="may be repeated (default: all)")
    add(
        "--records",
        action="store_true",
        help="a different fault in the call of each record that shows",
    )
    add("--sample", type=int, metavar="N", help="just N of the mutants, drawn for each library")
    add("--seed", type=int, default=1, help="of the sample (default: 1)")
    add("--keep-kills", action="store_true", help="also skip mutants that an earlier build killed")
    add("--jobs", type=int, default=3, metavar="N", help="mutants at a time (default: 3)")
    add("--results", type=Path, default=ROOT / "build" / "mutants", metavar="DIR")
    return parser.parse_args()


def prefix_of(mpi: str) -> str | None:
    if mpi == "loaded":
        return None
    return str(Path(mpi).resolve()) if "/" in mpi else dev("prefix", mpi)[0]


def choose(trace: Trace, options: argparse.Namespace) -> list[Mutant]:
    if options.records:
        every = [Mutant(one["kind"], one["function"], name) for name, one in trace.shown.items()]
    else:
        every = [Mutant(kind, function) for function in trace.callers for kind in KINDS]
    mutants = [
        mutant
        for mutant in every
        if any(fnmatch.fnmatchcase(mutant.function, glob) for glob in options.functions or ["*"])
        and mutant.kind in (options.kind or KINDS)
    ]
    if options.sample is not None and options.sample < len(mutants):
        return random.Random(options.seed).sample(mutants, options.sample)
    return mutants


def read_outcomes(path: Path) -> dict[Mutant, Outcome]:
    """The last line about a mutant stands."""
    rows = map(json.loads, path.read_text().splitlines() if path.exists() else [])
    return {Mutant(**row["mutant"]): Outcome(**row["outcome"]) for row in rows}


def try_mutants(library: Library, options: argparse.Namespace) -> dict[Mutant, Outcome]:
    trace = trace_of(library)
    chosen = choose(trace, options)
    if not chosen:
        raise SystemExit(f"no mutant is chosen: a run on {library.name} calls no such function")
    path = library.folder / "outcomes.jsonl"
    outcomes = read_outcomes(path)

    def is_settled(old: Outcome) -> bool:
        if old.build == trace.build:
            return old.verdict != "undecided"
        return options.keep_kills and old.verdict == "killed"

    due = [one for one in chosen if one not in outcomes or not is_settled(outcomes[one])]
    print(f"{library.name}: {len(chosen)} mutants, {len(due)} to try", flush=True)
    judge = Judge(library, trace)
    pool = ThreadPoolExecutor(options.jobs)
    try:
        running = {pool.submit(judge.judge, mutant): mutant for mutant in due}
        for done in as_completed(running):
            mutant = running[done]
            outcome = outcomes[mutant] = done.result()
            with path.open("a") as file:
                print(json.dumps({"mutant": asdict(mutant), "outcome": asdict(outcome)}), file=file)
            print(f"  {outcome.verdict:9} {mutant}: {outcome.evidence}", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    return {mutant: outcomes[mutant] for mutant in chosen}


def summarise(library: Library, outcomes: dict[Mutant, Outcome]) -> bool:
    """Returns whether all is as it should be."""
    legal = legal_mutants(library)
    counts: collections.Counter[str] = collections.Counter()
    for mutant, outcome in outcomes.items():
        verdict = outcome.verdict
        if mutant in legal:
            verdict = {"survived": "legal", "killed": "legal but killed"}.get(verdict, verdict)
        counts[verdict] += 1
        if verdict not in ("killed", "legal"):
            print(f"{verdict.upper()}: {mutant}: {outcome.evidence}")
    print(f"{library.name}:", ", ".join(f"{n} {verdict}" for verdict, n in counts.most_common()))
    return counts.keys() <= {"killed", "legal"}


def main() -> int:
    options = parse_options()
    good = True
    for mpi in options.mpi or LIBRARIES:
        library = Library(prefix_of(mpi), options.results.resolve())
        good &= summarise(library, try_mutants(library, options))
    return 0 if good else 1


if __name__ == "__main__":
    sys.exit(main())
