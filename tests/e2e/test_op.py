"""The op suite on the real library, and how it words what tests/faults/op injects."""

import re

import pytest

from support import ROOT, fault, library_is


def only_case(result):
    (case,) = result.cases.values()
    return case


def problems(case):
    return [line for line in case["message"].splitlines() if not line.startswith("rerun:")]


@pytest.mark.any_mpi
def test_the_suite_finds_only_known_defects(commtest):
    result = commtest.run("-n", 2, "--suite", "op")
    assert result.code == 0, result.output
    assert result.cases["op.minloc.tie"]["status"] == "pass"
    assert result.findings("stale-known-issue") == []


@pytest.mark.slow
@pytest.mark.parametrize("ranks", [1, 3, 4, 7])
def test_other_numbers_of_ranks(commtest, ranks):
    result = commtest.run("-n", ranks, "--suite", "op")
    assert result.code == 0, result.output


def test_a_wrong_result_on_the_last_rank_is_named(commtest):
    result = commtest.run(
        "-n", 4, "--filter", "op.sum.signed", env=fault("op", "allreduce-wrong-on-last-rank")
    )
    assert result.code == 1
    assert "op.sum.signed" in result.output
    (problem,) = problems(only_case(result))
    assert problem.startswith("MPI_Allreduce with MPI_SUM on MPI_INT: gives a wrong result")
    assert "(rank 3 " in problem
    shown = re.search(r"inputs \{(.*?)\}, expected (-?\d+), observed (-?\d+)", problem)
    inputs, expected, observed = shown.groups()
    assert sum(map(int, inputs.split(","))) == int(expected) == int(observed) ^ 1


@pytest.mark.parametrize(
    ("name", "case", "problem"),
    [
        (
            "local-max-of-int16-is-unsigned",
            "op.max.signed",
            "MPI_MAX on MPI_INT16_T: compares with the wrong signedness",
        ),
        (
            "scan-writes-past-end",
            "op.sum.signed",
            "MPI_Scan with MPI_SUM on MPI_SHORT: writes past the end of recvbuf",
        ),
    ],
)
def test_one_defect_is_one_diagnosed_problem(commtest, name, case, problem):
    result = commtest.run("-n", 2, "--filter", case, env=fault("op", name))
    assert [line.split(" [")[0] for line in problems(only_case(result))] == [problem]


@pytest.mark.skipif(not library_is("Open MPI"), reason="the defect is Open MPI's")
def test_a_known_defect_hides_no_other_on_the_same_operator_and_type(commtest):
    selection = ("-n", 2, "--filter", "op.min.address")
    assert only_case(commtest.run(*selection))["status"] == "known"
    result = commtest.run(*selection, env=fault("op", "scan-wrong-on-offset"))
    assert only_case(result)["status"] == "fail"
    assert "MPI_MIN on MPI_OFFSET: gives a wrong result [MPI_Scan(" in only_case(result)["message"]


def test_a_rank_table_adds_its_communicators(commtest):
    table = ROOT / "ranktables" / "one_server_4.json"
    result = commtest.run("-n", 4, "--ranktable", table, "--filter", "op.comm.table")
    assert only_case(result)["status"] == "pass"


def test_thorough_makes_more_checks(commtest):
    selection = ("-n", 2, "--filter", "op.bor.byte")
    pairwise = only_case(commtest.run(*selection))
    full = only_case(commtest.run(*selection, "--thorough"))
    assert full["status"] == "pass"
    assert full["checks"] > 4 * pairwise["checks"]
