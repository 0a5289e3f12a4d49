"""`commtest accept`, on one host and on a cluster of namespaces with faults planted in it."""

import json
import shlex

import pytest

import network
from acceptance import SLOW_MBIT, UNTIMED, complaints, first_line, placement, policy
from support import ROOT, fault, validate


@pytest.mark.any_mpi
def test_one_host_gets_a_verdict(commtest, tmp_path):
    result = commtest.run("accept", "-n", 2, *policy(tmp_path, expected_ranks=2))
    assert result.code == 0, result.output
    (host,) = result.report["acceptance"]["hosts"]
    assert host["reduce_mbytes_per_s"] > 0
    assert host["allreduce_us"] > 0
    assert "allreduce/float32/sum/8" in [timing["name"] for timing in result.report["benchmarks"]]
    assert result.cases[f"host.{host['name']}"]["status"] == "pass"


def test_the_example_policy_fits_its_schema():
    validate(json.loads((ROOT / "examples" / "policy.json").read_text()), "policy")


@pytest.mark.parametrize("prefix", [(), ("mpirun", "-n", "2")], ids=["driver", "mpirun"])
def test_a_misspelt_key_stops_the_run_before_it_starts(commtest, tmp_path, prefix):
    (tmp_path / "policy.json").write_text('{"expected_host": 4}')
    result = commtest.plain("accept", "--policy", "policy.json", prefix=prefix)
    assert result.code == 2
    assert 'did you mean "expected_hosts"' in result.stderr


@pytest.mark.slow
def test_a_slow_host_and_a_slow_link_are_told_apart(site, tmp_path):
    site.throttle_all()
    network.throttle_host(site.cluster, "n3", SLOW_MBIT)
    network.throttle_pair(site.cluster, ("n1", "n4"), SLOW_MBIT)
    result = site.accept(*policy(tmp_path), in_place=True)
    assert result.code != 0, "the status is mpirun's, which does not always pass on the 1"
    assert complaints(result) == [["slow-host", "n3"], ["slow-link", "n1", "n4"]], result.output
    assert result.bad_hosts == ["n3"]
    tests = result.junit.findall("testsuite[@name='host']/testcase")
    failed = {test.get("name"): test.find("failure") is not None for test in tests}
    assert failed == {f"host.{host}": host == "n3" for host in site.hosts}


def test_a_cut_link_is_named_and_ends_the_users_job(site):
    network.cut(site.cluster, "n1", "n2")
    result = site.accept("--timeout", 10, in_place=True)
    assert result.code != 0
    assert complaints(result) == [["unreachable-link", "n1", "n2"]], result.output
    assert result.bad_hosts == []
    assert set(result.with_status("fail", "timeout", "crash")) == {"accept.links.reach"}
    assert result.cases["accept.links.sweep"]["status"] == "not-run"


def test_a_cut_link_is_named_and_the_other_hosts_are_still_judged(site, tmp_path):
    network.cut(site.cluster, "n2", "n4")
    result = site.accept("--timeout", 10, *policy(tmp_path, tolerances=UNTIMED))
    assert result.code == 1
    assert complaints(result) == [["unreachable-link", "n2", "n4"]], result.output
    assert result.bad_hosts == []
    assert result.cases["host.n3"]["status"] == "pass"


@pytest.mark.slow
def test_a_link_that_ends_the_job_is_named_and_the_other_hosts_are_still_judged(site, tmp_path):
    flags = policy(tmp_path, tolerances=UNTIMED)
    result = site.accept(*flags, planted=("abort-on-send-to-rank-0", "n2"))
    assert result.code == 1
    assert complaints(result) == [["unfinished", "n1", "n2"]], result.output
    assert result.bad_hosts == []
    assert {result.cases[f"host.{host}"]["status"] for host in ("n1", "n3", "n4")} == {"pass"}


@pytest.mark.slow
def test_a_send_that_never_returns_puts_no_blame_on_other_links(site):
    result = site.accept("--timeout", 16, planted=("hang-on-send-to-rank-2", "n2"), in_place=True)
    assert complaints(result) == [["unreachable-link", "n2", "n3"]], result.output


def test_a_table_that_hccl_would_refuse_is_not_accepted(commtest, tmp_path):
    table = (ROOT / "ranktables" / "one_server_4.json").read_text()
    (tmp_path / "table.json").write_text("// HCCL takes no comment\n" + table)
    result = commtest.run("accept", "--ranktable", "table.json", "--in-place", *policy(tmp_path))
    assert result.code == 1
    assert result.findings("ranktable-refused")[0]["severity"] == "error"


