"""Runs the cases that call a mutant's function, until one of them fails the run."""

import math
import time
from dataclasses import dataclass

from mutants.library import Library
from mutants.trace import RANKS, Trace
from support import Result

LIKELY_CASES = 8
LEAST_TIMEOUT = 2
# A case's deadline, as a multiple of its time in the traced run.
SLACK = 3

FAILING = ("fail", "error", "crash", "timeout")


@dataclass(frozen=True)
class Mutant:
    kind: str
    function: str
    record: str = ""  # if there is one, only the case in which it showed may kill the mutant

    def __str__(self) -> str:
        return f"{self.kind} {self.function}" + (f" beside {self.record}" if self.record else "")


@dataclass(frozen=True)
class Selection:
    ranks: int
    cases: tuple[str, ...]
    # Without --timeout, so that the hangs that records expect get their short wait.
    has_usual_deadline: bool = False

    def __str__(self) -> str:
        more = f" and {len(self.cases) - 1} more" if len(self.cases) > 1 else ""
        return f"{self.cases[0]}{more} at {self.ranks} ranks"


@dataclass
class Outcome:
    # "killed"; "survived"; or "undecided", if a run failed, but not for sure because of the mutant
    verdict: str
    evidence: str
    seconds: float
    build: str


class Judge:
    def __init__(self, library: Library, trace: Trace) -> None:
        self._library = library
        self._trace = trace
        self._sound: set[Selection] = set()

    def _selections(self, mutant: Mutant) -> list[Selection]:
        if mutant.record:
            case = self._trace.shown[mutant.record]["case"]
            return [Selection(RANKS, (case,), has_usual_deadline=mutant.kind == "crash")]
        cases = tuple(self._trace.callers[mutant.function])
        likely, rest = cases[:LIKELY_CASES], cases[LIKELY_CASES:]
        rounds = ((2, likely[:1]), (2, likely[1:]), (RANKS, likely), (RANKS, rest))
        return [Selection(ranks, chosen) for ranks, chosen in rounds if chosen]

    def _run(self, selection: Selection, mutant: Mutant | None) -> Result:
        longest = max(self._trace.seconds[case] for case in selection.cases)
        timeout = max(LEAST_TIMEOUT, math.ceil(SLACK * longest))
        deadline = [] if selection.has_usual_deadline else ["--timeout", timeout]
        filters = (word for case in selection.cases for word in ("--filter", case))
        return self._library.run(
            ["-n", selection.ranks, *deadline, "--fail-fast", *filters],
            {"COMMTEST_MUTANT": f"{mutant.kind} {mutant.function}"} if mutant else {},
        )

    def _passes_without_mutant(self, selection: Selection) -> bool:
        if selection not in self._sound and self._run(selection, None).code == 0:
            self._sound.add(selection)
        return selection in self._sound

    def _killer(self, mutant: Mutant, selection: Selection, failure: Result) -> Selection | None:
        """Fewer ranks, or a short deadline on a busy machine, may fail a case by themselves."""
        failed = failure.with_status(*FAILING) if failure.report else {}
        late = any(case["status"] == "timeout" for case in failed.values())
        if len(selection.cases) == 1 and (mutant.kind == "hang" or not late):
            return selection if self._passes_without_mutant(selection) else None
        alone = [Selection(selection.ranks, (case,)) for case in list(failed)[:1]]
        for again in dict.fromkeys([*alone, selection]):
            if self._run(again, mutant).code == 1 and self._passes_without_mutant(again):
                return again
        return None

    def judge(self, mutant: Mutant) -> Outcome:
        started = time.monotonic()
        verdict, evidence = "survived", f"{len(self._trace.callers[mutant.function])} cases meet it"
        for selection in self._selections(mutant):
            result = self._run(selection, mutant)
            if result.code == 1 and (killer := self._killer(mutant, selection, result)):
                verdict, evidence = "killed", str(killer)
                break
            if result.code == 1:
                verdict, evidence = "undecided", str(selection)
            elif result.code != 0 and verdict == "survived":
                evidence = f"exit status {result.code}"
        return Outcome(verdict, evidence, round(time.monotonic() - started, 2), self._trace.build)
