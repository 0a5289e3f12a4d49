"""How often `commtest accept` is right with its default flags. It takes an idle machine."""

import pytest

import network
from acceptance import complaints, policy, triad

pytestmark = pytest.mark.slow

RUNS = 10
ONE_AND_TWO_SLOTS = [(4, 1), (4, 2)]


def of_hosts(result):
    """A race in the library fails some runs, and says nothing about the hosts."""
    return [found for found in complaints(result) if found != ["library-defect"]]


def require(needed, site, expected, *flags, **how):
    results = [site.accept(*flags, **how) for _ in range(RUNS)]
    right = [r for r in results if of_hosts(r) == expected and r.code == bool(complaints(r))]
    lines = max(result.output.count("\n") for result in results)
    seconds = max(result.report["run"]["seconds"] for result in results)
    print(f"right in {len(right)} of {RUNS} runs, in at most {lines} lines and {seconds:.0f} s")
    print(*(f["message"] for r in results for f in r.findings("library-defect")), sep="\n")
    assert len(right) >= needed, "\n".join(r.output for r in results if r not in right)
    assert lines <= 40


@pytest.mark.parametrize("site", ONE_AND_TWO_SLOTS, indirect=True, ids=str)
def test_a_healthy_cluster_is_accepted(site):
    require(RUNS, site, [])


@pytest.mark.parametrize(
    ("site", "directions"),
    [((4, 1), ["out", "in"]), ((4, 2), ["out", "in"]), ((4, 1), ["out"])],
    indirect=["site"],
    ids=["one-slot", "two-slots", "one-way"],
)
def test_a_host_at_half_rate_is_named(site, directions):
    site.throttle_all(1000)
    network.throttle_host(site.cluster, "n3", 500, directions)
    require(RUNS - 1, site, [["slow-host", "n3"]])


def test_a_link_at_half_rate_is_named(site):
    site.throttle_all(1000)
    network.throttle_pair(site.cluster, ("n2", "n4"), 500)
    require(RUNS - 1, site, [["slow-link", "n2", "n4"]], "--suite", "none")


ON_ETH0 = {"OMPI_MCA_btl_tcp_if_include": "eth0"}


def test_a_healthy_cluster_with_an_idle_network_is_accepted(site):
    network.add_network(site.cluster)
    require(RUNS, site, [], "--suite", "none", env=ON_ETH0)


def test_traffic_on_the_slower_network_is_named(site):
    network.add_network(site.cluster)
    site.throttle_all(1000)
    require(RUNS - 1, site, [["wrong-network"]], "--suite", "none", env=ON_ETH0)


def test_a_host_that_loses_one_packet_in_100_is_named(site):
    site.throttle_all(1000)
    network.lose_packets(site.cluster, "n3", 1)
    require(RUNS - 1, site, [["lossy-host", "n3"]], "--suite", "none")


def test_an_uplink_that_no_single_pair_fills_is_named(site):
    site.throttle_all(1000)
    network.move_behind_uplink(site.cluster, ["n2", "n4"], 1000)
    require(RUNS - 1, site, [["thin-uplink", "n1", "n3", "n2", "n4"]], "--suite", "none")


def test_a_host_at_half_the_figure_of_a_check_is_named(site, tmp_path):
    flags = policy(tmp_path, tolerances=None, checks=[triad("n3) echo Triad: 50")])
    require(RUNS - 1, site, [["slow-host", "n3"]], *flags)


@pytest.mark.parametrize("site", [(32, 1), (64, 1)], indirect=True, ids=str)
def test_many_healthy_hosts_are_accepted(site):
    result = site.accept("--suite", "none", "--html", "accept.html")
    print(result.output)
    assert result.code == 0
    assert len(result.report["run"]["hosts"]) == len(site.hosts)
