"""The archive of `./dev package`, unpacked elsewhere, on real releases of both ABI families."""

import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

from cluster import Cluster, why_no_namespaces
from support import QUICK_LAUNCH, ROOT, Commtest, dev, dev_command, fault, prefix_of

pytestmark = pytest.mark.portable

OPEN_MPI = "openmpi=5.0.11"
# What `./dev prefix` installs, or Debian's launcher; and the name that the library gives.
RELEASES = {
    "openmpi=4.1.6": "Open MPI 4.1.6",
    "openmpi=5.0.8": "Open MPI 5.0.8",
    OPEN_MPI: "Open MPI 5.0.11",
    "mpich=4.2.3": "MPICH 4.2.3",
    "mpich=5.0.2": "MPICH 5.0.2",
    "impi_rt=2021.17": "Intel MPI 2021.17",
    "mvapich=4.1": "MVAPICH 4.1",
    "/usr/bin/mpiexec.openmpi": "Open MPI",
    "/usr/bin/mpiexec.mpich": "MPICH",
}
# No release has a defect in these. They use calls and datatypes that the older ones lack.
SOUND = ["op.handle.*", "op.sum.signed", "op.bor.fortran", "op.lxor.logical", "op.sum.rma"]
FILTERS = [word for glob in SOUND for word in ("--filter", glob)]

# Arguments: a folder to keep, the folders to hide, "--" and the command.
HIDE = """set -e
keep=$1; shift
kept=$(mktemp -d -p .)
mount --bind "$keep" "$kept"
while [ "$1" != -- ]; do mount -t tmpfs none "$1"; shift; done
mkdir -p "$keep"
mount --bind "$kept" "$keep"
ip link set lo up
shift
exec "$@"
"""

# Arguments: a root with nothing but a glibc, the folders to show in it, "--" and the command.
ENTER = """set -e
root=$(mktemp -d -p "$PWD")
mount -t tmpfs none "$root"
for part in lib64 usr; do mkdir "$root/$part"; mount --bind "$1/$part" "$root/$part"; done
shift
mkdir "$root/tmp"
while [ "$1" != -- ]; do mkdir -p "$root$1"; mount --bind "$1" "$root$1"; shift; done
mount -t tmpfs none "$root/dev/shm"
ip link set lo up
shift
exec chroot "$root" "$@"
"""


@pytest.fixture(scope="module")
def binary(tmp_path_factory):
    if why_no_namespaces():
        pytest.skip(why_no_namespaces())
    folder = tmp_path_factory.mktemp("un packed")
    with tarfile.open(next(line for line in dev("package") if line.endswith(".tar.gz"))) as archive:
        archive.extractall(folder, filter="data")
    return next(folder.glob("commtest-*/bin/commtest"))


@pytest.fixture
def commtest(tmp_path, binary):
    return Commtest(tmp_path, binary)


def site(keep=None, path="/usr/bin:/bin", **variables):
    """The prefix of a command that sees no checkout, no cache but `keep`, and no network."""
    hidden = [ROOT, prefix_of(OPEN_MPI).parent]
    settings = {"PATH": path, "HOME": "/nonexistent"} | QUICK_LAUNCH | variables
    clean = ["/usr/bin/env", "-i", *(f"{name}={value}" for name, value in settings.items())]
    return ["unshare", "-m", "-n", "sh", "-c", HIDE, "-", keep or "/usr", *hidden, "--", *clean]


def on_release(commtest, release, *flags, ranks=4):
    if release.startswith("/"):
        if not os.path.exists(release):
            pytest.skip(f"{release} is not installed")
        return commtest.run("-n", ranks, "--mpi", release, *flags, prefix=site())
    prefix = prefix_of(release)
    result = commtest.run(
        "-n", ranks, *flags, prefix=site(prefix, path=f"{prefix}/bin:/usr/bin:/bin")
    )
    assert Path(result.report["run"]["mpi"]["path"]).is_relative_to(prefix)
    return result


