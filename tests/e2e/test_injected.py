"""Tests the tester: each row of tests/faults/*/faults.tsv against the suite of its area."""

import csv
import functools
import tempfile
from pathlib import Path

import pytest

from support import ROOT, Commtest, fault, library_is

GOOD = ("pass", "warn")
BAD = ("fail", "crash", "timeout", "error")


def rows(kind):
    for table in sorted(ROOT.glob("tests/faults/*/faults.tsv")):
        area = table.parent.name
        for row in csv.DictReader(table.read_text().splitlines(), delimiter="\t", quoting=3):
            if row["kind"] == kind:
                marks = [] if row["quick"] == "yes" else [pytest.mark.slow]
                yield pytest.param(area, row, id=f"{area}-{row['name']}", marks=marks)


# The layers change what this library does; on another, a defect may sit in a call it lacks.
pytestmark = pytest.mark.skipif(not library_is("Open MPI 5"), reason="written for Open MPI 5")


@functools.cache
def without_fault(cases):
    with tempfile.TemporaryDirectory() as folder:
        result = Commtest(Path(folder)).run("-n", 4, "--filter", cases)
    assert result.code == 0, result.output
    return result


def with_fault(commtest, area, row):
    return commtest.run("-n", 4, "--filter", row["filter"], env=fault(area, row["name"]))


@pytest.mark.parametrize(("area", "row"), list(rows("defect")))
def test_a_defect_fails_a_case_that_passed(commtest, area, row):
    result = with_fault(commtest, area, row)
    passed = without_fault(row["filter"]).with_status(*GOOD)
    assert passed.keys() & result.with_status(*BAD).keys(), result.output
    assert result.code == 1


@pytest.mark.parametrize(("area", "row"), list(rows("oddity")))
def test_a_legal_oddity_fails_nothing(commtest, area, row):
    result = with_fault(commtest, area, row)
    assert result.code == 0, result.output
    assert result.with_status(*GOOD), "no case ran"


def test_the_set_is_as_large_as_the_docs_say():
    assert len(list(rows("defect"))) >= 60
    assert len(list(rows("oddity"))) >= 10
