"""--baseline: the problems of an earlier report are known, and no others."""

import json

import pytest

from support import ROOT, fault, library_is

pytestmark = pytest.mark.any_mpi

CASE = ["--filter", "op.sum.signed"]
FIRST = fault("op", "allreduce-wrong-on-last-rank")
SECOND = fault("op", "scan-writes-past-end")


@pytest.fixture
def baseline(commtest):
    result = commtest.run("-n", 2, *CASE, env=FIRST)
    assert result.code == 1
    return ["--baseline", result.path]


def test_its_problems_are_known_also_at_another_size(commtest, baseline):
    for ranks in (2, 3):
        result = commtest.run("-n", ranks, *CASE, *baseline, env=FIRST)
        (case,) = result.cases.values()
        assert (result.code, case["status"], case["raw_status"]) == (0, "known", "fail")
        assert bool(result.findings("baseline-differs")) == (ranks == 3)
        assert "1 case fails as in the baseline" in result.stdout
        assert "known defect" not in result.stdout
    assert commtest.run("-n", 2, *CASE, *baseline, "--strict", env=FIRST).code == 1


@pytest.mark.parametrize("other", [SECOND, fault("op", "first-of-several-is-off")])
def test_another_problem_in_the_same_case_fails_here_and_in_compare(commtest, baseline, other):
    result = commtest.run("-n", 2, *CASE, *baseline, env=other)
    assert (result.code, result.cases["op.sum.signed"]["status"]) == (1, "fail")
    assert commtest.plain("compare", baseline[1], result.path).code == 1


def test_what_is_fixed_is_listed(commtest, baseline):
    result = commtest.run("-n", 2, *CASE, *baseline)
    assert result.code == 0
    (finding,) = result.findings("fixed")
    assert "MPI_Allreduce with MPI_SUM" in finding["message"]
    assert "op.sum.signed no longer shows" in result.stdout


def test_a_crash_of_the_baseline_is_known_under_mpirun_too(commtest):
    crash = fault("survival", "segfault") | {
        "COMMTEST_FAULT_IN": "case",
        "COMMTEST_FAULT_RANK": "1",
    }
    flags = ["--filter", "op.minloc.tie", *CASE]
    before = commtest.run("-n", 2, *flags, env=crash)
    result = commtest.run(*flags, "--baseline", before.path, prefix=["mpirun", "-n", 2], env=crash)
    assert result.code == 0, result.output
    assert [case["status"] for case in result.cases.values()] == ["pass", "known"]


@pytest.mark.skipif(not library_is("Open MPI 5.0.11"), reason="the stored report is of that one")
def test_a_report_of_release_0_1_serves(commtest):
    stored = ["--baseline", ROOT / "tests/fixtures/v1/report-tests.json"]
    assert commtest.run("-n", 2, *CASE, *stored).findings("fixed")
    assert commtest.run("-n", 2, *CASE, *stored, env=FIRST).with_status("known")
    assert commtest.run("-n", 2, *CASE, *stored, env=SECOND).code == 1


@pytest.mark.skipif(not library_is("Open MPI 5.0.11"), reason="the stored report is of that one")
def test_a_report_of_release_0_2_serves(commtest):
    stored = ["--baseline", ROOT / "tests/fixtures/v1/report-problems.json"]
    assert commtest.run("-n", 2, *CASE, *stored, env=FIRST).code == 0
    assert commtest.run("-n", 2, *CASE, *stored, env=SECOND).code == 1
    scans = ["-n", 2, "--filter", "op.scan.megabytes", *stored]
    assert commtest.run(*scans, "--fail-fast", env=fault("trials", "scan-segfaults")).code == 1
    aborted = commtest.run(*scans, env=fault("trials", "long-scan-aborts"))
    assert aborted.cases["op.scan.megabytes"]["problems"][0]["known_issue"] == "baseline"


def test_a_report_with_no_results_is_refused(commtest, tmp_path, baseline):
    report = json.loads(baseline[1].read_text()) | {"cases": []}
    (tmp_path / "empty.json").write_text(json.dumps(report))
    result = commtest.plain("-n", 2, *CASE, "--baseline", "empty.json")
    assert result.code == 2
    assert "empty.json holds no result of any case" in result.stderr