@pytest.mark.parametrize("release", RELEASES)
def test_the_loaded_library_is_tested(commtest, release):
    result = on_release(commtest, release, *FILTERS)
    assert result.code == 0, result.output
    assert result.report["run"]["mpi"]["library"].startswith(RELEASES[release])
    lacks_call = "MPI_Op_toint" in result.report["run"]["variants"][0]["library"]["lacks"]
    assert result.cases["op.handle.toint"]["status"] == ("unsupported" if lacks_call else "pass")
    assert len(result.with_status("pass", "known")) >= len(result.cases) - 1
    assert len(result.with_status("known")) <= 1


@pytest.mark.slow
@pytest.mark.parametrize("release", RELEASES)
def test_the_op_suite_gives_a_whole_report(commtest, release):
    result = on_release(commtest, release, "--suite", "op", "--timeout", 20)
    assert result.report["run"]["mpi"]["library"].startswith(RELEASES[release])
    assert not result.with_status("not-run", "error")
    assert len(result.with_status("pass")) > 100


# By report: a release that has the bug, the case that finds it, a word of the problem, and flags.
PUBLIC_BUGS = {
    "mpich#6635": ("mpich=4.1.2", "p2p.mode.ssend_init", "early-completion"),
    "mpich#6882": ("mpich=4.1.2", "coll.allgatherv.large_total", "hang", "--large", "--timeout=90"),
    "mpich#7081": ("mpich=4.1.2", "coll.gather.sizes", "MPI_Gather_init"),
    "mpich#7687": ("mpich=4.3.2", "op.allreduce.gaps", "recursive_multiplying", "--algorithms"),
    "mpich#7788": (OPEN_MPI, "datatype.predefined.external32", "external32-long-double"),
    "ompi#12742": ("openmpi=5.0.5", "win-info.object.generations", "copy"),
    "ompi#14430": (OPEN_MPI, "coll.neighbor_alltoall.cartesian", "MPI_Ineighbor_alltoall"),
}


@pytest.mark.slow
@pytest.mark.parametrize("bug", PUBLIC_BUGS)
def test_a_public_bug_shows_on_its_release_and_not_on_a_sound_one(commtest, bug):
    release, case, word, *flags = PUBLIC_BUGS[bug]
    for library, shows in ((release, True), ("mpich=5.0.2", False)):
        result = on_release(commtest, library, "--filter", case, *flags, ranks=2).cases[case]
        assert result["status"] not in ("skip", "unsupported"), result["message"]
        assert (word in str(result.get("problems", []))) == shows, (library, result)


@pytest.mark.slow
def test_ab_takes_a_defect_with_an_entry_for_each_side_for_an_old_one(commtest):
    sides = ("--base-mpi", prefix_of("openmpi=4.1.6"), "--new-mpi", prefix_of(OPEN_MPI))
    flags = ("--suite", "datatype", "--filter", "barrier", "--launches", 1)
    result = commtest.run("ab", *sides, *flags)
    assert "external32-long-double" in str(result.cases["datatype.predefined.external32"])
    assert "external32-long-double" not in str(result.findings("new-problem"))


@pytest.mark.parametrize("release", [OPEN_MPI, "mpich=4.2.3", "impi_rt=2021.17"])
def test_the_outer_launcher_chooses_the_library(commtest, release):
    prefix = prefix_of(release)
    mpirun = [*site(prefix, **mpirun_settings()), prefix / "bin/mpiexec", "-n", 2]
    result = commtest.run(*FILTERS, prefix=mpirun)
    assert result.code == 0, result.output
    assert result.report["run"]["mpi"]["library"] == RELEASES[release]


def mpirun_settings():
    return {name: value for name, value in os.environ.items() if re.match("OMPI_|PRTE_", name)}


