"""Learns from one default run which cases call which function."""

import collections
import hashlib
import json
import re
import subprocess
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path

from defect_pages import Record, listed, records
from mutants.library import Library
from support import BINARY

RANKS = 4
# The letters of a word that count, so that MPI_Finalized finds attr.finalize.self.
STEM = 5


@dataclass
class Trace:
    build: str  # of commtest
    callers: dict[str, list[str]]  # by function, the likeliest to catch a mutant first
    seconds: dict[str, float]  # by case
    # By record: a case and a function in which it showed, and a kind of mutant that differs from it.
    shown: dict[str, dict[str, str]] = field(default_factory=dict)


def _read_callers(folder: Path, all_cases: list[str]) -> dict[str, dict[str, bool]]:
    """By function, the cases that meet it, and whether they call it or only their job does."""
    callers: dict[str, dict[str, bool]] = collections.defaultdict(dict)
    for calls in folder.glob("*.calls"):
        spec = calls.with_suffix(".input").read_text() or calls.with_suffix(".spec").read_text()
        # The probe of the library has no steps, and precedes every case.
        steps = re.findall(
            r'\["([^"]+)",[0-9]', spec.partition('"steps":')[2].partition('"start_seconds"')[0]
        )
        for line in set(calls.read_text().splitlines()):
            number, function = line.split()
            if 0 <= int(number) < len(steps):
                callers[function][steps[int(number)]] = True
            else:
                callers[function] = dict.fromkeys(steps or all_cases, False) | callers[function]
    return callers


def _kind_unlike(record: Record) -> str:
    """`error` would first make the call, which the record's own defect may end."""
    outcomes = [outcome for trial in record["trials"] for outcome in trial["outcomes"]]
    allowed = {kind for outcome in outcomes for kind in listed(outcome["kind"])}
    return next((kind for kind in ("crash", "hang") if kind not in allowed), "nothing")


def _second_faults(
    cases: dict[str, dict], callers: dict, rows: dict[str, str]
) -> dict[str, dict[str, str]]:
    kinds = {record["id"]: _kind_unlike(record) for record in records()}
    shown: dict[str, dict[str, str]] = {}
    for name, case in cases.items():
        for problem in case.get("problems", []):
            record = problem["known_issue"]
            function = next((f for f in (problem["function"], problem["call"]) if f in callers), "")
            if record and function:
                # Where a case does what is erroneous, a crash or a hang is only a warning.
                kind = "nothing" if rows[name].endswith("a fresh job |") else kinds[record]
                shown.setdefault(record, {"case": name, "function": function, "kind": kind})
    return shown


def _claims() -> dict[str, str]:
    table = subprocess.check_output([BINARY, "list", "--markdown"], text=True)
    return dict(re.findall(r"^\| `([^`]+)` \| (.*)$", table, re.MULTILINE))


def _record(library: Library, build: str) -> Trace:
    with tempfile.TemporaryDirectory() as folder:
        result = library.run(["-n", RANKS], {"COMMTEST_TRACE": folder})
        if result.code != 0:
            raise SystemExit(f"{result.output}{library.name} fails without any mutant")
        cases = result.cases
        callers = _read_callers(Path(folder), list(result.with_status("pass", "warn", "known")))
    if all(len(ids) > 1 for ids in callers.values()):
        raise SystemExit("the trace tells no cases apart: has the spec or the journal changed?")
    claims = _claims()

    def likeliest_first(function: str) -> list[str]:
        words = [word[:STEM] for word in function.lower().split("_")[1:]]

        def cost(case: str) -> tuple[object, ...]:
            return (
                not callers[function][case],
                cases[case]["status"] != "pass",
                not re.search(rf"\b{function}\b", claims.get(case, "")),
                sum(word not in case for word in words),
                cases[case]["seconds"],
                case,
            )

        return sorted(callers[function], key=cost)

    return Trace(
        build,
        {function: likeliest_first(function) for function in sorted(callers)},
        {name: case["seconds"] for name, case in cases.items()},
        _second_faults(cases, callers, claims),
    )


def trace_of(library: Library) -> Trace:
    """The stored one, unless commtest has changed since."""
    build = hashlib.sha256(BINARY.read_bytes()).hexdigest()[:12]
    path = library.folder / "trace.json"
    if path.exists() and (stored := Trace(**json.loads(path.read_text()))).build == build:
        return stored
    trace = _record(library, build)
    draft = path.with_suffix(".new")
    draft.write_text(json.dumps(asdict(trace)))
    draft.replace(path)
    return trace
