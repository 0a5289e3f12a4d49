"""A crash costs one trial, and nothing hides behind a known defect."""

import json

import pytest

from support import dev, fault, library_is, needs_ulfm

SCAN = "op.scan.sizes"
SWEEP = ["-n", 2, "--filter", SCAN]


def broken(name):
    return fault("trials", name)


def with_record(folder, **changes):
    record = {
        "id": "site-long-scan",
        "reason": "MPI_Scan aborts for long vectors.",
        "impact": "crash",
        "functions": ["MPI_Scan"],
        "libraries": {"Open MPI": {}, "MPICH": {}},
        "workaround": {"SITE_SCAN": "linear"},
        "trials": [
            {
                "case": "op.*",
                "function": "MPI_Scan",
                "arguments": {"count": {"from": 30001}},
                "outcomes": [{"kind": "crash", "signal": "SIGABRT", "step": "call"}],
            }
        ],
    }
    document = {"format": "commtest-known-issues", "version": 2, "issues": [record | changes]}
    (folder / "known.json").write_text(json.dumps(document))
    return [*SWEEP, "--known-issues", "known.json"]


@pytest.mark.any_mpi
def test_a_crash_costs_one_trial(commtest):
    sound = commtest.run(*SWEEP).cases[SCAN]
    result = commtest.run(*SWEEP, env=broken("long-scan-aborts"))
    case = result.cases[SCAN]
    assert (result.code, case["status"]) == (1, "crash")
    assert case["trials"] == sound["trials"]
    crashes = [problem for problem in case["problems"] if problem["kind"] == "crash"]
    assert len(crashes) > 1
    for crash in crashes:
        assert (crash["function"], crash["step"], crash["signal"]) == (
            "MPI_Scan",
            "call",
            "SIGABRT",
        )
        assert int(crash["arguments"]["count"]) > 30000


def test_a_library_that_exits_is_caught_in_its_call(commtest):
    result = commtest.run(*SWEEP, "--fail-fast", env=broken("scan-exits"))
    crash = result.cases[SCAN]["problems"][0]
    assert crash["signal"] == "exit"
    assert "called exit() in or after MPI_Scan " in crash["symptom"]


@pytest.mark.any_mpi
def test_a_write_after_an_error_harms_no_later_trial(commtest):
    flags = ["-n", 2, "--no-known-issues", "--filter", "coll.bcast.sizes"]
    case = commtest.run(*flags, env=broken("bcast-writes-after-its-error")).cases[flags[-1]]
    assert [problem["kind"] for problem in case["problems"]] == ["wrong-error"]


def test_a_function_that_always_crashes_leaves_trials_not_reached(commtest):
    trials = commtest.run(*SWEEP, env=broken("scan-segfaults")).cases[SCAN]["trials"]
    assert trials["not_reached"] > 0
    assert trials["run"] > 100, "the other forms of MPI_Scan still run"


@pytest.mark.any_mpi
def test_a_witness_blocks_only_what_it_has_shown(commtest, tmp_path):
    flags = with_record(tmp_path)
    result = commtest.run(*flags, env=broken("long-scan-aborts"))
    case = result.cases[SCAN]
    assert (result.code, case["status"], len(case["problems"])) == (0, "known", 1), result.output
    assert case["trials"]["blocked"] > 0
    assert result.report["defects"] == [
        {
            "id": "site-long-scan",
            "impact": "crash",
            "functions": ["MPI_Scan"],
            "fixed": None,
            "workaround": {"SITE_SCAN": "linear"},
        }
    ]
    sound = commtest.run(*flags).cases[SCAN]
    assert (sound["status"], sound["trials"]["blocked"]) == ("pass", 0)
    assert sound["trials"]["run"] == sum(case["trials"].values())


@pytest.mark.parametrize("other", ["long-scan-segfaults", "scan-aborts"])
def test_a_record_excuses_no_other_signal_and_no_other_trial(commtest, tmp_path, other):
    assert commtest.run(*with_record(tmp_path), "--fail-fast", env=broken(other)).code == 1


