"""`commtest ab` with real jobs. Only a delay of a millisecond a call is judged as a speed."""

import json
import os
import signal
import time
from pathlib import Path

import pytest

from cluster import Cluster
from support import fault

NAME = "allreduce/float32/sum/4096"
CASE = "bench.allreduce.float32.sum.4096"
QUICK = ("--sizes", "4K", "--max-time", "0.001")
TIMING = ("--suite", "none", "--filter", "allreduce/*", *QUICK)
ANY_SPEED = ("--filter", "barrier", "--max-time", "0.001", "--launches", 3, "--threshold", "1000")


def on(side, variables):
    return [f"--{side}-env={name}={value}" for name, value in variables.items()]


def ab(commtest, *flags, **how):
    return commtest.run("ab", *flags, **how)


def junit_of(result, name):
    (test,) = result.junit.findall(f".//testcase[@classname='commtest.benchmarks'][@name='{name}']")
    return {child.tag for child in test}


@pytest.mark.any_mpi
@pytest.mark.parametrize(
    ("side", "verdict", "code"), [("new", "regression", 1), ("base", "improvement", 0)]
)
def test_a_slow_side_shows_in_every_format(commtest, side, verdict, code):
    slow = on(side, fault("bench", "slow-last-rank"))
    result = ab(commtest, *TIMING, *slow, "--launches", 4, "--html", "r.html")
    assert result.code == code, result.output
    (entry,) = result.report["ab"]["benchmarks"]
    assert (entry["name"], entry["verdict"], len(entry["ratios"])) == (NAME, verdict, 4)
    assert 0 < entry["low"] < entry["ratio"] < entry["high"]
    assert all((ratio > 1) == (side == "new") for ratio in entry["ratios"])
    assert result.report["ab"][side]["environment"]["COMMTEST_FAULT"] == "slow-last-rank"
    assert ("failure" in junit_of(result, NAME)) == (code == 1)
    assert "<svg" in (commtest.folder / "r.html").read_text()
    assert commtest.plain("report", result.path).stdout in result.stdout


def test_one_pair_decides_nothing(commtest):
    result = ab(commtest, *TIMING, "--launches", 1)
    assert result.code == 3
    assert result.findings("inconclusive")[0]["pairs_needed"] == 10
    assert "skipped" in junit_of(result, NAME)


@pytest.mark.slow
def test_nothing_stays_undecided_without_a_second_stage(commtest):
    flags = ("--suite", "none", "--sizes", "8,64", "--max-time", "0.001", "--threshold", "0.001")
    entries = ab(commtest, *flags).report["ab"]["benchmarks"]
    settled = [entry for entry in entries if entry["verdict"] == "regression"]
    assert len(entries) == 11
    for entry in entries:
        assert settled or entry["verdict"] != "inconclusive" or len(entry["ratios"]) >= 20


@pytest.mark.parametrize(
    ("side", "name", "code"),
    [("new", "crash", 1), ("base", "crash", 3), ("new", "hang", 1), ("new", "wrong-once", 1)],
)
def test_a_side_that_fails_is_named_and_the_rest_is_timed(commtest, side, name, code):
    flags = (*TIMING, "--filter", "bcast/*", "--launches", 2, "--timeout", 4, "--threshold", "1000")
    result = ab(commtest, *flags, *on(side, fault("bench", name)))
    assert result.code == code, result.output
    assert f"The {side} side fails {CASE}" in result.stdout
    assert result.stdout.count("side fails bench") == 1
    (entry,) = result.report["ab"]["benchmarks"]
    assert (entry["name"], len(entry["ratios"])) == ("bcast/4096", 2)


@pytest.mark.parametrize(
    ("sides", "status", "kind"),
    [(["new"], "fail", "new-problem"), (["base"], "pass", "fixed"), (["base", "new"], "known", "")],
)
def test_conformance_problems_are_new_fixed_or_shared(commtest, sides, status, kind):
    wrong = fault("op", "allreduce-wrong-on-last-rank")
    flags = [word for side in sides for word in on(side, wrong)]
    result = ab(commtest, "--suite", "op", *ANY_SPEED, *flags)
    case = result.cases["op.sum.signed"]
    assert case["status"] == status
    assert (result.code == 1) == (status == "fail")
    assert {f["kind"] for f in result.report["findings"]} & {"new-problem", "fixed"} == {kind} - {
        ""
    }
    if status == "fail":
        assert case["problems"][0]["variant"] == "new"
        assert "COMMTEST_FAULT=allreduce-wrong-on-last-rank" in case["rerun"]


