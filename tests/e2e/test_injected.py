"""Tests the tester: each row of tests/faults/*/faults.tsv against the suite of its area.

A defect names the case that must catch it, and the kind of problem. An oddity is legal, and names
the cases that must not blame it; if it has a problem, they must warn of that. Without --slow, a seeded third of the rows run.
"""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from injected import DEFECTS, ODDITIES, name_of
from support import ROOT, Commtest, fault, library_is

GOOD = ("pass", "warn")

# The layers change what this library does; on another, a defect may sit in a call it lacks.
pytestmark = pytest.mark.skipif(not library_is("Open MPI 5"), reason="written for Open MPI 5")


def sampled(rows):
    quick = random.Random(1).sample(rows, len(rows) // 3)
    return [pytest.param(row, marks=[] if row in quick else pytest.mark.slow) for row in rows]


def with_fault(folder, row):
    # A few defects also hang their case, after the check that catches them.
    timeout = ["--timeout", 10] if row["kind"] == "defect" else []
    flags = ["-n", 4, "--filter", row["cases"], *timeout]
    return Commtest(folder).run(*flags, env=fault(row["area"], row["name"]))


@pytest.fixture(scope="module")
def runs(request, tmp_path_factory):
    """Most of each run is its launch, so a few of the selected ones run at a time."""
    parameters = (getattr(item, "callspec", None) for item in request.session.items)
    chosen = [spec.params["injected"] for spec in parameters if spec and "injected" in spec.params]
    with ThreadPoolExecutor(3) as pool:
        yield {
            name_of(row): pool.submit(with_fault, tmp_path_factory.mktemp("fault"), row)
            for row in chosen
        }


@pytest.fixture(scope="module")
def without_faults(tmp_path_factory):
    filters = [word for row in DEFECTS for word in ("--filter", row["cases"])]
    return Commtest(tmp_path_factory.mktemp("sound")).run("-n", 4, *filters)


@pytest.mark.parametrize("injected", sampled(DEFECTS), ids=name_of)
def test_a_defect_is_caught_by_its_case_as_its_kind(without_faults, runs, injected):
    assert without_faults.cases[injected["cases"]]["status"] in (*GOOD, "known")
    result = runs[name_of(injected)].result()
    problems = result.cases[injected["cases"]].get("problems", [])
    failures = [p["kind"] for p in problems if p["status"] == "fail" and not p["known_issue"]]
    assert injected["problem"] in failures, result.output
    assert result.code == 1


@pytest.mark.parametrize("injected", sampled(ODDITIES), ids=name_of)
def test_a_legal_oddity_fails_nothing(runs, injected):
    result = runs[name_of(injected)].result()
    assert result.code == 0, result.output
    assert result.with_status(*GOOD, "known"), "no case ran"
    problems = [p for case in result.cases.values() for p in case.get("problems", [])]
    assert injected["problem"] in ["-", *(p["kind"] for p in problems if not p["known_issue"])]


def test_the_set_is_as_large_as_the_readme_says():
    assert f"all {len(DEFECTS)} injected defects" in " ".join(
        (ROOT / "README.md").read_text().split()
    )
    assert len(ODDITIES) >= 10
