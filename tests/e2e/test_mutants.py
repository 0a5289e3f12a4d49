"""A seeded sample of the generated mutants. `./dev mutants` tries them all."""

import json
import os
import subprocess
import sys

import pytest

from mutants.judge import Judge, Mutant
from mutants.layer import functions_in
from mutants.library import Library
from mutants.trace import Trace
from support import ROOT, Result

SAMPLE = ("--sample", "6", "--seed", "1")


def mutants(results, *words):
    return subprocess.run(
        [sys.executable, "-m", "mutants", "--mpi", "loaded", "--results", results, *words],
        env=os.environ | {"PYTHONPATH": str(ROOT / "tests" / "e2e")},
        capture_output=True,
        text=True,
    )


def test_a_sample_is_killed_and_not_tried_again(tmp_path):
    first = mutants(tmp_path, *SAMPLE)
    assert first.returncode == 0, first.stdout + first.stderr
    assert "6 mutants, 6 to try" in first.stdout
    assert "6 mutants, 0 to try" in mutants(tmp_path, *SAMPLE).stdout
    beside_records = mutants(tmp_path, "--records", *SAMPLE)
    assert beside_records.returncode == 0, beside_records.stdout + beside_records.stderr
    assert " beside " in beside_records.stdout

    [trace] = tmp_path.glob("*/trace.json")
    callers = json.loads(trace.read_text())["callers"]
    assert callers["MPI_Dims_create"][0].startswith("comm.cart")
    assert len(callers["MPI_Dims_create"]) < 10 < len(callers["MPI_Finalize"])


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return Library(None, tmp_path_factory.mktemp("mutants"))


def verdict(library, function):
    trace = Trace("", {function: ["comm.name.given"]}, {"comm.name.given": 1})
    return Judge(library, trace).judge(Mutant("crash", function)).verdict


def test_a_mutant_that_no_case_meets_survives(library):
    assert verdict(library, "MPI_Dims_create") == "survived"


def test_a_failure_that_needs_no_mutant_kills_none(library, monkeypatch):
    monkeypatch.setattr(library, "run", lambda *_: Result(1, "", ""))
    assert verdict(library, "MPI_Comm_set_name") == "undecided"


def test_only_plain_names_with_a_profiling_twin_go_into_the_layer():
    names = ["MPI_Send", "PMPI_Send", "MPIX_A@@V1", "PMPIX_A@@V1", "MPI_Lone", "MPI_b)", "PMPI_b)"]
    assert functions_in("".join(f"0a T {name}\n" for name in names)) == ["MPIX_A", "MPI_Send"]
