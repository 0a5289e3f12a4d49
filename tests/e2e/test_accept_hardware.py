"""`commtest accept` beyond peers: ports, loss, uplinks and the site's own checks."""

import shlex
import signal
import time

import pytest

import network
from acceptance import SLOW_MBIT, UNTIMED, complaints, first_line, policy, triad


@pytest.mark.parametrize("site", [(3, 1)], indirect=True, ids=str)
def test_traffic_on_the_slower_of_two_networks_is_named(site, tmp_path):
    network.add_network(site.cluster)
    site.throttle_all(SLOW_MBIT * 2)
    result = site.accept(*policy(tmp_path), env={"OMPI_MCA_btl_tcp_if_include": "eth0"})
    assert (result.code, complaints(result)) == (1, [["wrong-network"]]), result.output
    assert first_line(result) == "No host is to blame, but the network needs attention"
    assert "takes eth0, where plain TCP" in result.stdout and "on eth1" in result.stdout
    assert "means little for a virtual interface" in result.stdout
    assert [host["ports"] for host in result.report["acceptance"]["hosts"]] == [["eth0"]] * 3
    assert result.bad_hosts == []


@pytest.mark.slow
def test_a_host_that_loses_packets_is_named_with_its_port(site, tmp_path):
    network.lose_packets(site.cluster, "n3", 2)
    result = site.accept(*policy(tmp_path, tolerances=UNTIMED))
    assert (result.code, complaints(result)) == (1, [["lossy-host", "n3"]]), result.output
    assert "over eth0" in result.findings("lossy-host")[0]["message"]
    assert result.bad_hosts == ["n3"]


@pytest.mark.slow
def test_a_thin_uplink_is_named_by_the_hosts_on_either_side(site, tmp_path):
    site.throttle_all()
    network.move_behind_uplink(site.cluster, ["n2", "n4"], SLOW_MBIT)
    result = site.accept(*policy(tmp_path))
    assert (result.code, complaints(result)) == (1, [["thin-uplink", "n1", "n3", "n2", "n4"]])
    assert result.findings("thin-uplink")[0]["sides"] == [["n1", "n3"], ["n2", "n4"]]
    assert result.bad_hosts == []


@pytest.mark.slow
def test_a_link_that_resets_in_the_burn_in_names_its_host(site, tmp_path):
    process = site.start(*policy(tmp_path, tolerances=UNTIMED), "--duration", 6)
    site.commtest.wait_for_text(process, "burn-in")
    site.cluster.run("switch", "sh", "-c", "ip link set n2 down; ip link set n2 up")
    result = site.finish(process)
    assert "n2 counted link resets on eth0" in result.stdout
    assert result.bad_hosts == ["n2"]


@pytest.mark.parametrize("site", [(5, 1)], indirect=True, ids=str)
def test_a_host_that_lags_fails_or_hangs_in_a_check_is_named(site, tmp_path):
    figures = (
        r"n1) echo Triad: 50;; n2) printf '\033[2J<no card>'; exit 3;; n3) setsid sleep 600 & wait"
    )
    flags = policy(tmp_path, tolerances=UNTIMED, checks=[triad(figures) | {"timeout_seconds": 3}])
    result = site.accept(*flags)
    expected = [["failed-host", "n2"], ["failed-host", "n3"], ["slow-host", "n1"]]
    assert (result.code, complaints(result)) == (1, expected), result.output
    assert result.bad_hosts == ["n1", "n2", "n3"]
    failed = result.junit.findall("testsuite[@name='host']/testcase[failure]")
    assert [test.get("name") for test in failed] == ["host.n1", "host.n2", "host.n3"]
    for text in ("its figure is 50, against 100", "status 3", "<no card>", "did not end in 3 s"):
        assert text in result.stdout
    assert "\033" not in result.output
    assert str(flags[1]) in shlex.split(result.findings("slow-host")[0]["rerun"])
    assert site.cluster.processes("n3") == []


@pytest.mark.any_mpi
def test_a_check_runs_outside_the_job_and_only_from_a_policy(commtest, tmp_path):
    script = 'env > seen; cat; echo "$0"'
    check = {"name": "probe", "command": ["sh", "-c", script, "$(touch injected)"]}
    flags = policy(tmp_path, tolerances=UNTIMED, checks=[check])
    accepted = commtest.run("accept", "-n", 2, *flags)
    assert accepted.code == 0, accepted.output
    assert "probe: passed on 1 of 1 host" in accepted.stdout
    assert "_RANK=" not in (tmp_path / "seen").read_text()
    assert not (tmp_path / "injected").exists()

    (tmp_path / "seen").unlink()
    flags = policy(tmp_path, tolerances=UNTIMED, checks=[{"name": "gone", "command": ["./gone"]}])
    result = commtest.run("accept", "-n", 2, *flags, "--baseline", accepted.path)
    assert (result.code, complaints(result)) == (1, [["failed-check"]]), result.output
    assert "cannot start ./gone" in result.stdout
    assert not (tmp_path / "seen").exists()


@pytest.mark.slow
def test_a_check_may_outlast_the_deadline_of_its_case(site, tmp_path):
    flags = policy(
        tmp_path, tolerances=UNTIMED, checks=[{"name": "long", "command": ["sleep", "25"]}]
    )
    result = site.accept(*flags, "--timeout", 10)
    assert result.code == 0, result.output


@pytest.mark.slow
def test_an_interrupted_check_leaves_no_process_and_passes_no_host(site, tmp_path):
    check = {"name": "endless", "command": ["sh", "-c", "setsid sleep 600 & touch began; wait"]}
    process = site.start(*policy(tmp_path, tolerances=UNTIMED, checks=[check]))
    wait_until((tmp_path / "began").exists)
    process.send_signal(signal.SIGINT)
    result = site.finish(process)
    assert {result.cases[f"host.{host}"]["status"] for host in site.hosts} == {"not-run"}
    wait_until(lambda: not any(map(site.cluster.processes, site.hosts)))


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)
