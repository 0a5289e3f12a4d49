"""--algorithms on the real library, with faults that follow the forced algorithm."""

import json
import shlex

import pytest

from support import fault, library_is

CASE = "op.allreduce.sizes"
SWEEP = ("-n", 3, "--algorithms", "--filter", CASE)
DOUBLING = f"allreduce/{'intra' if library_is('MPICH') else 'tuned'}/recursive_doubling"

has_entries = pytest.mark.skipif(
    not (library_is("Open MPI 5.0.11") or library_is("MPICH 5.0.2")), reason="no known issues"
)


def faulty(name):
    return fault("algorithms", name)


def accounts(result):
    return {entry["name"]: entry for entry in result.report["algorithms"]}


@has_entries
@pytest.mark.slow
@pytest.mark.any_mpi
@pytest.mark.parametrize("ranks", [2, 3, 4, 7])
def test_all_algorithms_show_only_known_defects(commtest, ranks):
    result = commtest.run("-n", ranks, "--algorithms", "--suite", "op,coll")
    assert result.code == 0, result.output
    assert sum(entry["cases"] > 0 for entry in accounts(result).values()) > 100


@pytest.mark.skipif(not library_is("Open MPI 5.0.11"), reason="the defect is this library's")
def test_a_broadcast_of_two_ranks_mixes_its_datatypes(commtest):
    result = commtest.run("-n", 2, "--algorithms", "--filter", "coll.bcast.mixed_types")
    assert result.code == 0, result.output
    problems = result.cases["coll.bcast.mixed_types"]["problems"]
    assert "openmpi-bcast-cuts-by-count" in {problem["known_issue"] for problem in problems}


@pytest.mark.any_mpi
def test_a_failure_names_its_algorithm_and_a_setting_that_avoids_it(commtest):
    result = commtest.run(*SWEEP, env=faulty("doubling-wrong"))
    assert result.code == 1
    case = result.cases[CASE]
    assert {problem["algorithm"] for problem in case["problems"]} == {DOUBLING}
    problem = case["problems"][0]
    assert problem["variant"] == DOUBLING
    for text in (DOUBLING, problem["forced_by"], problem["avoided_by"], "--algorithms"):
        assert text in case["message"] and text in result.stdout
    assert problem["forced_by"] in commtest.plain("repro", result.path, CASE).stdout
    for settings, code in ((problem["forced_by"], 1), (problem["avoided_by"], 0)):
        variables = dict(word.split("=") for word in shlex.split(settings))
        again = commtest.run("-n", 3, "--filter", CASE, env=faulty("doubling-wrong") | variables)
        assert again.code == code

    listed = accounts(result)
    assert [name for name, entry in listed.items() if entry["status"] == "fail"] == [DOUBLING]
    assert any(name.startswith("iallreduce/") and listed[name]["cases"] for name in listed)
    if library_is("MPICH"):
        assert listed[DOUBLING]["use"] == "confirmed"
        assert listed["allreduce/intra/reduce_scatter_allgather"]["use"] == "unconfirmed"
    else:
        assert listed[DOUBLING]["use"] == "unconfirmed"
        assert listed["allreduce/han/simple"]["use"] == "not-run"


def excuse_crash(commtest, algorithm):
    entry = {"id": "mine", "libraries": {"Open MPI": {"from": "1"}}, "case": CASE, "reason": "r"}
    entry |= {"problems": [{"kind": "crash", "call": "MPI_Iallreduce"}], "algorithm": algorithm}
    issues = {"format": "commtest-known-issues", "version": 1, "issues": [entry]}
    (commtest.folder / "k.json").write_text(json.dumps(issues))


def test_a_crash_is_the_nonblocking_algorithms_and_an_entry_holds_for_that_alone(commtest):
    for algorithm, status in (("iallreduce/*/ring", "crash"), ("iallreduce/*/binomial", "known")):
        excuse_crash(commtest, algorithm)
        result = commtest.run(*SWEEP, "--known-issues", "k.json", env=faulty("binomial-crashes"))
        assert result.cases[CASE]["status"] == status
        blamed = {problem["algorithm"] for problem in result.cases[CASE]["problems"]}
        assert blamed == {"iallreduce/libnbc/binomial"}
    unforced = commtest.run("-n", 3, "--filter", CASE, "--known-issues", "k.json")
    assert not unforced.findings("stale-known-issue")


