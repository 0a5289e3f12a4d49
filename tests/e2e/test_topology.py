"""Rank tables against real jobs, on one host and on a cluster of namespaces."""

import json
import socket

import pytest

from cluster import Cluster
from support import ROOT, library_is

EXAMPLES = ROOT / "ranktables"


def topology(commtest, table, *flags, **how):
    return commtest.run("--suite", "topology", "--ranktable", table, *flags, **how)


def statuses(result):
    return {name.removeprefix("topology."): case["status"] for name, case in result.cases.items()}


@pytest.mark.any_mpi
def test_the_demo_table_passes_on_any_host(commtest):
    result = topology(commtest, EXAMPLES / "one_server_4.json", "-n", 4, "--strict")
    assert result.code == 0, result.output
    assert result.cases.keys() - result.with_status("pass").keys() == {"topology.comm.pod"}


def test_a_table_that_hccl_refuses_runs_with_warnings(commtest, tmp_path):
    text = (EXAMPLES / "group_lab_2.json").read_text().replace("192.0.2.1", "any text")
    text = text.replace('"rank_id": "1",', '"rank_id": 1, // the last')
    (tmp_path / "t.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    result = topology(commtest, "t.json", "-n", 2)
    assert result.code == 0, result.output
    assert [one["rule"] for one in result.findings("ranktable-refused")] == [
        "comment",
        "wrong-type",
    ]
    assert statuses(result)["placement.server_id"] == "skip"


def test_an_unusable_table_starts_nothing(commtest, tmp_path):
    text = (EXAMPLES / "one_server_4.json").read_text()
    (tmp_path / "t.json").write_text(text.replace('"rank_id": "3"', '"rank_id": "2"'))
    result = commtest.plain("-n", 4, "--ranktable", "t.json")
    assert (result.code, "/server_list/0/device/3/rank_id" in result.stderr) == (2, True)


def test_another_number_of_ranks_fails(commtest):
    result = topology(commtest, EXAMPLES / "one_server_4.json", "-n", 2)
    assert result.code == 1
    assert "expected 4, observed 2" in result.cases["topology.table.rank_count"]["message"]


def test_several_servers_on_one_host_fail(commtest):
    result = topology(commtest, EXAMPLES / "two_pods_8.json", "-n", 8)
    failed = {"topology.placement.separate_hosts", "topology.placement.host_ip"}
    assert (result.code, result.with_status("fail").keys()) == (1, failed)
    assert statuses(result)["comm.pod"] == "pass"


@pytest.mark.any_mpi
def test_generate_in_place_prints_only_the_table(commtest):
    result = commtest.plain("ranktable", "generate", prefix=["mpirun", "-n", 2])
    assert result.code == 0, result.output
    [server] = json.loads(result.stdout)["server_list"]
    assert server["server_id"] == socket.gethostname()
    assert [device["rank_id"] for device in server["device"]] == ["0", "1"]


@pytest.mark.skipif(not library_is("Open MPI"), reason="the host files are Open MPI's")
def test_round_trip_on_a_cluster_and_two_swapped_ranks(commtest, tmp_path):
    path = tmp_path / "table.json"
    with Cluster(tmp_path, hosts=3, slots=2) as cluster:
        flags = cluster.driver_flags()
        made = commtest.plain("ranktable", "generate", *flags, "-o", path, prefix=cluster.on())
        assert made.code == 0, made.output
        table = json.loads(path.read_text())
        servers = table["server_list"]
        assert [(one["server_id"], one["host_ip"]) for one in servers] == [
            (host, cluster.address(host)) for host in cluster.hosts
        ]

        cluster.hostfile.unlink()
        assert commtest.plain("ranktable", "hostfile", path, "-o", cluster.hostfile).code == 0
        result = topology(commtest, path, *flags, prefix=cluster.on())
        assert result.code == 0, result.output
        assert len(result.with_status("pass")) == 7

        servers[0]["device"][1]["rank_id"], servers[2]["device"][0]["rank_id"] = "4", "1"
        path.write_text(json.dumps(table))
        result = topology(commtest, path, prefix=cluster.mpirun())
        assert result.code == 1
        message = result.cases["topology.placement.same_host"]["message"]
        assert "rank 1 on n0" in message and "rank 4 on n2" in message

        # A rankfile can follow even that table.
        commtest.plain("ranktable", "hostfile", path, "--format", "rankfile", "-o", "ranks")
        launcher = [word for word in cluster.launcher() if word not in ("--bind-to", "none")]
        mapping = ["--rankfile", "ranks", "--hostfile", cluster.hostfile, "-n", 6]
        result = topology(commtest, path, prefix=[*cluster.on(), *launcher, *mapping])
        assert result.code == 0, result.output