@pytest.mark.parametrize(
    ("libraries", "words"),
    [
        ({"Open MPI": {"fixed": "1.0"}, "MPICH": {"fixed": "1.0"}}, "regression of site-long-scan"),
        ({"Another MPI": {}}, "as in site-long-scan"),
    ],
)
def test_a_record_that_does_not_hold_names_the_failure(commtest, tmp_path, libraries, words):
    flags = with_record(tmp_path, libraries=libraries)
    result = commtest.run(*flags, "--fail-fast", env=broken("long-scan-aborts"))
    assert result.code == 1
    assert words in result.stdout


def test_a_baseline_excuses_its_own_crashes_and_no_others(commtest):
    before = ["--baseline", commtest.run(*SWEEP, env=broken("long-scan-aborts")).path]
    assert commtest.run(*SWEEP, *before, env=broken("long-scan-aborts")).code == 0
    for other in ("scan-segfaults", "long-scan-segfaults", "scan-aborts"):
        assert commtest.run(*SWEEP, *before, "--fail-fast", env=broken(other)).code == 1, other


def test_nor_does_the_base_side_of_ab(commtest):
    layer = broken("long-scan-aborts")
    result = commtest.run(
        *("ab", "--suite", "op", "--filter", "barrier", "--launches", 1),
        *("--new-env", "COMMTEST_FAULT=long-scan-segfaults"),
        env=layer,
    )
    assert result.code == 1
    assert SCAN in result.findings("new-problem")[0]["ids"]


@pytest.mark.skipif(not library_is("Open MPI 5.0.11"), reason="the records are this library's")
@pytest.mark.parametrize(
    ("name", "cases"),
    [
        ("pready-does-nothing", "p2p.partitioned.equal"),
        ("cart-map-gives-12345", "comm.cart.reorder"),
    ],
)
def test_a_fault_beside_a_built_in_record_fails(commtest, name, cases):
    flags = ["-n", 4, "--filter", cases, "--timeout", 3, "--fail-fast"]
    assert commtest.run(*flags, env=broken(name)).code == 1


@pytest.mark.any_mpi
@pytest.mark.skipif(not library_is("MPICH 5.0.2"), reason="the layer must be of Intel's family")
def test_so_it_does_on_intel_mpi(commtest):
    flags = ["--mpi", dev("prefix", "impi_rt=2021.17")[0], "-n", 2]
    flags += ["--filter", "coll.alltoall.sizes"]
    assert commtest.run(*flags).code == 0
    result = commtest.run(*flags, env=broken("alltoall-init-moves-nothing"))
    assert (result.code, result.cases["coll.alltoall.sizes"]["status"]) == (1, "fail")


@pytest.mark.skipif(not library_is("Open MPI 5.0.11"), reason="the record is this library's")
def test_no_known_issues_excuses_nothing(commtest):
    flags = ["-n", 2, "--filter", "op.min.address"]
    assert commtest.run(*flags).code == 0
    assert commtest.run(*flags, "--no-known-issues").code == 1
    assert commtest.plain(*flags, "--no-known-issues", "--baseline", "r.json").code == 2


def test_fail_fast_stops_at_the_first_new_problem(commtest):
    wrong = fault("op", "allreduce-wrong-on-last-rank")
    result = commtest.run("-n", 2, "--suite", "op", "--fail-fast", env=wrong)
    assert result.code == 1
    assert len(result.with_status("not-run")) > 100


@pytest.mark.any_mpi
def test_an_abort_with_code_0_fails_under_mpirun(commtest):
    how = {"prefix": ["mpirun", "-n", 2], "env": broken("scan-calls-abort-with-0")}
    result = commtest.run("--filter", SCAN, "--fail-fast", **how)
    assert result.code == 1
    assert "FAIL" in result.stdout


@needs_ulfm
def test_a_death_fails_under_mpirun_with_fault_tolerance(commtest):
    how = {"prefix": ["mpirun", "--with-ft", "ulfm", "-n", 2], "env": broken("scan-segfaults")}
    result = commtest.run("--filter", SCAN, "--fail-fast", **how)
    assert (result.code, result.cases[SCAN]["status"]) == (1, "crash")


@pytest.mark.slow
def test_the_number_of_trials_stops_growing_at_eight_ranks(commtest):
    def trials(ranks):
        suites = ["--suite", "p2p,datatype,comm,coll,op"]
        cases = commtest.run("-n", ranks, *suites).cases
        return {name: sum(case["trials"].values()) for name, case in cases.items()}

    assert trials(8) == trials(16)
