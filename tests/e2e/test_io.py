"""The io suite's folder: it goes however a run ends, and its troubles are not the library's."""

import os
import signal
import time

import pytest

from cluster import Cluster, why_no_namespaces
from support import fault

pytestmark = pytest.mark.any_mpi

CASE = "io.consistency.sync"


@pytest.fixture
def folder(tmp_path):
    """It holds a user's file, and the folder of another run."""
    path = tmp_path / "a b:c"
    (path / "commtest-io-0-0").mkdir(parents=True)
    (path / "data").write_text("mine")
    return path


def is_as_before(folder):
    names = sorted(path.name for path in folder.rglob("*"))
    return names == ["commtest-io-0-0", "data"] and (folder / "data").read_text() == "mine"


def striking(way):
    return fault("survival", way) | {"COMMTEST_FAULT_IN": "file", "COMMTEST_FAULT_RANK": "0"}


def test_a_run_touches_nothing_else(commtest, folder):
    result = commtest.run("-n", 2, "--filter", "io.open.*", "--io-dir", folder.name)
    assert result.code == 0, result.output
    assert result.cases["io.open.modes"]["status"] == "pass"
    assert is_as_before(folder)


def test_a_wrong_seek_is_not_blamed_on_the_transfer_of_an_earlier_trial(commtest):
    case = "io.write.views"
    result = commtest.run("-n", 2, "--filter", case, env=fault("io", "far-seek-falls-short"))
    new = [problem for problem in result.cases[case]["problems"] if not problem["known_issue"]]
    assert {problem["call"] for problem in new} == {"MPI_File_get_position"}


def test_the_folder_goes_after_a_crash(commtest, folder):
    result = commtest.run("-n", 2, "--filter", CASE, "--io-dir", folder, env=striking("kill"))
    assert result.cases[CASE]["status"] == "crash"
    assert is_as_before(folder)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=lambda n: n.name)
def test_the_folder_goes_after_a_signal(commtest, folder, tmp_path, number):
    os.mkfifo(tmp_path / "struck")
    environment = striking("hang") | {"COMMTEST_FAULT_PIPE": str(tmp_path / "struck")}
    process = commtest.start("-n", 2, "--filter", CASE, "--io-dir", folder, env=environment)
    (tmp_path / "struck").read_text()
    assert not is_as_before(folder)
    process.send_signal(number)
    commtest.wait(process)
    # A driver that was killed leaves the work to rank 0's shell.
    deadline = time.monotonic() + (30 if number == signal.SIGKILL else 0)
    while len(os.listdir(folder)) > 2 and time.monotonic() < deadline:
        time.sleep(0.05)
    assert is_as_before(folder)


@pytest.mark.skipif(bool(why_no_namespaces()), reason="it mounts a file system")
@pytest.mark.parametrize(
    ("options", "cause"), [("ro", "Read-only file system"), ("size=64k", "64 KiB are free")]
)
def test_a_useless_folder_is_not_the_librarys_defect(commtest, folder, options, cause):
    script = f'mount -t tmpfs -o {options} none "$0" && exec "$@"'
    prefix = ["unshare", "-m", "sh", "-c", script, folder]
    result = commtest.run("-n", 2, "--filter", CASE, "--io-dir", folder, prefix=prefix)
    assert result.code == 3, result.output
    assert result.cases[CASE]["status"] == "skip"
    assert cause in result.cases[CASE]["message"]


@pytest.mark.parametrize("name", ["absent", "data"])
def test_what_is_no_folder_is_bad_usage(commtest, folder, name):
    result = commtest.plain("-n", 2, "--suite", "io", "--io-dir", folder / name)
    assert result.code == 2
    assert "--io-dir" in result.stderr
    assert is_as_before(folder)


def test_hosts_that_do_not_share_the_folder(commtest, tmp_path):
    with Cluster(tmp_path, 2, 2) as cluster:
        cluster.run("n0", "mkdir", "/tmp/own")
        flags = [*cluster.driver_flags(), "--io-dir", "/tmp/own"]
        cases = ["--filter", CASE, "--filter", "io.write.offset", "--filter", "io.open.world"]
        result = commtest.run(*flags, *cases, prefix=cluster.on())
        assert cluster.run("n0", "ls", "-A", "/tmp/own") == ""
    assert set(result.with_status("pass")) == {CASE, "io.write.offset"}, result.output
    assert result.cases["io.open.world"]["status"] == "skip"
    assert "only 2 of 4 ranks" in result.output
