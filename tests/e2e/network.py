"""Slows and cuts the links of a Cluster. All of it stays inside the cluster's own namespaces."""

import shutil

import pytest


def _need(tool):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")


def _tc(cluster, host, line):
    cluster.run(host, "tc", *line.split())


def throttle_host(cluster, host, mbit, directions=("out", "in")):
    """Limits all that the host sends and receives, in place of any earlier limit."""
    _need("tc")
    limit = f"root tbf rate {mbit}mbit burst {max(128, mbit // 16)}k limit 8m"
    if "out" in directions:
        _tc(cluster, host, f"qdisc replace dev eth0 {limit}")
    if "in" in directions:
        _tc(cluster, "switch", f"qdisc replace dev {host} {limit}")


def throttle_pair(cluster, pair, mbit):
    """Limits what two hosts send each other, at the switch."""
    _need("tc")
    burst = f"{max(128, mbit // 16)}k"
    for host, peer in (pair, pair[::-1]):
        for line in (
            f"qdisc replace dev {host} root handle 1: htb",
            f"class add dev {host} parent 1: classid 1:1 htb rate {mbit}mbit quantum 65536"
            f" burst {burst} cburst {burst}",
            f"filter add dev {host} parent 1: u32 match ip src {cluster.address(peer)} flowid 1:1",
        ):
            _tc(cluster, "switch", line)


def cut(cluster, host, *peers, how="drop"):
    """`how` is an nftables verdict: "drop", or "reject with tcp reset"."""
    _need("nft")
    rules = " ".join(f"ip saddr {cluster.address(p)} ip protocol tcp {how};" for p in peers)
    chain = f"chain in {{ type filter hook input priority 0; {rules} }};"
    cluster.run(host, "nft", f"table ip cut {{ {chain} }}")
