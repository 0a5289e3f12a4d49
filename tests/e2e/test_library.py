"""Which library is tested, and how a worker loads it. test_portable.py has other releases."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import BINARY, BUILD, fault, version_text

pytestmark = pytest.mark.any_mpi

QUICK = ["--filter", "op.minloc.tie"]
LIBRARY = Path(re.search("^path: (.*)", version_text(), re.MULTILINE)[1])
UNKNOWN = (BUILD / "lib" / "unknown_mpi").resolve()
FORMS = {"driver": ([], ["-n", 2]), "mpirun": (["mpirun", "-n", 2], [])}


def loaded_files(commtest, *args, env):
    """The files that the workers of a passing run had loaded."""
    log = commtest.folder / "maps"
    census = fault("survival", "maps") | {"COMMTEST_FAULT_LOG": str(log)}
    result = commtest.run("-n", 2, *QUICK, *args, env=census | env)
    assert result.code == 0, result.output
    return {Path(name) for name in re.findall(r" (/.*)$", log.read_text(), re.MULTILINE)}


@pytest.fixture
def other_installation(tmp_path):
    """A prefix with a launcher and a library of its own."""
    (tmp_path / "other/bin").mkdir(parents=True)
    (tmp_path / "other/lib").symlink_to(UNKNOWN / "lib")
    shutil.copy(shutil.which("false"), tmp_path / "other/bin/mpiexec")
    return tmp_path / "other"


@pytest.mark.parametrize("arguments", [["--help"], ["list"]])
def test_the_driver_loads_no_mpi(commtest, arguments):
    result = commtest.plain(*arguments, env={"LD_DEBUG": "files"})
    assert result.code == 0
    assert "libstdc++" in result.stderr
    assert "libmpi" not in result.stderr


def test_the_binary_replaces_no_symbol_of_the_library_but_mpi_abort():
    symbols = subprocess.run(["nm", "-DC", BINARY], capture_output=True, text=True, check=True)
    assert re.findall(r"\w*MPI_\w*|nlohmann|commtest", symbols.stdout) == [
        "MPI_Abort",
        "PMPI_Abort",
    ]


@pytest.mark.parametrize("form", FORMS)
def test_the_console_and_the_report_name_the_library(commtest, form):
    prefix, flags = FORMS[form]
    result = commtest.run(*QUICK, *flags, "--mpi", LIBRARY, prefix=prefix)
    assert result.code == 0, result.output
    run = result.report["run"]
    assert run["mpi"]["path"] == str(LIBRARY)
    assert f"{run['mpi']['library']} ({LIBRARY})" in result.stdout
    assert [(v["label"], v["library"]["path"]) for v in run["variants"]] == [
        ("default", str(LIBRARY))
    ]


def test_a_failure_is_data_and_its_rerun_keeps_the_library(commtest):
    wrong = fault("op", "allreduce-wrong-on-last-rank") | {"COMMTEST_MPI": str(LIBRARY)}
    result = commtest.run("-n", 2, "--filter", "op.sum.signed", env=wrong)
    case = result.cases["op.sum.signed"]
    problem = case["problems"][0]
    assert (problem["call"], problem["kind"]) == ("MPI_Allreduce", "wrong-value")
    assert problem["arguments"].items() >= {"datatype": "MPI_INT", "op": "MPI_SUM"}.items()
    assert (int(problem["expected"]) ^ int(problem["observed"])).bit_count() == 1
    assert (problem["ranks"], problem["hosts"]) == ([[1, 1]], result.report["run"]["hosts"])
    assert problem["variant"] == "default"
    assert f"--mpi {LIBRARY}" in case["rerun"]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ("absent", "--mpi absent: no such file or folder"),
        (".", "no MPI library was found there"),
        (UNKNOWN, "libmpi.so.7 has an unknown ABI, but this commtest serves only"),
        (BUILD / "lib/hccl_standin/8/lib64/libascendcl.so", "is no MPI library"),
        (__file__, "cannot load"),
    ],
)
def test_no_usable_library_is_bad_usage(commtest, asked, cause):
    result = commtest.plain("-n", 2, "--mpi", asked, "--json", "r.json")
    assert result.code == 2
    assert cause in result.stderr


def test_the_flag_wins_over_the_variable(commtest):
    absent = {"COMMTEST_MPI": "absent"}
    assert "COMMTEST_MPI absent: no such" in commtest.plain("bench", env=absent).stderr
    assert commtest.plain("-n", 2, *QUICK, "--mpi", LIBRARY, env=absent).code == 0


def test_a_launcher_of_another_library_is_refused(commtest, other_installation):
    launcher = other_installation / "bin/mpiexec"
    result = commtest.plain("-n", 2, "--mpi", LIBRARY, "--launcher", launcher)
    assert result.code == 2
    assert f"{launcher}, belongs to {UNKNOWN}/lib/libmpi.so.7, but --mpi chose" in result.stderr


def test_an_outer_launcher_of_another_library_is_refused_once(commtest, other_installation):
    result = commtest.plain("--mpi", other_installation, prefix=["mpirun", "-n", 3])
    assert result.code == 2
    assert result.stderr.count("the launcher of this job") == 1
    assert "Use the library's own launcher" in result.stderr


@pytest.mark.parametrize("side", [None, "--new-env", "--base-env"])
def test_a_library_that_crashes_when_asked_its_version_fails_the_run(commtest, side):
    crash = fault("survival", "segfault") | {"COMMTEST_FAULT_IN": "version"}
    if side:
        flags = [word for pair in crash.items() for word in (side, "=".join(pair))]
        result = commtest.run("ab", "-n", 2, *flags)
    else:
        result = commtest.run("-n", 2, *QUICK, env=crash)
    assert (result.code, result.report["verdict"]) == (1, "fail")
    assert "asked its version died of SIGSEGV" in result.stderr
    assert "the library's last words" in result.stderr


@pytest.mark.parametrize(("release", "wins"), [("6.0.999", True), ("6.0.1", False)])
def test_the_newest_cxx_runtime_serves_the_workers(commtest, tmp_path, release, wins):
    linked = subprocess.run(["ldd", BINARY], capture_output=True, text=True, check=True).stdout
    own = Path(re.search(r"libstdc\+\+.so.6 => (\S+)", linked)[1]).resolve()
    if "/usr/lib" in str(own):
        pytest.skip("this build uses the system's runtime, which LD_LIBRARY_PATH always replaces")
    sites = tmp_path / f"libstdc++.so.{release}"
    shutil.copy(own, sites)
    (tmp_path / "libstdc++.so.6").symlink_to(sites)
    files = loaded_files(commtest, env={"LD_LIBRARY_PATH": str(tmp_path)})
    assert {file for file in files if "libstdc++" in file.name} == {sites if wins else own}