def test_mpirun_kills_real_ranks(commtest):
    prefix = prefix_of(OPEN_MPI)
    mpirun = [*site(prefix, **mpirun_settings()), prefix / "bin/mpirun", "-n", 4]
    result = commtest.run("--suite", "ulfm", prefix=mpirun)
    assert result.code == 0, result.output
    assert result.cases["ulfm.death.in_sequence"]["status"] == "pass"


def test_ulfm_across_hosts_gives_a_whole_report(commtest, tmp_path, binary):
    with Cluster(tmp_path, hosts=2, slots=2, also_shared=[binary.parents[1]]) as cluster:
        result = commtest.run("--suite", "ulfm", prefix=cluster.mpirun())
    assert result.report["run"]["ranks_per_host"] == [2, 2]
    assert not result.with_status("not-run", "skip")
    assert result.cases["ulfm.death.in_sequence"]["status"] == "pass"


def test_a_layer_that_was_linked_to_another_release_sees_the_chosen_one(commtest, tmp_path):
    prefix = prefix_of("openmpi=5.0.8")
    census = fault("survival", "maps") | {"COMMTEST_FAULT_LOG": str(tmp_path / "maps")}
    layer = " ".join(f"-x {name}={value}" for name, value in census.items())
    result = commtest.run("-n", 2, *FILTERS, "--launcher", f"{prefix}/bin/mpirun {layer}")
    assert result.code == 0, result.output
    loaded = re.findall(r" (/.*)/lib/libmpi\.so", (tmp_path / "maps").read_text())
    assert set(loaded) == {str(prefix)}


def test_a_layer_of_the_other_family_is_refused(commtest):
    result = commtest.plain("--mpi", prefix_of("mpich=4.2.3"), env=fault("survival", "maps"))
    assert result.code == 2
    assert "a layer in LD_PRELOAD has brought in" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["--help"], 0),
        (["--version"], 0),
        (["list"], 0),
        (["ranktable", "check", "one_server_4.json"], 0),
        (["report", "report-bench.json"], 0),
        (["compare", "report-bench.json", "report-bench.json"], 3),
        (["trend", "."], 3),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_these_need_no_mpi(commtest, tmp_path, arguments, code):
    shutil.copy(ROOT / "tests/fixtures/v1/report-bench.json", tmp_path)
    shutil.copy(ROOT / "ranktables/one_server_4.json", tmp_path)
    result = commtest.plain(*arguments, prefix=site(path=""))
    assert (result.code, result.stderr) == (code, "")
    assert result.stdout


def test_no_library_says_what_to_do(commtest):
    result = commtest.plain("-n", 2, prefix=site(path=""))
    assert result.code == 2
    assert "no MPI library was found" in result.stderr and "--mpi" in result.stderr


def test_it_runs_on_glibc_2_28(commtest, binary):
    """In the compiler's sysroot, which holds that glibc and no C++ runtime."""
    compiler = [os.environ["CC"], "-print-sysroot"]
    sysroot = Path(subprocess.run(compiler, capture_output=True, text=True).stdout.strip())
    assert (sysroot / "lib64/libc.so.6").resolve().name == "libc-2.28.so"
    prefix = prefix_of("mpich=5.0.2")
    shown = ["/dev", "/proc", "/sys", "/etc", prefix, binary.parents[1]]
    chroot = ["unshare", "-m", "-n", "sh", "-c", ENTER, "-", sysroot, *shown, "--"]
    result = commtest.plain("-n", 2, "--mpi", prefix, *FILTERS, prefix=chroot)
    assert result.code == 0, result.output
    assert "MPICH 5.0.2" in result.stdout


def test_the_archive_names_no_folder_of_the_build(binary):
    for folder in (ROOT, prefix_of(OPEN_MPI).parent):
        assert f"{folder}/".encode() not in binary.read_bytes()


def test_a_sample_of_the_programs_of_defects_does_what_their_records_say(tmp_path):
    flags = ["ompi-*", "mpich-i*", "--sample", "5", "--seed", "1", "--results", tmp_path]
    result = subprocess.run(dev_command("programs", *flags), capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "5 programs" in result.stdout