@pytest.mark.parametrize(
    ("sides", "code"), [(["new"], 1), (["base"], 3), (["base", "new"], 3)], ids=str
)
def test_a_side_that_fails_in_finalize_is_named(commtest, sides, code):
    flags = [word for side in sides for word in on(side, fault("bench", "crash-in-finalize"))]
    result = ab(commtest, "--suite", "engine-ctx", *ANY_SPEED, *flags)
    assert result.code == code, result.output
    assert result.stdout.count("side fails after its timings") == 1
    assert f"The {sides[0]} side fails after its timings" in result.stdout
    for side in ("base", "new"):
        assert (f"A job of the {side} side failed" in result.stdout) == (side in sides)


def test_jobs_that_cannot_take_turns_blame_no_library(commtest):
    result = ab(commtest, *TIMING, *on("new", fault("bench", "cores-refused")))
    assert result.code == 3, result.output
    assert result.stdout.count("The two jobs cannot take turns: rank") == 1


@pytest.mark.parametrize(
    ("sides", "intermittent", "kinds"),
    [
        (["new"], False, {"new-problem"}),
        (["new"], True, {"uncertain-problem"}),
        (["base", "new"], False, set()),
    ],
)
def test_a_known_defect_is_new_unless_the_base_may_have_it(commtest, sides, intermittent, kinds):
    entry = {"id": "mine", "libraries": {"Open MPI": {"from": "1"}}, "case": "op.*", "reason": "r"}
    entry |= {"problems": [{"kind": "wrong-value"}], "intermittent": intermittent}
    issues = {"format": "commtest-known-issues", "version": 1, "issues": [entry]}
    (commtest.folder / "k.json").write_text(json.dumps(issues))
    wrong = fault("op", "allreduce-wrong-on-last-rank")
    flags = [word for side in sides for word in on(side, wrong)]
    result = ab(commtest, "--suite", "op", "--known-issues", "k.json", *ANY_SPEED, *flags)
    assert "mine" in {
        problem["known_issue"] for problem in result.cases["op.sum.signed"]["problems"]
    }
    assert {f["kind"] for f in result.report["findings"] if "mine" in f.get("ids", [])} == kinds


def test_turns_pass_on_each_host(commtest, tmp_path):
    with Cluster(tmp_path, 2) as cluster:
        slow = on("new", fault("bench", "slow-last-rank"))
        flags = (*TIMING, *slow, "--launches", 2, *cluster.driver_flags())
        result = ab(commtest, *flags, prefix=cluster.on())
    assert result.report["run"]["hosts"] == ["n0", "n1"]
    (entry,) = result.report["ab"]["benchmarks"]
    assert min(entry["ratios"]) > 1


def ranks_of_pair(token):
    """The workers that carry this variable, as (rank, side, folder in /proc)."""
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            words = (folder / "environ").read_text(errors="replace").split("\0")
        except OSError:
            continue
        variables = dict(word.split("=", 1) for word in words if "=" in word)
        if variables.get("PAIR") == token and "PMIX_RANK" in variables:
            yield variables["PMIX_RANK"], variables["SIDE"], folder


def status_of(folder):
    return dict(line.split(":\t", 1) for line in (folder / "status").read_text().splitlines())


def test_twins_share_a_core_and_the_one_that_waits_sleeps(commtest, tmp_path):
    token = str(tmp_path)
    flags = [
        f"--{side}-env={word}"
        for side in ("base", "new")
        for word in (f"SIDE={side}", f"PAIR={token}")
    ]
    flags += ["--base-env=PRTE_MCA_hwloc_default_binding_policy=none", "--json", "r.json"]
    process = commtest.start("ab", "--suite=none", "--filter=barrier", "--max-time=600", *flags)
    for _ in range(600):
        assert process.poll() is None, commtest.wait(process).output
        time.sleep(0.05)
        ranks = [(rank, side, status_of(folder)) for rank, side, folder in ranks_of_pair(token)]
        states = {(side, status["State"][0]) for _, side, status in ranks}
        cores = {(rank, status["Cpus_allowed_list"]) for rank, _, status in ranks}
        in_turns = (
            len(ranks) == 4 and len(cores) == 2 and sorted(s for _, s in states) == ["R", "S"]
        )
        if in_turns:
            break
    os.kill(process.pid, signal.SIGINT)
    assert commtest.wait(process).code == 1
    assert in_turns
    assert "interrupted" in (tmp_path / "r.json").read_text()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--new-env", "A"], "NAME=VALUE"),
        (["--base-mpi", "/absent"], "for the base side"),
        (["--in-place"], "starts its own jobs"),
        (["--suite", "none,op"], "no other suite"),
        (["--filter", "recovery/*"], "matches no benchmark"),
    ],
)
def test_bad_usage(commtest, flags, cause):
    result = commtest.plain("ab", *flags)
    assert result.code == 2
    assert cause in result.stderr
