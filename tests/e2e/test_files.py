"""What becomes of a user's files: after bad usage, in a run that is killed, and on a full disk."""

import json
import os
import signal

import pytest

from acceptance import UNTIMED, policy
from cluster import why_no_namespaces
from support import ROOT, read_junit

FIXTURES = ROOT / "tests/fixtures/v1"
TABLE = ROOT / "ranktables/one_server_4.json"
QUICK = "op.minloc.tie"
REPORTS = ["--json", "old.json", "--junit", "old.xml", "--html", "new.html"]
ACCEPT = ["accept", *REPORTS, "--bad-hosts", "old.txt"]
BENCH = ["bench", *REPORTS, "--csv", "old.txt", "--gbench-json", "new.json"]
AB = ["ab", *REPORTS]
MPIRUN = ("mpirun", "-n", "2")


def contents(folder):
    return {
        path: path.is_file() and (path.read_bytes(), path.stat().st_ino, path.stat().st_mtime_ns)
        for path in folder.rglob("*")
    }


@pytest.fixture
def folder(tmp_path):
    for name in ("old.json", "old.xml", "old.txt"):
        (tmp_path / name).write_text("yesterday\n")
    (tmp_path / "typo.json").write_text('{"expected_host": 4}')
    damaged = json.loads((FIXTURES / "report-accept.json").read_text())
    damaged["acceptance"]["heat_map"] = 7
    (tmp_path / "damaged.json").write_text(json.dumps(damaged))
    for name in ("empty", "tmp"):
        (tmp_path / name).mkdir()
    return tmp_path


def assert_refused(commtest, folder, arguments, cause, prefix=()):
    before = contents(folder)
    result = commtest.plain(*arguments, prefix=prefix, env={"TMPDIR": str(folder / "tmp")})
    assert (result.code, cause in result.stderr) == (2, True), result.output
    assert contents(folder) == before


BAD_USAGE = [
    ([*REPORTS, "--suite", "opp"], "unknown suite"),
    ([*REPORTS, "--filter", "nothing"], "matches no case"),
    ([*REPORTS, "--mpi", "absent"], "absent"),
    ([*REPORTS, "--ranktable", "absent.json"], "absent.json"),
    ([*REPORTS, "--ranktable", TABLE, "-n", 2], "but the job has 2"),
    ([*REPORTS, "--known-issues", "typo.json"], "typo.json"),
    ([*REPORTS, "--baseline", "typo.json"], "typo.json"),
    ([*REPORTS, "--hostfile", "absent"], "host file"),
    ([*REPORTS, "--engine-library-dir", "x"], "needs --engine-provider"),
    (["--json", "old.json", "--junit", "absent/x.xml"], "cannot write"),
    ([*ACCEPT, "--policy", "typo.json"], "expected_hosts"),
    ([*ACCEPT, "--baseline", FIXTURES / "report-bench.json"], "no measurements"),
    ([*ACCEPT, "--suite", "opp"], "unknown suite"),
    ([*BENCH, "--filter", "nothing"], "matches no benchmark"),
    ([*BENCH, "--launches", 2, "--in-place"], "needs fresh jobs"),
    ([*AB, "--suite", "opp"], "unknown suite"),
    ([*AB, "--filter", "nothing"], "matches no benchmark"),
    ([*AB, "--base-mpi", "absent"], "for the base side"),
    (["compare", *REPORTS, "absent.json", "empty"], "absent.json"),
    (["compare", *REPORTS, "--filter=x", *[FIXTURES / "report-bench.json"] * 2], "matches no"),
    (["trend", *REPORTS, "empty"], "holds no"),
    (["report", *REPORTS, "absent.json"], "absent.json"),
    (["report", *REPORTS, "damaged.json"], "is damaged"),
    (["ranktable", "check", *REPORTS, "absent.json"], "absent.json"),
    (["ranktable", "show", "-o", "old.txt", "absent.json"], "absent.json"),
    (["ranktable", "hostfile", "-o", "old.txt", "absent.json"], "absent.json"),
    (["ranktable", "convert", "-o", "old.txt", "--to", "9", TABLE], "9"),
    (["ranktable", "generate", "-o", "old.txt", "--mpi", "absent"], "absent"),
    (["ranktable", "generate", "-o", "old.txt", "--hostfile", "old.txt"], "replace the input"),
]


@pytest.mark.parametrize(("arguments", "cause"), BAD_USAGE)
def test_exit_status_2_touches_no_file(commtest, folder, arguments, cause):
    assert_refused(commtest, folder, arguments, cause)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([*REPORTS, "--suite", "opp"], "unknown suite"),
        ([*ACCEPT, "--policy", "typo.json"], "expected_hosts"),
        (AB, "starts its own jobs"),
    ],
)
def test_exit_status_2_touches_no_file_under_mpirun(commtest, folder, arguments, cause):
    assert_refused(commtest, folder, arguments, cause, MPIRUN)


def kill_at_first_launch(commtest, folder, *arguments):
    launcher = folder / "launcher"
    launcher.write_text('#!/bin/sh\ncase "$*" in *worker*) kill -KILL $PPID ;; esac\n')
    launcher.chmod(0o755)
    result = commtest.plain(*arguments, "-n", 2, "--launcher", launcher)
    assert result.code == -signal.SIGKILL, result.output


