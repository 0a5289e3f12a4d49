"""commtest under a real Slurm, on three hosts with two CPUs each."""

import json
import subprocess

import pytest

import network
from acceptance import SLOW_MBIT, UNTIMED, complaints, placement, policy
from slurm import SlurmCluster
from support import ROOT, Commtest, fault, library_is, needs_ulfm

pytestmark = pytest.mark.slow

SRUN = ["srun", "--mpi=pmi2" if library_is("MPICH") else "--mpi=pmix", "--kill-on-bad-exit"]
SHARING_CORES = {"OMPI_MCA_mpi_yield_when_idle": "1", "OMPI_MCA_hwloc_base_binding_policy": "none"}
DEATHS = ["--filter", "ulfm.recovery.handler_revokes", "--filter", "ulfm.recovery.agreement_*"]


@pytest.fixture
def slurm(tmp_path_factory):
    with SlurmCluster(tmp_path_factory.mktemp("slurm"), hosts=3, slots=2) as cluster:
        yield cluster


def run(slurm, launcher, *args):
    return Commtest(slurm.folder).run(*args, prefix=[*slurm.on(), *launcher], env=SHARING_CORES)


def quick_run(slurm):
    return [
        "accept",
        *policy(slurm.folder, tolerances=UNTIMED, limits={"min_link_mbytes_per_s": 0.001}),
    ]


def test_srun_runs_in_place_and_skips_what_needs_a_fresh_job(slurm):
    flags = policy(slurm.folder, required_suites=["ulfm"])
    result = run(slurm, [*SRUN, "-N3", "-n6"], "accept", *flags)
    assert result.code in (0, 3), result.output
    assert placement(result) == {"n0": 2, "n1": 2, "n2": 2}
    assert result.with_status("pass")
    assert result.with_status("skip", "unsupported")
    assert result.report["run"]["environment"]["scheduler_job"].isdigit()


@pytest.mark.parametrize(
    ("allocation", "expected"),
    [
        (["-N2", "-n3"], {"n0": 2, "n1": 1}),
        (["-N3", "--ntasks-per-node=1"], {"n0": 1, "n1": 1, "n2": 1}),
        (["-N2", "--exclusive"], {"n0": 2, "n1": 2}),
    ],
)
def test_an_allocation_gives_the_size(slurm, allocation, expected):
    result = run(slurm, ["salloc", *allocation], *quick_run(slurm))
    assert result.code == 0, result.output
    assert placement(result) == expected


@needs_ulfm
@pytest.mark.parametrize("outer", [[], ["mpirun"]], ids=["commtest", "mpirun-commtest"])
def test_ranks_are_killed_inside_an_allocation(slurm, outer):
    result = run(slurm, ["salloc", "-N2", "-n4", *outer], *DEATHS)
    assert result.code == 0, result.output
    assert result.with_status("pass")
    assert not result.with_status("skip")


def test_srun_can_be_the_launcher_of_fresh_jobs(slurm):
    result = run(slurm, ["salloc", "-N2", "-n4"], *quick_run(slurm), "--launcher", " ".join(SRUN))
    assert result.code == 0, result.output
    assert placement(result) == {"n0": 2, "n1": 2}


@pytest.mark.parametrize("launcher", [[], ["--launcher", " ".join(SRUN)]], ids=["mpiexec", "srun"])
@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--ranks-per-host", 1], {"n0": 1, "n1": 1, "n2": 1}),
        (["-n", 4], {"n0": 2, "n1": 1, "n2": 1}),
        # The first nodes: on others, any MPI program may hang under Slurm 22.05 (docs/slurm.md).
        (["--hosts", "n[0-1]", "--ranks-per-host", 2], {"n0": 2, "n1": 2}),
    ],
)
def test_ranks_are_spread_over_an_allocation(slurm, launcher, flags, expected):
    result = run(slurm, ["salloc", "-N3", "-n6"], *quick_run(slurm), *flags, *launcher)
    assert result.code == 0, result.output
    assert placement(result) == expected


@pytest.mark.parametrize("launcher", [[], ["--launcher", " ".join(SRUN)]], ids=["mpiexec", "srun"])
def test_the_rest_of_an_allocation_is_judged_without_a_host_that_dies(slurm, launcher):
    layer = fault("accept", "killed-in-alltoall") | {"COMMTEST_FAULT_HOST": "n2"}
    salloc = ["salloc", "-N3", "-n6", "env", *map("=".join, layer.items())]
    result = run(slurm, salloc, *quick_run(slurm), *launcher)
    assert complaints(result) == [["failed-host", "n2"]], result.output
    assert result.cases["host.n1"]["status"] == "pass"


def test_accept_under_srun_names_a_cut_link(slurm):
    network.cut(slurm, "n1", "n2")
    # Slurm's default ring would cross the cut, and MPI_Init would never return.
    srun = ["env", "SLURM_PMIX_FENCE=tree", *SRUN, "-N3"]
    result = run(slurm, srun, "accept", "--timeout", 15)
    assert result.code != 0
    assert complaints(result) == [["unreachable-link", "n1", "n2"]], result.output


def test_the_batch_recipe_lists_a_slow_host(slurm):
    network.throttle_host(slurm, "n2", SLOW_MBIT)
    recipe = [ROOT / "examples" / "accept.sbatch", *policy(slurm.folder)]
    sbatch = ["sbatch", "--wait", "--parsable", "--nodelist=n[0-2]", "--ntasks-per-node=2"]
    job = subprocess.run([*slurm.on(), *sbatch, *recipe], stdout=subprocess.PIPE, text=True)
    stem = slurm.folder / f"accept-{job.stdout.strip()}"
    assert job.returncode == 1
    assert stem.with_suffix(".bad").read_text() == "n2\n", stem.with_suffix(".log").read_text()
    assert json.loads(stem.with_suffix(".json").read_text())["run"]["ranks"] == 6
