"""The contract: flags, exit codes, files and the console."""

import json
import os
import pty
import shlex
import subprocess

import pytest

from support import BINARY, ROOT, fault, needs_ulfm, validate

QUICK = "op.minloc.tie"
WRONG_SUM = fault("op", "allreduce-wrong-on-last-rank")


@pytest.fixture
def tripwire(tmp_path):
    """Launcher flags, and a file that exists only if a launch was tried."""
    launcher = tmp_path / "launcher"
    launcher.write_text('#!/bin/sh\ntouch "$0.ran"\n')
    launcher.chmod(0o755)
    return ["--launcher", launcher], tmp_path / "launcher.ran"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--suite", "op,ulf"], 'unknown suite "ulf"; did you mean "ulfm"?'),
        (["--filter", "op.nothing*"], "matches no case"),
        (["--suite", "attr", "--filter", QUICK], "matches no case of the chosen suites"),
        (["--suite", "topology"], "needs --ranktable"),
        (["--ranktable", "absent.json"], "absent.json: No such file"),
        (["--ranktable", ROOT / "ranktables/one_server_4.json"], "has 4 ranks, but the job has 2"),
        (["--json", "absent/r.json"], "cannot write absent/r.json: No such file"),
        (["--junit", "."], "Is a directory"),
        (["--json", "r", "--junit", "./r"], "both write to"),
        (["--json", "-", "--html", "-"], "both write to"),
        (["--known-issues", "k.json", "--json", "k.json"], "would replace the input"),
        (["--known-issues", "absent.json"], "absent.json: No such file"),
        (["--hostfile", "absent"], "absent: No such file"),
        (["--timeout", "0"], "--timeout"),
        (["--timeout", "nan"], "--timeout"),
        (["--timeout", "0,5"], "--timeout takes seconds above 0"),
        (["--repeat", "1,0"], '--repeat takes a whole number from 1 to 100000, not "1,0"'),
        (["--quiet", "--verbose"], "excludes"),
        (["--seed", "-1"], "--seed"),
        (["--repeat", "0"], "--repeat"),
        (["--frobnicate"], "--frobnicate"),
        (["list"], "after the command's name"),
    ],
)
def test_bad_usage_exits_2_before_any_rank_starts(commtest, tripwire, arguments, cause):
    flags, ran = tripwire
    result = commtest.plain("-n", 2, *flags, *arguments)
    assert result.code == 2
    assert cause in result.stderr
    assert not ran.exists()


@pytest.mark.any_mpi
@pytest.mark.parametrize("arguments", [["--suite", "nope"], ["--nope"], ["-n", "3"]])
def test_bad_usage_under_a_launcher_is_said_once(commtest, arguments):
    result = commtest.plain(*arguments, prefix=["mpirun", "-n", 2])
    assert result.code == 2
    assert result.stderr.count("nope" if "nope" in arguments[-1] else "contradicts") == 1


@pytest.mark.parametrize("arguments", [["list"], ["--help"], ["--version"], ["bench", "--help"]])
def test_these_need_no_launcher(commtest, arguments):
    result = commtest.plain(*arguments, env={"PATH": ""})
    assert (result.code, result.stderr) == (0, "")
    assert result.stdout


def test_case_ids_are_unique_and_the_catalogue_is_current(commtest):
    ids = [line.split()[0] for line in commtest.plain("list").stdout.splitlines()]
    assert len(ids) == len(set(ids))
    assert commtest.plain("list", "--markdown").stdout == (ROOT / "docs/cases.md").read_text()


def test_json_on_standard_output_is_alone_there(commtest):
    result = commtest.plain("-n", 2, "--filter", QUICK, "--json", "-", env={"SOME_SECRET": "hush"})
    report = json.loads(result.stdout)
    validate(report, "report")
    assert report["run"]["environment"]["OMPI_MCA_btl"] == os.environ["OMPI_MCA_btl"]
    assert "hush" not in result.stdout
    assert "PASS: 1 pass" in result.stderr


def test_the_rerun_command_shows_the_same_failure(commtest, tmp_path):
    first = commtest.run("-n", 2, "--filter", "op.sum.*signed", env=WRONG_SUM)
    name, case = next(iter(first.with_status("fail").items()))
    assert first.stdout.startswith("fail ")
    again = subprocess.run(
        shlex.split(case["rerun"]), env=os.environ | WRONG_SUM, capture_output=True, text=True
    )
    assert again.returncode == 1
    assert f"fail        {name}" in again.stdout and "FAIL: 1 fail\n" in again.stdout


def test_repeat_counts_the_runs_that_failed(commtest):
    stop = {"COMMTEST_FAULT_IN": "case", "COMMTEST_FAULT_RANK": "1"}
    result = commtest.run(
        "-n", 2, "--filter", QUICK, "--repeat", 3, env=fault("survival", "exit") | stop
    )
    assert (result.cases[QUICK]["runs"], result.cases[QUICK]["failed_runs"]) == (3, 3)
    assert "failed in 3 of 3 runs" in result.stdout


@needs_ulfm
def test_a_named_suite_that_proves_nothing_exits_3(commtest):
    result = commtest.run("--suite", "ulfm", "--in-place", prefix=["mpirun", "-n", 2])
    assert result.code == 3
    assert any(" -n 2 " in case["message"] for case in result.with_status("skip").values())


def test_a_terminal_gets_one_live_line():
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    subprocess.run(
        [BINARY, "-n", "2", "--filter", QUICK], stdout=terminal, env=environment, check=True
    )
    os.close(terminal)
    text = b""
    while b"PASS" not in text:
        text += os.read(screen, 65536)
    os.close(screen)
    assert f"\r\033[K[1/1] {QUICK}".encode() in text


def test_launcher_words_reach_no_shell(commtest, tmp_path):
    result = commtest.run(
        "-n", 2, "--filter", QUICK, "--launcher", "false ; touch oops $(touch oops)"
    )
    assert result.code == 1
    assert not (tmp_path / "oops").exists()