@pytest.mark.parametrize("arguments", [REPORTS, ACCEPT, BENCH, AB, [*AB, "--suite", "none"]])
def test_a_stale_report_is_gone_before_the_first_launch(commtest, folder, arguments):
    (folder / "old.json").chmod(0o600)
    kill_at_first_launch(commtest, folder, *arguments)
    assert json.loads((folder / "old.json").read_text())["verdict"] == "fail"
    assert read_junit(folder / "old.xml").xpath("//failure | //error")
    assert (folder / "old.json").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("before", "after"), [("n7\n", "n7\n"), ("", None), (None, None)])
@pytest.mark.parametrize("is_killed", [True, False], ids=["killed", "no-job-starts"])
def test_a_run_that_tested_no_host_clears_none(commtest, tmp_path, before, after, is_killed):
    bad = tmp_path / "bad.txt"
    if before is not None:
        bad.write_text(before)
    if is_killed:
        kill_at_first_launch(commtest, tmp_path, "accept", "--bad-hosts", bad)
    else:
        assert commtest.plain("accept", "--bad-hosts", bad, "--launcher", "false").code == 1
    assert (bad.read_text() if bad.exists() else None) == after


def test_a_whole_acceptance_replaces_the_bad_hosts(commtest, folder):
    result = commtest.plain(*ACCEPT, "-n", 2, *policy(folder, tolerances=UNTIMED))
    assert result.code == 0, result.output
    assert (folder / "old.txt").read_text() == ""


# Runs a command beside a full disk that holds disk/old, and copies what is then on it to `after`.
FULL_DISK = """set -e
mkdir disk
mount -t tmpfs -o size=64k none disk
echo yesterday >disk/old
cat /dev/zero >disk/ballast 2>/dev/null || true
status=0
"$@" || status=$?
cp -a disk after
exit $status
"""


@pytest.mark.parametrize(
    "arguments",
    [
        ["-n", 2, "--filter", QUICK, "--json", "old.json", "--junit", "disk/old"],
        ["accept", "-n", 2, "--json", "old.json", "--bad-hosts", "disk/old"],
        ["report", FIXTURES / "report-bench.json", "--json", "disk/old"],
        ["ranktable", "convert", TABLE, "-o", "disk/old"],
    ],
)
def test_on_a_full_disk_the_old_files_survive(commtest, folder, arguments):
    if reason := why_no_namespaces():
        pytest.skip(reason)
    result = commtest.plain(*arguments, prefix=["unshare", "-m", "sh", "-c", FULL_DISK, "-"])
    assert result.code == 1, result.output
    assert "cannot write disk/old: No space left on device" in result.stderr
    assert sorted(os.listdir(folder / "after")) == ["ballast", "old"]
    assert (folder / "after/old").read_text() == (folder / "old.json").read_text() == "yesterday\n"
    assert not list(folder.glob(".commtest*"))


def test_past_the_limit_of_a_files_size_the_old_file_survives(commtest, folder):
    before = contents(folder)
    arguments = ["report", FIXTURES / "report-accept.json", "--quiet", "--json", "old.json"]
    result = commtest.plain(*arguments, prefix=["prlimit", "--fsize=512"])
    assert (result.code, "old.json: File too large" in result.stderr) == (1, True), result.output
    assert contents(folder) == before


def repeated(value, megabytes):
    return '{"cases": [' + f"{value}," * (megabytes * 10**6 // (len(value) + 1)) + "0]}"


@pytest.mark.parametrize(
    ("arguments", "text", "cause"),
    [
        (["report"], lambda: repeated("{}", 86), "more than 2000000 objects and arrays"),
        (["report"], lambda: repeated("0", 86), "more than 8000000 values"),
        (["report"], lambda: json.dumps(dict.fromkeys(range(10**6))), "more than 20000 keys"),
        (["--baseline"], lambda: repeated("[]", 86), "objects and arrays"),
        (["--known-issues"], lambda: repeated("{}", 16), "objects and arrays"),
        (["accept", "--policy"], lambda: repeated("{}", 16), "objects and arrays"),
        (["ranktable", "check"], lambda: repeated("{}", 86), "more than 8000000 values"),
    ],
)
def test_a_flood_of_values_is_refused_in_little_memory(commtest, tmp_path, arguments, text, cause):
    flood = tmp_path / "flood.json"
    flood.write_text(text())
    result = commtest.plain(*arguments, flood, prefix=["prlimit", f"--data={200 << 20}"])
    flood.unlink()
    assert result.code == 2, result.output
    assert "flood.json" in result.stderr and cause in result.stderr


def test_a_report_of_a_thousand_launches_opens(commtest, tmp_path):
    report = json.loads((FIXTURES / "report-bench.json").read_text())
    launch = dict.fromkeys(["median_ns", "low_ns", "high_ns", "p95_ns", "p99_ns", "mean_ns"], 1.5)
    one = report["benchmarks"][0] | {"launches": [launch] * 1000}
    report["benchmarks"] = [one | {"name": f"allreduce/{size}"} for size in range(400)]
    (tmp_path / "large.json").write_text(json.dumps(report))
    result = commtest.plain("report", "large.json", "--quiet")
    assert (result.code, "400 benchmarks" in result.stdout) == (0, True), result.output
