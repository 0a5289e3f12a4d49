"""--components on the real library. Some use TCP, so each run has a network of its own."""

import pytest

from releases import NO_NETWORK
from support import fault, library_is

CASE = "coll.barrier.blocking"


def run(commtest, *flags, env=None):
    return commtest.run("-n", 2, "--components", *flags, prefix=NO_NETWORK, env=env)


def accounts(result):
    return {entry["name"]: entry for entry in result.report["components"]}


@pytest.mark.any_mpi
def test_a_fault_of_the_network_path_shows_on_one_host_and_names_its_component(commtest):
    result = run(commtest, "--filter", CASE, env=fault("algorithms", "network-fails"))
    assert result.code == 1
    problems = result.cases[CASE]["problems"]
    assert {problem["algorithm"].partition("/")[0] for problem in problems} == {"net"}
    assert f"component: {problems[0]['algorithm']}, forced by" in result.stdout


@pytest.mark.skipif(not library_is("Open MPI 5.0.11"), reason="the components are this build's")
def test_a_component_without_its_hardware_fails_nothing(commtest):
    # The second case has a job of its own, which is then never started.
    result = run(commtest, "--filter", CASE, "--filter", "threads.messages.wildcards")
    assert not result.findings("inconclusive")
    assert result.code == 0, result.output
    uses = {name: entry["use"] for name, entry in accounts(result).items()}
    assert uses["pml/cm"] == "not-run" and uses["pml/ob1"] == uses["net/tcp"] == "confirmed"
    assert "osc/rdma" not in uses


def test_cases_that_move_no_data_prove_nothing_of_components(commtest):
    assert run(commtest, "--filter", "attr.comm.keyval").code == 3
