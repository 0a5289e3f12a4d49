"""`commtest accept`, on one host and on a cluster of namespaces with faults planted in it."""

import json

import pytest

import network
from cluster import Cluster
from support import ROOT, fault, validate

# Tests may run beside other work, so only links that tc has slowed far down may count as slow.
LENIENT = {"link_bandwidth": 3, "link_latency": 1e6, "reduce_bandwidth": 1e6, "allreduce_time": 1e6}
MBIT = 400
SLOW_MBIT = 50


def policy(folder, **keys):
    document = {"required_suites": [], "tolerances": LENIENT} | keys
    validate(document, "policy")
    (folder / "policy.json").write_text(json.dumps(document))
    return ["--policy", folder / "policy.json"]


def complaints(result):
    findings = [f for f in result.report["findings"] if f["severity"] != "info"]
    return sorted([f["kind"], *f["hosts"]] for f in findings)


class Site:
    """A cluster whose first host only launches, as a login node does."""

    def __init__(self, commtest, cluster):
        self.commtest = commtest
        self.cluster = cluster
        lines = cluster.hostfile.read_text().splitlines(keepends=True)
        cluster.hostfile.write_text("".join(lines[1:]))
        self.hosts = cluster.hosts[1:]

    def throttle_all(self, mbit=MBIT):
        for host in self.hosts:
            network.throttle_host(self.cluster, host, mbit)

    def accept(self, *args, in_place=False, planted=None):
        """`planted` is a fault of tests/faults/accept and its host."""
        cluster = self.cluster
        variables = {}
        if planted:
            variables = fault("accept", planted[0]) | {"COMMTEST_FAULT_HOST": planted[1]}
        launcher = cluster.launcher(*cluster.export(variables))
        size = ["-n", len(self.hosts) * cluster.slots]
        if in_place:
            prefix = [*cluster.on(), *launcher, "-machinefile", cluster.hostfile, *size]
            flags = ["--in-place"]
        else:
            prefix = cluster.on()
            flags = [*size, "--hostfile", cluster.hostfile, "--launcher", " ".join(launcher)]
        listing = cluster.folder / "bad-hosts"
        result = self.commtest.run("accept", *args, *flags, "--bad-hosts", listing, prefix=prefix)
        result.bad_hosts = listing.read_text().split()
        return result


@pytest.fixture
def site(commtest, tmp_path, request):
    hosts, slots = getattr(request, "param", (4, 1))
    with Cluster(tmp_path, hosts + 1, slots) as cluster:
        yield Site(commtest, cluster)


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


@pytest.mark.parametrize(
    ("pair", "in_place"), [(("n1", "n2"), True), (("n2", "n4"), False)], ids=["mpirun", "driver"]
)
def test_a_cut_link_is_named_and_ends_the_run(site, pair, in_place):
    network.cut(site.cluster, *pair)
    result = site.accept("--timeout", 10, in_place=in_place)
    assert result.code == 1 or (in_place and result.code != 0)
    assert complaints(result) == [["unreachable-link", *pair]], result.output
    assert result.bad_hosts == []
    assert set(result.with_status("fail", "timeout", "crash")) == {"accept.links.reach"}
    assert result.cases["accept.links.sweep"]["status"] == "not-run"


@pytest.mark.slow
def test_a_send_that_never_returns_puts_no_blame_on_other_links(site):
    result = site.accept("--timeout", 16, planted=("hang-on-send-to-rank-2", "n2"))
    assert complaints(result) == [["unreachable-link", "n2", "n3"]], result.output


def test_a_table_that_hccl_would_refuse_is_not_accepted(commtest, tmp_path):
    table = (ROOT / "ranktables" / "one_server_4.json").read_text()
    (tmp_path / "table.json").write_text("// HCCL takes no comment\n" + table)
    result = commtest.run("accept", "--ranktable", "table.json", "--in-place", *policy(tmp_path))
    assert result.code == 1
    assert result.findings("ranktable-refused")[0]["severity"] == "error"


def test_a_host_that_only_the_launcher_reaches_is_named(site):
    network.cut(site.cluster, "n3", "n1", "n2", "n4")
    result = site.accept("--timeout", 10)
    assert complaints(result) == [["unreachable-host", "n3"]], result.output
    assert result.bad_hosts == ["n3"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("corrupt-large-sends", ["corrupt-host", "n2"]),
        pytest.param("corrupt-sums", ["corrupt-host", "n2"], marks=pytest.mark.slow),
        pytest.param("slow-reductions", ["slow-host", "n2"], marks=pytest.mark.slow),
        pytest.param("other-kernel", ["host-differs", "n2"], marks=pytest.mark.slow),
        pytest.param("abort-on-send-to-rank-0", ["unfinished", "n1", "n2"], marks=pytest.mark.slow),
    ],
)
def test_a_fault_on_one_host_is_named(site, tmp_path, name, expected):
    tolerances = LENIENT | {"link_bandwidth": 1e6}
    if name == "slow-reductions":
        tolerances["reduce_bandwidth"] = 8
    flags = policy(tmp_path, tolerances=tolerances)
    result = site.accept(*flags, planted=(name, "n2"), in_place=not name.startswith("abort"))
    assert complaints(result) == [expected], result.output
    assert result.code == (0 if name == "other-kernel" else 1)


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


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plant", "expected", "runs", "needed"),
    [
        ("nothing", [], 20, 20),
        ("host", [["slow-host", "n3"]], 10, 9),
        ("pair", [["slow-link", "n2", "n4"]], 10, 9),
    ],
)
def test_default_tolerances_on_an_idle_machine(site, tmp_path, plant, expected, runs, needed):
    if plant != "nothing":
        site.throttle_all(1000)
    if plant == "host":
        network.throttle_host(site.cluster, "n3", 500)
    if plant == "pair":
        network.throttle_pair(site.cluster, ("n2", "n4"), 500)
    flags = policy(tmp_path, tolerances={})
    results = [site.accept(*flags, in_place=True) for _ in range(runs)]
    wrong = [result.output for result in results if complaints(result) != expected]
    print(f"{plant}: right in {runs - len(wrong)} of {runs} runs")
    assert runs - len(wrong) >= needed, "\n".join(wrong)
