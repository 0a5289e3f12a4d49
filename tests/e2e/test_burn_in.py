"""`commtest accept --duration`, with faults that begin while it runs."""

import signal

import pytest

import network
from acceptance import SLOW_MBIT, UNTIMED, complaints, first_line, policy

# A log gets a line of progress for each tenth of the time.
UNDER_WAY = r"burn-in: [2-9] s of"


def start_burning(site, tmp_path, tolerances=UNTIMED, duration="10s", **how):
    flags = ["--duration", duration, "--timeout", 16, *policy(tmp_path, tolerances=tolerances)]
    process = site.start(*flags, **how)
    site.commtest.wait_for_text(process, UNDER_WAY)
    return process


def assert_timed(result, kind, host):
    assert result.code == 1
    assert complaints(result) == [[kind, host]], result.output
    assert result.bad_hosts == [host]
    (finding,) = result.findings(kind)
    assert finding["seconds_into_burn_in"] >= 2
    assert f"into the burn-in, at {finding['time']}" in result.stdout


@pytest.mark.slow
def test_a_fault_that_starts_midway_is_named_with_its_time(site, tmp_path):
    trigger = tmp_path / "now"
    process = start_burning(site, tmp_path, planted=("corrupt-sums", "n3"), trigger=trigger)
    trigger.touch()
    result = site.finish(process)
    assert_timed(result, "corrupt-host", "n3")
    assert result.findings("burn-in")[0]["message"] == "10 s of 10 s", "the others go on"


@pytest.mark.slow
def test_a_host_that_dies_midway_is_named_with_its_time(site, tmp_path):
    process = start_burning(site, tmp_path)
    site.cluster.power_off("n1")
    assert_timed(site.finish(process), "unreachable-host", "n1")


@pytest.mark.slow
def test_a_host_that_slows_down_midway_is_named_with_its_time(site, tmp_path):
    site.throttle_all()
    process = start_burning(site, tmp_path, UNTIMED | {"link_bandwidth": 3})
    network.throttle_host(site.cluster, "n2", SLOW_MBIT)
    assert_timed(site.finish(process), "slow-host", "n2")


def test_an_interrupt_gives_the_report_so_far(site, tmp_path):
    process = start_burning(site, tmp_path, duration="20s")
    process.send_signal(signal.SIGINT)
    result = site.finish(process)
    assert result.code == 1
    assert first_line(result) == "Interrupted, with no host to blame so far"
    assert result.cases["host.n4"]["status"] == "pass"
    assert result.findings("burn-in")[0]["message"].endswith(" s of 20 s")
    assert not result.report["run"]["complete"]


@pytest.mark.parametrize("text", ["0", "-5m", "soon", "1,5h", "30x"])
def test_a_duration_that_is_none_is_refused(commtest, text):
    result = commtest.plain("accept", f"--duration={text}")
    assert result.code == 2
    assert "--duration" in result.stderr
