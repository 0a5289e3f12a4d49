"""The p2p, datatype, comm and coll suites on the real library."""

import pytest

from cluster import Cluster
from support import library_is

SUITES = {"p2p", "datatype", "comm", "coll"}
NAMED = ["--suite", ",".join(sorted(SUITES))]


@pytest.mark.parametrize(
    "ranks", [4, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3, 7))]
)
def test_the_suites_find_only_known_defects(commtest, ranks):
    result = commtest.run("-n", ranks, *NAMED)
    assert result.code == 0, result.output
    assert {case["suite"] for case in result.with_status("pass").values()} == SUITES


@pytest.mark.any_mpi
def test_everyday_traffic_passes_on_any_library(commtest):
    globs = ["p2p.*send.*", "datatype.vector.pack", "comm.group.sets", "coll.bcast.sizes"]
    result = commtest.run("-n", 2, *(word for glob in globs for word in ("--filter", glob)))
    assert set(result.with_status("pass")) == set(result.cases), result.output


@pytest.mark.any_mpi
@pytest.mark.skipif(not library_is("MPICH 5.0.2"), reason="the defect is this library's")
def test_a_wildcard_that_hangs_across_hosts_costs_only_its_own_trials(commtest, tmp_path):
    with Cluster(tmp_path, 2) as cluster:
        result = commtest.run("--suite", "p2p", *cluster.driver_flags(), prefix=cluster.on())
    assert result.code == 0, result.output
    (hang,) = result.cases["p2p.order.waiting"]["problems"]
    assert hang["known_issue"] == "mpich-any-source-hangs"
    sweep = result.cases["p2p.send.sizes"]
    assert sweep["status"] == "known"
    assert sweep["trials"]["run"] > sweep["trials"]["blocked"] > 0


def test_large_cases_run_only_on_request(commtest):
    flags = ["-n", 1, "--filter", "datatype.large.size"]
    refused = commtest.plain(*flags)
    assert refused.code == 2 and "--large" in refused.stderr
    assert commtest.run(*flags, "--large").cases["datatype.large.size"]["status"] == "pass"


@pytest.mark.skipif(not library_is("Open MPI 5.0.11"), reason="no entries cover --large elsewhere")
@pytest.mark.slow
def test_a_message_past_two_gibibytes_arrives(commtest):
    result = commtest.run("-n", 2, "--large", "--filter", "p2p.send.large_total")
    (case,) = result.cases.values()
    assert case["status"] == "pass" or "GiB of free memory" in case["message"]
