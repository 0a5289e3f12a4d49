"""The portable build at sites unlike the usual: with other modules loaded, on a Cray, and through
the standard ABI. Cray's parts and the layout of Open MPI 6 are stand-ins."""

import os
import shlex
import shutil
import subprocess

import pytest

from cluster import Cluster
from support import ROOT, Commtest, dev, prefix_of

pytestmark = pytest.mark.portable

QUICK = ["--filter", "op.sum.signed"]
STAND_INS = ROOT / "tests" / "sites"


@pytest.fixture
def commtest(tmp_path):
    dev("package")
    return Commtest(tmp_path, ROOT / "build/portable/bin/commtest")


def build_library(path, source, *linked):
    path.parent.mkdir(parents=True, exist_ok=True)
    words = [os.environ["CC"], "-shared", "-fPIC", f"-Wl,-soname,{path.name}", "-o", path]
    words += ["-Wl,--no-as-needed", *linked, *(f"-Wl,-rpath,{one.parent}" for one in linked)]
    subprocess.run([*words, "-x", "c", "-", "-ldl"], input=source, text=True, check=True)
    return path


@pytest.mark.parametrize(
    ("chosen", "loaded"), [("5.0.11", "4.1.6"), ("4.1.6", "5.0.11"), ("5.0.8", "5.0.11")]
)
def test_the_opal_prefix_of_another_install_is_not_followed(commtest, chosen, loaded):
    own, other = (prefix_of(f"openmpi={version}") for version in (chosen, loaded))
    module = dict.fromkeys(("OPAL_PREFIX", "PMIX_INSTALL_PREFIX"), str(other))
    result = commtest.run("-n", 2, "--mpi", own, *QUICK, env=module)
    assert result.code == 0, result.output
    assert result.report["run"]["environment"]["OPAL_PREFIX"] == str(own)


@pytest.mark.parametrize("release", ["mpich=5.0.2", "impi_rt=2021.17"])
def test_the_standard_abi_is_tested_and_named(commtest, release):
    library = prefix_of(release) / "lib/libmpi_abi.so.1"
    result = commtest.run("-n", 2, "--mpi", library, "--filter", "comm.group.*")
    assert result.code == 0, result.output
    assert result.report["run"]["mpi"]["library"].endswith("(standard ABI)")
    assert result.report["run"]["variants"][0]["library"]["abi"] == "standard"
    assert result.with_status("pass")


def test_the_standard_abi_is_not_taken_for_open_mpis_by_a_handle(commtest, tmp_path):
    real = prefix_of("mpich=5.0.2") / "lib/libmpi_abi.so.1"
    library = build_library(tmp_path / "libmpi_abi.so.6", "int ompi_mpi_comm_world;", real)
    assert "(standard ABI)" in commtest.plain("--mpi", library, "--version").stdout


def test_a_library_may_keep_its_handles_in_a_second_file(commtest, tmp_path):
    handles = prefix_of("openmpi=5.0.11") / "lib/libmpi.so.40"
    source = """#include <stdio.h>
int PMPI_Get_library_version(char* text, int* length) { *length = sprintf(text, "6"); return 0; }"""
    library = build_library(tmp_path / "libmpi.so.0", source, handles)
    layer = build_library(tmp_path / "layer.so", "", library)
    result = commtest.plain("--mpi", library, "--version", env={"LD_PRELOAD": str(layer)})
    assert result.code == 0, result.output


def test_a_cray_runs_on_named_hosts_with_its_modules_alone(commtest, tmp_path):
    mpich = prefix_of("mpich=4.2.3")
    cray = tmp_path / "opt/cray"
    source = (STAND_INS / "cray_mpich.c").read_text()
    build_library(cray / "gnu/lib/libmpi_gnu_123.so.12", source, mpich / "lib/libmpi.so.12")
    build_library(cray / "gtl/lib/libmpi_gtl_cuda.so", "int mpix_gtl_init;")
    (cray / "pals/1.7/bin").mkdir(parents=True)
    shutil.copy(STAND_INS / "pals_mpiexec.py", cray / "pals/1.7/bin/mpiexec")
    with Cluster(tmp_path, hosts=2, mpirun=mpich / "bin/mpiexec") as cluster:
        modules = {
            "PATH": f"{cray}/pals/1.7/bin:{os.environ['PATH']}",
            "CRAY_MPICH_DIR": f"{cray}/gnu",
            "CRAY_ACCEL_TARGET": "nvidia80",
            "PE_MPICH_GTL_DIR_nvidia80": f"-L{cray}/gtl/lib",
            "PE_MPICH_GTL_LIBS_nvidia80": "-lmpi_gtl_cuda",
            "MPICH_GPU_SUPPORT_ENABLED": "1",
            "HYDRA": shlex.join(cluster.launcher()),
        }
        for hosts, ranks in (("n0,n1", [1, 1]), ("n0:2,n1:1", [2, 1])):
            flags = ["--hosts", hosts, "--filter", "comm.error.*"]
            result = commtest.run(*flags, prefix=cluster.on(), env=modules)
            assert result.code == 0, result.output
            assert result.report["run"]["mpi"]["library"] == "Cray MPICH 9.0.1.4"
            assert result.report["run"]["ranks_per_host"] == ranks
