"""A real mpirun across hosts that share no temporary folder."""

import os
import signal

import pytest

from cluster import Cluster
from support import fault, needs_ulfm

STRUCK = "op.minloc.tie"
KILLING = "ulfm.death.last"


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path, hosts=3, slots=2) as hosts:
        yield hosts


def strike(way, rank):
    return fault("survival", way) | {"COMMTEST_FAULT_IN": "case", "COMMTEST_FAULT_RANK": str(rank)}


@needs_ulfm
def test_fresh_jobs_keep_hosts_ranks_and_settings(commtest, cluster, tmp_path):
    census = fault("survival", "census") | {"COMMTEST_FAULT_LOG": str(tmp_path / "census")}
    prefix = cluster.mpirun("--mca", "btl_tcp_links", "2", *cluster.export(census))
    result = commtest.run("--filter", STRUCK, "--filter", KILLING, prefix=prefix)
    assert result.code == 0, result.output
    assert result.report["run"]["ranks_per_host"] == [2, 2, 2]
    in_place_and_fresh = [f"{host},{ft},2" for host in cluster.hosts * 2 for ft in ("", "", "1")]
    assert sorted((tmp_path / "census").read_text().split()) == sorted(in_place_and_fresh)


@needs_ulfm
def test_the_settings_that_commtest_adds_reach_every_host(commtest, cluster, monkeypatch):
    monkeypatch.delenv("UCX_MEM_MMAP_HOOK_MODE")
    result = commtest.run("--filter", KILLING, *cluster.driver_flags(), prefix=cluster.on())
    assert result.report["run"]["environment"]["UCX_MEM_MMAP_HOOK_MODE"] == "none"
    assert not result.findings("uneven-setting")


@pytest.mark.any_mpi
@pytest.mark.parametrize("form", ["driver", "mpirun"])
def test_a_crash_on_another_host(commtest, cluster, form):
    crash = cluster.export(strike("segfault", 4))
    if form == "driver":
        result = commtest.run(
            "--filter", STRUCK, *cluster.driver_flags(*crash), prefix=cluster.on()
        )
        assert "rank 4 on n2 died of SIGSEGV" in result.cases[STRUCK]["message"]
    else:
        result = commtest.run("--filter", STRUCK, prefix=cluster.mpirun(*crash))
    assert result.code != 0
    assert result.report["verdict"] == "fail"
    assert result.cases[STRUCK]["status"] == "crash"


@needs_ulfm
def test_losing_a_daemon_is_a_crash(commtest, cluster, tmp_path):
    os.mkfifo(tmp_path / "struck")
    hang = strike("hang", 3) | {"COMMTEST_FAULT_PIPE": str(tmp_path / "struck")}
    flags = cluster.driver_flags(*cluster.export(hang))
    files = ["--json", "r.json", "--junit", "r.xml"]
    process = commtest.start(
        "--filter", "ulfm.revoke.spreads.world", *flags, *files, prefix=cluster.on()
    )
    daemon = int((tmp_path / "struck").read_text())
    assert daemon in cluster.processes("n1")
    os.kill(daemon, signal.SIGKILL)
    result = commtest.load(commtest.wait(process), tmp_path / "r")
    assert result.code == 1
    assert [case["status"] for case in result.cases.values()] == ["crash"]


@pytest.mark.any_mpi
def test_other_hosts_print_only_their_last_words(commtest, cluster):
    def output(way, *flags):
        prefix = cluster.mpirun(*cluster.export(strike(way, 4)))
        return commtest.run("--filter", STRUCK, "--in-place", *flags, prefix=prefix).output

    assert "last words" not in output("survive")
    assert "last words" in output("survive", "--verbose")
    assert "last words" in output("segfault")
