"""Slows and cuts the links of a Cluster. All of it stays inside the cluster's own namespaces."""

import shutil

import pytest


def _need(tool):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")


def _tc(cluster, host, line):
    cluster.run(host, "tc", *line.split())


def _limit(mbit):
    _need("tc")
    return f"root tbf rate {mbit}mbit burst {max(128, mbit // 16)}k limit 8m"


def _ip(cluster, host, line):
    cluster.run(host, "ip", *line.split())


def throttle_host(cluster, host, mbit, directions=("out", "in")):
    """Limits all that the host sends and receives, in place of any earlier limit."""
    limit = _limit(mbit)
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


def lose_packets(cluster, host, percent):
    """The switch drops that share of what the host sends and receives."""
    _need("nft")
    sometimes = f"numgen random mod 100 < {percent} drop;"
    rules = " ".join(f'{side} "{host}" {sometimes}' for side in ("iifname", "oifname"))
    chain = f"chain through {{ type filter hook forward priority 0; {rules} }};"
    cluster.run("switch", "nft", f"table bridge loss {{ {chain} }}")


def add_network(cluster):
    """Gives every host `eth1`, on a bridge of its own."""
    _ip(cluster, "switch", "link add br1 up type bridge")
    for number, host in enumerate(cluster.hosts, 1):
        far_end = f"peer name eth1 netns {cluster.holder(host)}"
        _ip(cluster, "switch", f"link add {host}b up master br1 type veth {far_end}")
        _ip(cluster, host, f"address add 10.78.0.{number}/24 dev eth1")
        _ip(cluster, host, "link set eth1 up")


def move_behind_uplink(cluster, hosts, mbit):
    """Puts these hosts on a second bridge, which one link of that rate joins to the first."""
    _ip(cluster, "switch", "link add br2 up type bridge")
    _ip(cluster, "switch", "link add upward up master br0 type veth peer name downward")
    for port in ("downward", *hosts):
        _ip(cluster, "switch", f"link set {port} up master br2")
    for port in ("upward", "downward"):
        _tc(cluster, "switch", f"qdisc replace dev {port} {_limit(mbit)}")
