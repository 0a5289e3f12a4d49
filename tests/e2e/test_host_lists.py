"""Host lists as people write them give the ranks that they mean, under Open MPI and Hydra."""

import csv
import re

import pytest

from acceptance import placement
from cluster import Cluster
from support import ROOT, Commtest

pytestmark = pytest.mark.any_mpi

LISTS = ROOT / "tests" / "hostfiles"
with (LISTS / "INDEX.tsv").open() as index:
    ROWS = {row["file"]: row for row in csv.DictReader(index, delimiter="\t")}
BAD = [name for name, row in ROWS.items() if row["hosts"].startswith("exit 2")]
GOOD = [name for name in ROWS if name not in BAD]
ONE_CASE = ["--filter", "op.handle.commutative"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    names = sorted({host for name in GOOD for host in ROWS[name]["hosts"].split()})
    commtest = Commtest(folder)
    with Cluster(folder, names) as cluster:
        launcher = ["--launcher", " ".join(cluster.launcher())]
        yield lambda *args: commtest.run(*args, *launcher, prefix=cluster.on())


@pytest.mark.parametrize("name", GOOD)
def test_a_file_gives_its_hosts(run, name):
    result = run("--hostfile", LISTS / name, *ONE_CASE)
    assert result.code == 0, result.output
    assert list(placement(result)) == ROWS[name]["hosts"].split()
    if ROWS[name]["slots_each"].isdigit():
        assert set(placement(result).values()) == {int(ROWS[name]["slots_each"])}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused_with_its_place(commtest, name):
    result = commtest.plain("--hostfile", LISTS / name)
    assert result.code == 2
    assert name in result.stderr
    assert re.search(r"line \d|no hosts", ROWS[name]["hosts"])[0] in result.stderr


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--hosts", "node[1-3]:8", "-n", 4], {"node1": 2, "node2": 1, "node3": 1}),
        (["--hosts", "node[3-4]", "--ranks-per-host", 3], {"node3": 3, "node4": 3}),
        (["--hosts", "NODE2,node2,Node1:1"], {"node2": 2, "node1": 1}),
    ],
)
def test_ranks_are_spread_over_the_hosts(run, flags, expected):
    result = run(*flags, *ONE_CASE)
    assert result.code == 0, result.output
    assert placement(result) == expected


def test_bench_takes_a_list_too(run):
    result = run("bench", "--hosts", "node[1-2]", "-n", 2, "--filter", "allreduce/float32/sum/8")
    assert placement(result) == {"node1": 1, "node2": 1}


def test_hosts_without_a_rank_are_named(run):
    result = run("--hosts", "node[1-4]", "-n", 2, *ONE_CASE)
    assert result.findings("hosts-left-out")[0]["hosts"] == ["node3", "node4"]


def test_a_huge_range_is_refused(commtest):
    result = commtest.plain("--hosts", "n[1-99999]-[1-99999999]")
    assert result.code == 2
    assert "at most 100000 hosts" in result.stderr
