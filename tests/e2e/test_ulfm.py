import json
import re

import pytest

from cluster import Cluster
from support import ROOT, fault, library_is, needs_ulfm, version_text

GOOD = ("pass", "known", "skip", "unsupported")
NEED_TWO_HOSTS = {"ulfm.death.host", "ulfm.recovery.respawn"}
ISSUES = json.loads((ROOT / "known_issues" / "ulfm.json").read_text())["issues"]


def assert_good(result):
    assert result.code == 0, result.output
    assert result.with_status(*GOOD).keys() == result.cases.keys(), result.output


@needs_ulfm
def test_whole_suite_in_a_plain_mpirun(commtest):
    result = commtest.run("--suite", "ulfm", prefix=["mpirun", "-n", 4])
    assert_good(result)
    assert result.with_status("skip").keys() == NEED_TWO_HOSTS
    assert all(name.startswith("ulfm.ishrink.") for name in result.with_status("unsupported"))
    for name, victims in [("first", "0"), ("middle", "2"), ("last", "3"), ("two_at_once", "0,2")]:
        case = result.cases[f"ulfm.death.{name}"]
        assert (case["status"], case["notes"]["victims"]) == ("pass", victims)
    if library_is("Open MPI 5.0.11"):
        seen = {
            entry["id"] for case in result.cases.values() for entry in case.get("known_issues", [])
        }
        assert seen >= {
            issue["id"]
            for issue in ISSUES
            if not issue.keys() & {"intermittent", "min_hosts"}
            and "fixed" not in issue["libraries"]["Open MPI"]
        }


@needs_ulfm
def test_one_rank_skips_whatever_needs_a_survivor(commtest):
    result = commtest.run("-n", 1, "--suite", "ulfm")
    assert_good(result)
    assert result.cases["ulfm.shrink.repeats"]["status"] == "pass"
    assert result.cases["ulfm.death.first"]["status"] == "skip"
    assert "-n 3" in result.cases["ulfm.death.middle"]["message"]


@needs_ulfm
def test_the_seed_decides_the_chaos(commtest):
    def notes(seed):
        result = commtest.run("-n", 4, "--filter", "ulfm.chaos.seeded", "--seed", seed)
        assert_good(result)
        return result.cases["ulfm.chaos.seeded"]["notes"]

    first = notes(7)
    assert first["seed"] == "7"
    assert re.match(r"ranks? [\d,-]+ killed \d+ us into MPI", first["plan"])
    assert notes(7) == first
    assert notes(8)["plan"] != first["plan"]


@needs_ulfm
def test_a_wrong_answer_on_one_survivor_is_named(commtest):
    layer = fault("ulfm", "agree_hides_death_from_one")
    result = commtest.run("-n", 4, "--filter", "ulfm.death.first", env=layer)
    message = result.cases["ulfm.death.first"]["message"]
    assert result.code == 1
    assert "expected MPIX_ERR_PROC_FAILED, observed MPI_SUCCESS" in message
    assert "(rank 1 on " in message


@needs_ulfm
def test_a_known_defect_hides_no_other_in_its_case(commtest):
    layer = fault("ulfm", "agree_drops_sign_bit")
    result = commtest.run("-n", 2, "--filter", "ulfm.shrink.attributes", env=layer)
    assert result.cases["ulfm.shrink.attributes"]["status"] == "fail"


def hanging_shrinks(tmp_path, count):
    folder = tmp_path / "hangs"
    folder.mkdir()
    for index in range(count):
        (folder / str(index)).touch()
    return fault("ulfm", "shrink_hangs") | {"COMMTEST_HANGS": str(folder)}


@needs_ulfm
@pytest.mark.parametrize("manner", [[], ["--fail-fast"]], ids=["default", "fail-fast"])
@pytest.mark.parametrize(
    ("hangs", "status", "words"),
    [(1, "known", "failed in 1 of 10 runs"), (2, "timeout", "explains at most 1%")],
)
def test_a_rare_hang_is_known_only_if_it_does_not_come_again(
    commtest, tmp_path, manner, hangs, status, words
):
    flags = ["-n", 2, "--filter", "ulfm.inside.agree", "--timeout", 3, *manner]
    result = commtest.run(*flags, env=hanging_shrinks(tmp_path, hangs))
    case = result.cases["ulfm.inside.agree"]
    assert (case["status"], result.code) == (status, hangs - 1), result.output
    assert words in case["message"]


@needs_ulfm
def test_its_second_showing_ends_a_run_that_fails_fast(commtest, tmp_path):
    last = "rma.large.displacement"  # it needs the machine to itself
    flags = ["-n", 2, "--large", "--filter", "ulfm.inside.agree", "--filter", last, "--timeout", 3]
    result = commtest.run(*flags, "--fail-fast", env=hanging_shrinks(tmp_path, 2))
    assert (result.code, result.cases[last]["status"]) == (1, "not-run"), result.output


@pytest.mark.any_mpi
@pytest.mark.skipif("ULFM: yes" in version_text(), reason="this MPI has ULFM")
def test_without_ulfm_the_suite_says_why_and_is_inconclusive(commtest):
    result = commtest.run("-n", 2, "--suite", "ulfm")
    assert result.code == 3
    assert result.with_status("unsupported").keys() == result.cases.keys()
    assert all("ULFM" in case["message"] for case in result.cases.values())


@needs_ulfm
@pytest.mark.slow
@pytest.mark.parametrize("ranks", [2, 3, 7, 32])
def test_whole_suite_at_other_sizes(commtest, ranks):
    result = commtest.run("-n", ranks, "--suite", "ulfm")
    assert_good(result)
    assert result.cases["ulfm.death.down_to_one"]["status"] == "pass"


@needs_ulfm
def test_a_host_is_lost_and_a_rank_replaced(commtest, tmp_path):
    filters = [word for name in NEED_TWO_HOSTS for word in ("--filter", name)]
    with Cluster(tmp_path, hosts=2, slots=2) as cluster:
        result = commtest.run(*cluster.driver_flags(), *filters, prefix=cluster.on())
    assert result.with_status("pass", "known").keys() == NEED_TWO_HOSTS, result.output
    assert result.cases["ulfm.death.host"]["notes"]["victims"] == "2-3"


@needs_ulfm
@pytest.mark.slow
@pytest.mark.parametrize("form", ["commtest -n", "mpirun commtest"])
def test_whole_suite_on_three_hosts(commtest, tmp_path, form):
    with Cluster(tmp_path, hosts=3, slots=2) as cluster:
        if form == "commtest -n":
            result = commtest.run(*cluster.driver_flags(), "--suite", "ulfm", prefix=cluster.on())
        else:
            result = commtest.run("--suite", "ulfm", prefix=cluster.mpirun())
    assert_good(result)
    assert not result.with_status("skip")
