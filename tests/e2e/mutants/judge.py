"""Runs the cases that call a mutant's function, until one of them fails the run."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass

from mutants.library import Library
from mutants.trace import RANKS, Trace

LIKELY_CASES = 8
LEAST_TIMEOUT = 2
# A case's deadline, as a multiple of its time in the traced run.
SLACK = 3

Flags = tuple[object, ...]


@dataclass(frozen=True)
class Mutant:
    kind: str
    function: str

    def __str__(self) -> str:
        return f"{self.kind} {self.function}"


@dataclass
class Outcome:
    # "killed"; "survived"; or "undecided", if the only runs that failed also fail without it
    verdict: str
    evidence: str
    seconds: float
    build: str


class Judge:
    def __init__(self, library: Library, trace: Trace) -> None:
        self._library = library
        self._trace = trace
        self._sound: set[Flags] = set()

    def _selections(self, function: str) -> Iterator[Flags]:
        cases = self._trace.callers[function]
        likely, rest = cases[:LIKELY_CASES], cases[LIKELY_CASES:]
        for ranks, chosen in ((2, likely[:1]), (2, likely[1:]), (RANKS, likely), (RANKS, rest)):
            if chosen:
                longest = max(self._trace.seconds[case] for case in chosen)
                timeout = max(LEAST_TIMEOUT, math.ceil(SLACK * longest))
                filters = (word for case in chosen for word in ("--filter", case))
                yield ("-n", ranks, "--timeout", timeout, *self._library.fail_fast, *filters)

    def _passes_without_mutant(self, flags: Flags) -> bool:
        """Fewer ranks or a short deadline may fail a case by themselves."""
        if flags not in self._sound and self._library.run(flags, {}).code == 0:
            self._sound.add(flags)
        return flags in self._sound

    def judge(self, mutant: Mutant) -> Outcome:
        started = time.monotonic()
        verdict, evidence = "survived", f"{len(self._trace.callers[mutant.function])} cases call it"
        for flags in self._selections(mutant.function):
            result = self._library.run(flags, {"COMMTEST_MUTANT": str(mutant)})
            if result.code != 1:
                if result.code != 0:
                    evidence = f"exit status {result.code}"
                continue
            failed = (
                result.with_status("fail", "error", "crash", "timeout") if result.report else {}
            )
            evidence = f"{next(iter(failed), 'the job')} at {flags[1]} ranks"
            if self._passes_without_mutant(flags):
                verdict = "killed"
                break
            verdict = "undecided"
        return Outcome(verdict, evidence, round(time.monotonic() - started, 2), self._trace.build)