@pytest.mark.slow
def test_a_host_that_only_the_launcher_reaches_is_named(site, tmp_path):
    network.cut(site.cluster, "n3", "n1", "n2", "n4")
    result = site.accept("--timeout", 10, *policy(tmp_path, tolerances=UNTIMED))
    assert complaints(result) == [["unreachable-host", "n3"]], result.output
    assert result.bad_hosts == ["n3"]


@pytest.mark.any_mpi
@pytest.mark.slow
def test_a_dead_and_a_slow_host_are_found_in_one_run(site, tmp_path):
    site.throttle_all()
    network.throttle_host(site.cluster, "n4", SLOW_MBIT, ["in"])
    site.cluster.power_off("n1")
    result = site.accept("--timeout", 20, *policy(tmp_path), "--html", "accept.html")
    assert result.code == 1
    assert complaints(result) == [["slow-host", "n4"], ["unreachable-host", "n1"]], result.output
    assert result.bad_hosts == ["n1", "n4"]
    answer, dead, slow = result.stdout.split("\n")[:3]
    assert answer == "2 of 4 hosts need attention"
    assert "No route to host" in dead
    assert "MB/s towards n4, against" in slow
    page = (tmp_path / "accept.html").read_text()
    assert page.index(answer) < page.index("n4 is slow") < page.index("<svg")


@pytest.mark.slow
def test_a_tickets_command_repeats_the_finding_on_few_hosts(site, commtest, tmp_path):
    site.throttle_all()
    network.throttle_host(site.cluster, "n4", SLOW_MBIT, ["out"])
    (finding,) = site.accept(*policy(tmp_path)).findings("slow-host")
    assert finding["message"] in finding["ticket"]
    assert "eth0 (MTU 1500" in finding["ticket"]
    words = shlex.split(finding["rerun"])
    program = words.index(str(commtest.binary))
    again = commtest.run(*words[program + 1 :], prefix=[*site.cluster.on(), *words[:program]])
    assert placement(again) == {"n4": 1, "n1": 1, "n2": 1}
    assert ["slow-host", "n4"] in complaints(again)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("corrupt-large-sends", "corrupt-host"),
        pytest.param("corrupt-large-broadcasts", "corrupt-host", marks=pytest.mark.slow),
        ("killed-in-alltoall", "failed-host"),
        pytest.param("hang-in-alltoall", "failed-host", marks=pytest.mark.slow),
        pytest.param("corrupt-sums", "corrupt-host", marks=pytest.mark.slow),
        pytest.param("slow-reductions", "slow-host", marks=pytest.mark.slow),
        pytest.param("slow-last-cpu", "slow-host", marks=pytest.mark.slow),
    ],
)
def test_a_fault_on_one_host_is_named_and_the_others_pass(site, tmp_path, name, kind):
    tolerances = UNTIMED | ({"reduce_bandwidth": 8} if kind == "slow-host" else {})
    flags = ["--timeout", 16, *policy(tmp_path, tolerances=tolerances)]
    result = site.accept(*flags, planted=(name, "n2"))
    assert complaints(result) == [[kind, "n2"]], result.output
    assert result.code == 1
    assert result.bad_hosts == ["n2"]
    assert {result.cases[f"host.{host}"]["status"] for host in ("n1", "n3", "n4")} == {"pass"}


@pytest.mark.parametrize("site", [(3, 2)], indirect=True)
@pytest.mark.slow
def test_a_host_whose_second_rank_has_a_slow_adapter_is_named(site, tmp_path):
    site.throttle_all()
    flags = policy(tmp_path, tolerances=UNTIMED | {"link_duplex": 3})
    result = site.accept(*flags, planted=("slow-second-adapter", "n2"))
    assert complaints(result) == [["slow-host", "n2"]], result.output
    assert "two-way bandwidth of all ranks" in result.findings("slow-host")[0]["message"]


def test_a_broadcast_that_is_wrong_everywhere_blames_no_host(site, tmp_path):
    flags = policy(tmp_path, tolerances=UNTIMED)
    result = site.accept(*flags, planted=("corrupt-large-broadcasts", None))
    assert result.code == 1
    assert complaints(result) == [["wrong-result"]], result.output
    assert first_line(result).startswith("No host is to blame")
    assert "MPI_Bcast" in result.findings("wrong-result")[0]["message"]
    assert result.bad_hosts == []


