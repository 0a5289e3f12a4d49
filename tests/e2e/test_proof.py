"""Every job is what was asked for: its size, layers and settings, on every host."""

import json
import os
import shlex

import pytest

from cluster import Cluster
from support import fault, library_is, needs_ulfm

HARMLESS = "op.minloc.tie"
FRESH = "attr.finalize.self"  # it calls MPI_Finalize, so it never runs in place
OUT_OF_ORDER = fault("attr", "finalize-deletes-in-keyval-order")
# What ./dev sets so that a plain `mpirun -n 4` works.
NO_HELP = ["env", "-uPRTE_MCA_rmaps_default_mapping_policy", "-uOMPI_MCA_rmaps_base_oversubscribe"]

open_mpi_5 = pytest.mark.skipif(not library_is("Open MPI 5"), reason="Open MPI 5's own settings")


@pytest.fixture
def cluster(tmp_path):
    with Cluster(tmp_path, hosts=2) as hosts:
        yield hosts


def assignments(variables):
    return ["env", *(f"{name}={value}" for name, value in variables.items())]


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


@pytest.mark.any_mpi
@pytest.mark.parametrize("form", ["launcher flags", "wrapper", "driver"])
def test_a_layer_reaches_fresh_jobs_on_every_host(commtest, cluster, form):
    prefix, flags = {
        "launcher flags": (cluster.mpirun(*cluster.export(OUT_OF_ORDER)), []),
        "wrapper": ([*cluster.mpirun(), *assignments(OUT_OF_ORDER)], []),
        "driver": ([*cluster.on(), *assignments(OUT_OF_ORDER)], cluster.driver_flags()),
    }[form]
    result = commtest.run("--filter", FRESH, *flags, prefix=prefix)
    assert result.code == 1, result.output
    assert result.cases[FRESH]["problems"][0]["hosts"] == cluster.hosts

    again = ["env", "-C", str(cluster.folder), *shlex.split(result.cases[FRESH]["rerun"])]
    output = cluster.run("n0", "sh", "-c", '"$@"; echo "exit $?"', "-", *again)
    assert output.endswith("exit 1\n") and "n0, n1" in output


@open_mpi_5
def test_the_drivers_settings_reach_every_rank_or_the_run_says_who_lacks_them(commtest, cluster):
    settings = {"UCX_TLS": "tcp", "FI_PROVIDER": "tcp", "LD_LIBRARY_PATH": "/site/lib"}
    how = {"prefix": cluster.on(), "env": settings}
    result = commtest.run("--filter", HARMLESS, *cluster.driver_flags(), **how)
    assert result.code == 0, result.output
    recorded = result.report["run"]["environment"]
    assert (recorded["UCX_TLS"], recorded["FI_PROVIDER"]) == ("tcp", "tcp")
    assert "/site/lib" in recorded["LD_LIBRARY_PATH"]

    loses = script(cluster.folder / "loses", '[ "$(hostname)" = n0 ] || unset UCX_TLS\nexec "$@"')
    launcher = script(
        cluster.folder / "launcher",
        'for word; do shift; case $word in */commtest) set -- "$@" '
        f'{loses};; esac; set -- "$@" "$word"; done\nexec {shlex.join(cluster.launcher())} "$@"',
    )
    flags = ["-n", 2, "--hostfile", cluster.hostfile, "--launcher", launcher]
    result = commtest.run("--filter", HARMLESS, *flags, **how)
    assert (result.code, result.cases[HARMLESS]["status"]) == (1, "error")
    assert "in UCX_TLS: expected tcp, observed (unset) (rank 1 on n1)" in result.stdout


@open_mpi_5
def test_a_layer_that_only_the_first_host_inherits_is_inconclusive(commtest, cluster):
    result = commtest.run("--filter", HARMLESS, prefix=cluster.mpirun(), env=fault("op", "none"))
    assert result.code == 3
    assert "LD_PRELOAD did not reach rank 1 on n1" in result.stdout


@pytest.mark.any_mpi
def test_a_layer_that_another_host_lacks_proves_nothing(commtest, cluster):
    cluster.run("n0", "cp", fault("op", "none")["LD_PRELOAD"], "/tmp/layer.so")
    prefix = [*cluster.on(), "env", "LD_PRELOAD=/tmp/layer.so"]
    result = commtest.run("--filter", HARMLESS, *cluster.driver_flags(), prefix=prefix)
    assert (result.code, result.cases[HARMLESS]["status"]) == (1, "error")
    assert "/tmp/layer.so of LD_PRELOAD, observed that it is not loaded" in result.stdout