def test_a_crash_after_the_last_case_names_its_algorithm(commtest):
    result = commtest.run(*SWEEP, env=faulty("doubling-breaks-finalize"))
    assert result.code == 1
    (failure,) = result.findings("job-failure")
    for text in ("MPI_Finalize", f"algorithm: {DOUBLING}, forced by", "avoid it with: "):
        assert text in failure["message"]
    assert failure["message"].count("=recursive_doubling") == 1
    assert accounts(result)[DOUBLING]["status"] == "crash"


@pytest.mark.parametrize(
    ("name", "status"), [("always-wrong", "fail"), ("wrong-in-company", "warn")]
)
def test_no_algorithm_is_blamed_for_what_is_not_its_own(commtest, name, status):
    case = commtest.run(*SWEEP, env=faulty(name)).cases[CASE]
    assert case["status"] == status
    assert {problem["algorithm"] for problem in case["problems"]} == {""}


def test_a_known_defect_of_one_algorithm_hides_no_problem_of_its_company(commtest):
    excuse_crash(commtest, "iallreduce/libnbc/*")
    env = faulty("doubling-wrong-beside-crash")
    problems = commtest.run(*SWEEP, "--known-issues", "k.json", env=env).cases[CASE]["problems"]
    assert {(p["status"], p["known_issue"]) for p in problems} == {("crash", "mine"), ("fail", "")}


@pytest.mark.parametrize("name", ["always-wrong", "doubling-wrong"])
def test_an_unchanged_library_passes_against_its_own_baseline(commtest, name):
    first = commtest.run(*SWEEP, env=faulty(name))
    first.path.rename(commtest.folder / "first.json")
    second = commtest.run(*SWEEP, "--baseline", "first.json", env=faulty(name))
    assert (first.code, second.code) == (1, 0), second.output
    assert not second.findings("fixed")


def test_repeat_holds_under_the_algorithms_too(commtest):
    flags = ("-n", 2, "--algorithms", "--filter", "op.exscan.megabytes", "--seed", 1, "--repeat")
    once, twice = (commtest.run(*flags, count).cases["op.exscan.megabytes"] for count in (1, 2))
    assert twice["checks"] == 2 * once["checks"]


def test_an_overruled_setting_proves_nothing(commtest):
    launcher = "mpiexec --mca coll_tuned_exscan_algorithm linear"
    flags = ("--algorithms", "--filter", "op.exscan.megabytes", "--launcher", launcher)
    result = commtest.run("-n", 2, *flags)
    assert result.code == 1
    assert "expected recursive_doubling, observed linear" in result.stdout


@pytest.mark.parametrize(
    "flags",
    [
        ("-n", 1, "--filter", CASE),
        ("-n", 2, "--in-place", "--filter", CASE),
        ("-n", 2, "--filter", "op.minloc.tie"),
    ],
)
def test_forcing_nothing_is_inconclusive(commtest, flags):
    result = commtest.run("--algorithms", *flags)
    assert result.code == 3
    assert "--algorithms" in result.findings("inconclusive")[0]["message"]


def bench(commtest, name):
    flags = ("--filter", "allreduce/*", "--sizes", "4K", "--max-time", "0.001")
    return commtest.run("bench", "--algorithms", *flags, env=faulty(name))


@pytest.mark.parametrize("name", ["doubling-wrong", "doubling-breaks-finalize"])
def test_bench_times_each_algorithm_against_the_default(commtest, name):
    result = bench(commtest, name)
    default, *forced = result.report["benchmarks"]
    assert "algorithm" not in default
    assert {"allreduce/tuned/ring", "allreduce/basic/own"} < {
        b["algorithm"]["name"] for b in forced
    }
    assert all(
        b["name"].startswith(default["name"]) and b["algorithm"]["ratio"] > 0 for b in forced
    )
    (failure,) = result.findings("algorithm-failure")
    assert DOUBLING in failure["message"] and result.code == 1
    assert DOUBLING not in {benchmark["algorithm"]["name"] for benchmark in forced}
    assert "allreduce/han/simple" in result.findings("algorithms")[0]["message"]
    objections = {b["algorithm"]["name"]: b["algorithm"]["objection"] for b in forced}
    assert "openmpi-sm-" in objections["allreduce/sm/own"]
    assert "openmpi-ring-lower-bound" in objections["allreduce/tuned/ring"]
    assert objections["allreduce/tuned/rabenseifner"] == ""


def test_bench_blames_no_algorithm_for_what_fails_without_them(commtest):
    result = bench(commtest, "always-wrong")
    assert result.code == 1
    assert not result.findings("algorithm-failure")