def test_the_odd_hosts_out_are_reported_and_accepted(site, tmp_path):
    site.cluster.run("n3", "ip", "link", "set", "eth0", "mtu", 1400)
    result = site.accept(*policy(tmp_path, tolerances=UNTIMED), planted=("other-kernel", "n2"))
    assert result.code == 0
    assert complaints(result) == [["host-differs", "n2"], ["host-differs", "n3"]], result.output
    assert "the MTU of eth0 is 1400 on n3, but 1500 on n1, n2" in result.stdout
    summary = result.report["acceptance"]
    inventories = [summary["inventories"][host["inventory"]] for host in summary["hosts"]]
    assert [one["interfaces"]["eth0"]["mtu"] for one in inventories] == [1500, 1500, 1400, 1500]


def test_a_conformance_failure_that_follows_a_host_names_it(site, tmp_path):
    flags = [*policy(tmp_path, tolerances=UNTIMED), "--suite", "win-info"]
    result = site.accept(*flags, planted=("miscounts-info-keys", "n2"))
    assert result.code == 1
    assert complaints(result) == [["failed-host", "n2"]], result.output
    assert result.bad_hosts == ["n2"]


@pytest.mark.parametrize("site", [(3, 1)], indirect=True)
def test_a_library_defect_fails_the_run_and_names_no_host(site, tmp_path):
    flags = [*policy(tmp_path, tolerances=UNTIMED), "--suite", "win-info"]
    result = site.accept(*flags, planted=("miscounts-info-keys", None))
    assert result.code == 1, result.output
    assert result.bad_hosts == []
    assert complaints(result) == [["library-defect"]]


@pytest.mark.parametrize(
    "flags", [["--suite", "op"], pytest.param([], marks=pytest.mark.slow)], ids=["named", "default"]
)
def test_a_minloc_that_computes_the_maximum_is_not_accepted(commtest, tmp_path, flags):
    flags = [*flags, *policy(tmp_path, tolerances=UNTIMED, required_suites=None)]
    wrong = fault("op", "minloc-computes-maximum")
    result = commtest.run("accept", "-n", 2, *flags, "--bad-hosts", "bad.txt", env=wrong)
    assert result.code == 1, result.output
    assert first_line(result) == "Not accepted, though no host is to blame"
    assert result.cases["op.minloc.pairs"]["status"] == "fail"
    assert "op.minloc.pairs" in result.findings("library-defect")[0]["cases"]
    assert (tmp_path / "bad.txt").read_text() == ""


@pytest.mark.parametrize("site", [(3, 1)], indirect=True)
def test_a_conformance_job_that_crashes_in_finalize_fails_the_run(site, tmp_path):
    flags = [*policy(tmp_path, tolerances=UNTIMED), "--suite", "win-info"]
    result = site.accept(*flags, planted=("info-breaks-finalize", None))
    assert result.code == 1, result.output
    assert result.bad_hosts == []
    assert {kind for kind, *_ in complaints(result)} == {"job-failure"}
    assert "MPI_Finalize" in result.findings("job-failure")[0]["message"]


@pytest.mark.slow
def test_hosts_listed_by_address_are_judged_and_named(site, tmp_path):
    site.throttle_all()
    network.throttle_host(site.cluster, "n4", SLOW_MBIT)
    site.cluster.power_off("n1")
    addresses = [site.cluster.address(host) for host in site.hosts]
    result = site.accept("--hosts", ",".join(addresses), "--timeout", 20, *policy(tmp_path))
    assert result.bad_hosts == [addresses[0], "n4"], result.output


@pytest.mark.parametrize("site", [(4, 2)], indirect=True)
def test_too_few_ranks_leave_hosts_untested(site, tmp_path):
    result = site.accept("-n", 3, *policy(tmp_path, tolerances=UNTIMED))
    assert result.code == 3
    assert placement(result) == {"n1": 1, "n2": 1, "n3": 1}
    assert complaints(result) == [["inconclusive", "n4"]], result.output
    assert first_line(result) == "1 of 4 hosts went untested"


@pytest.mark.slow
@pytest.mark.parametrize("site", [(2, 2)], indirect=True)
def test_two_hosts_need_a_baseline_which_catches_a_slowdown_of_both(site, tmp_path):
    site.throttle_all()
    first = site.accept(*policy(tmp_path))
    assert first.code == 3
    assert "too few hosts to tell" in first.findings("inconclusive")[0]["message"]
    (tmp_path / "baseline.json").write_text(json.dumps(first.report))
    flags = [*policy(tmp_path), "--baseline", "baseline.json"]
    assert site.accept(*flags).code == 0
    site.throttle_all(SLOW_MBIT)
    assert complaints(site.accept(*flags)) == [["regression"]]