@pytest.mark.any_mpi
@pytest.mark.parametrize("size", [["-n", 4], ["--hostfile", "hosts"]], ids=["size", "no-size"])
def test_four_singletons_are_no_job(commtest, tmp_path, size):
    (tmp_path / "hosts").write_text("localhost\n" * 4)
    launcher = script(
        tmp_path / "singletons",
        'while [ "${1##*/}" != commtest ]; do shift; done\nfor _ in 1 2 3 4; do "$@" & done\nwait',
    )
    result = commtest.run(*size, "--launcher", launcher, "--filter", HARMLESS)
    assert result.code == 1
    assert "the launcher is not that of this MPI library" in result.stdout


@pytest.mark.any_mpi
def test_an_allocation_of_eight_is_not_tested_with_one_rank(commtest):
    allocation = {"PBS_JOBID": "1", "PBS_NP": "8"}
    flags = ["--filter", HARMLESS, "--in-place"]
    result = commtest.run(*flags, "--launcher", "env -u PBS_JOBID mpiexec", env=allocation)
    assert (result.code, result.report["run"]["ranks"]) == (0, 8)


@pytest.mark.any_mpi
@pytest.mark.skipif(not library_is("MPICH"), reason="Hydra's flag")
def test_hydra_without_a_size_variable_gives_one_report(commtest):
    prefix = ["mpiexec", "-pmi-port", "-n", 2]
    result = commtest.run("--filter", HARMLESS, "--filter", FRESH, prefix=prefix)
    assert (result.code, result.report["run"]["ranks"]) == (0, 2)
    assert result.stdout.count("PASS: 2 pass") == 1


@open_mpi_5
def test_ranks_are_unbound_only_when_there_are_too_many(commtest):
    def binding_and_oversubscription(ranks):
        result = commtest.run("-n", ranks, "--filter", HARMLESS, prefix=NO_HELP)
        assert result.code == 0, result.output
        run = result.report["run"]
        return run["environment"]["binding"], run["variants"][0]["oversubscribes"]

    few, many = binding_and_oversubscription(1), binding_and_oversubscription(os.cpu_count() + 1)
    assert (few[1], many[1]) == (False, True)
    assert few[0] != many[0]


@open_mpi_5
def test_a_value_from_a_sites_file_is_in_the_report(commtest, tmp_path):
    def settings():
        result = commtest.run("-n", 2, "--filter", HARMLESS, env={"HOME": str(tmp_path)})
        return result.report["run"]["settings"]

    before = settings()
    (tmp_path / ".openmpi").mkdir()
    (tmp_path / ".openmpi/mca-params.conf").write_text("btl_sm_eager_limit = 8192\n")
    synonyms = ["btl_sm_eager_limit", "btl_vader_eager_limit"]
    assert dict(settings().items() - before.items()) == dict.fromkeys(synonyms, "8192")
    assert "mpi_ft_verbose" not in before  # its storage is a local variable long dead


@open_mpi_5
@pytest.mark.parametrize("choice", ["", "btl_tcp_if_exclude = docker0", "btl_tcp_if_include = lo"])
def test_spawning_on_one_host_keeps_to_the_interfaces_of_a_sites_file(commtest, tmp_path, choice):
    (tmp_path / ".openmpi").mkdir()
    (tmp_path / ".openmpi/mca-params.conf").write_text(choice + "\n")
    flags = ["-n", 2, "--filter", "spawn.programs.one"]
    result = commtest.run(*flags, env={"HOME": str(tmp_path)})
    assert result.code == 0, result.output


@needs_ulfm
def test_fault_tolerant_jobs_take_the_pml_that_ulfm_has_and_say_so(commtest):
    case = "ulfm.death.last"
    result = commtest.run("-n", 3, "--filter", case, env={"OMPI_MCA_pml": "ucx"})
    assert (result.code, result.cases[case]["status"]) == (0, "pass")
    assert "ob1 and not ucx" in result.findings("changed-setting")[0]["message"]


@pytest.mark.any_mpi
def test_a_table_too_large_for_an_argument_reaches_the_ranks(commtest, tmp_path):
    servers = [
        {"server_id": f"server-{n}", "device": [{"device_id": "0", "rank_id": str(n)}]}
        for n in range(8192)
    ]
    table = {"version": "1.0", "status": "completed", "server_count": "8192"}
    (tmp_path / "table.json").write_text(json.dumps(table | {"server_list": servers}))
    result = commtest.run("-n", 2, "--suite", "topology", "--ranktable", "table.json")
    assert not result.with_status("error", "crash", "timeout", "not-run"), result.output
    problems = [p for case in result.cases.values() for p in case.get("problems", [])]
    assert any("8192" in problem["expected"] + problem["observed"] for problem in problems)
