"""--program: which defects an executable or a shared library can meet."""

import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from defect_pages import records
from support import ROOT, Commtest, library_is

pytestmark = pytest.mark.skipif(not library_is("Open MPI 5"), reason="it has MPIX_ and handles")

CC = os.getenv("CC", "cc")
RECORDS = records()
OFFSET = "ompi-offset-unsigned"
MINIMUM = "MPI_Offset x = 0; {}(MPI_IN_PLACE, &x, 1, {}, MPI_MIN, MPI_COMM_WORLD);"
RING = """int x = 0; MPI_Request r;
  MPI_Irecv(&x, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &r);
  MPI_Send(&x, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  MPI_Wait(&r, MPI_STATUS_IGNORE);"""
FORTRAN = """program p
  {use}
  integer :: x(4), y(4), ierr, ranks(1), counts(1)
  {group} :: group
  call MPI_Init(ierr)
  call {call}
end program
"""


@pytest.fixture(scope="module")
def every_defect(tmp_path_factory):
    """A report in which all of them showed."""
    known = [{"id": record["id"], "reason": record["reason"]} for record in RECORDS]
    case = {"id": "op.all", "suite": "op", "status": "known", "known_issues": known}
    run = {"started": "2026-01-01T00:00:00Z", "complete": True, "mpi": {"library": "Some 1"}}
    path = tmp_path_factory.mktemp("programs") / "all.json"
    path.write_text(
        json.dumps({"format": "commtest-report", "version": 1, "run": run, "cases": [case]})
    )
    return path


@pytest.fixture
def check(tmp_path, every_defect):
    """The ids that the programs can meet, and why that cannot be told of the first."""

    def checked(*programs, env=None):
        flags = [word for program in programs for word in ("--program", program)]
        result = Commtest(tmp_path).plain("report", every_defect, *flags, "--json", "-", env=env)
        assert result.code == 0, result.output
        report = json.loads(result.stdout)
        met = {defect["id"] for defect in report["defects"] if defect["touches_program"]}
        return met, report["programs"][0].get("cannot_tell", "")

    return checked


def compiled(target, source, *flags, compiler="mpicc"):
    words = [
        compiler,
        "-x",
        "c",
        "-",
        "-x",
        "none",
        "-o",
        target,
        "-Wl,--allow-shlib-undefined",
        *flags,
    ]
    subprocess.run(words, input=source, text=True, env=os.environ | {"OMPI_CC": CC}, check=True)
    return target


def program(target, body, *flags):
    source = f"#include <mpi.h>\nint main(void) {{ MPI_Init(0, 0); {body} return MPI_Finalize(); }}"
    return compiled(target, source, *flags)


def library(target, body, *flags):
    return compiled(
        target, f"#include <mpi.h>\nvoid f(void) {{ {body} }}", "-shared", "-fPIC", *flags
    )


def needing(*libraries):
    names = [f"-l:{path.name}" for path in libraries]
    return [f"-L{libraries[0].parent}", "-Wl,--no-as-needed", *names]


@pytest.mark.parametrize("one_in", [5, pytest.param(1, marks=pytest.mark.slow)])
def test_the_program_of_every_defect_can_meet_it(tmp_path, check, one_in):
    def missed(name):
        source = (ROOT / "docs/defects" / name).read_text()
        flags = ["-Wall", "-Werror", "-Wl,--unresolved-symbols=ignore-all"]
        if "MPI_INTEGER16" in source:  # this Open MPI's header lacks it
            flags.append("-DMPI_INTEGER16=((MPI_Datatype)&ompi_mpi_integer16)")
        met, cannot_tell = check(compiled(tmp_path / name.removesuffix(".c"), source, *flags))
        assert cannot_tell == "" and len(met) < len(RECORDS) / 2
        return {record["id"] for record in RECORDS if record.get("program") == name} - met

    names = sorted({record["program"] for record in RECORDS if "program" in record})[::one_in]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        assert set().union(*pool.map(missed, names)) == set()


def test_a_ring_meets_no_defect_of_reductions_or_windows(tmp_path, check):
    met, _ = check(program(tmp_path / "ring", RING, "-s"))
    assert "openmpi-truncation-overruns" in met
    files = [
        ROOT / "known_issues" / f"{name}.json" for name in ("op", "op_rma", "win_info", "coll")
    ]
    assert (
        met & {one["id"] for path in files for one in json.loads(path.read_text())["issues"]}
        == set()
    )


@pytest.mark.parametrize(
    ("function", "datatype", "meets"),
    [
        ("MPI_Allreduce", "MPI_OFFSET", True),
        ("PMPI_Allreduce", "MPI_OFFSET", True),
        ("MPI_Allreduce", "MPI_INT64_T", False),
        ("MPI_Allreduce", "MPI_Type_f2c(7)", True),
    ],
)
@pytest.mark.parametrize("flags", [["-no-pie"], ["-fPIE", "-pie"]])
def test_handles_count_where_the_abi_shows_them(tmp_path, check, function, datatype, meets, flags):
    met, _ = check(program(tmp_path / "a", MINIMUM.format(function, datatype), *flags))
    assert (OFFSET in met) == meets


@pytest.mark.parametrize(
    "symbol",
    "MPI_Allreduce_c mpi_allreduce mpi_allreduce__ MPI_ALLREDUCE pmpi_allreduce_ MPIX_Allreduce_init "
    "mpi_allreduce_f08ts_large_ pmpir_allreduce_f08ts_ MPI_Allreduce_f08".split(),
)
def test_each_spelling_counts_and_without_handles_any_datatype_does(tmp_path, check, symbol):
    source = f"void {symbol}(void); void f(void) {{ {symbol}(); }}"
    met, cannot_tell = check(compiled(tmp_path / "lib.so", source, "-shared", "-fPIC", compiler=CC))
    assert OFFSET in met and "ompi-rma-logical" not in met and cannot_tell == ""


@pytest.mark.parametrize("use", ["include 'mpif.h'", "use mpi", "use mpi_f08"])
@pytest.mark.parametrize(
    ("call", "defect"),
    [
        ("MPI_Reduce_local(x, y, 1, MPI_OFFSET, MPI_MIN, ierr)", OFFSET),
        (
            "MPI_Group_translate_ranks(group, 1, ranks, group, counts, ierr)",
            "openmpi-translate-loses-proc-null",
        ),
    ],
)
def test_fortran(tmp_path, check, use, call, defect):
    wrapper = Path("/usr/bin/mpif90.openmpi")
    if not wrapper.exists() or not Path("/usr/bin/gfortran").exists():
        pytest.skip("Debian's gfortran and libopenmpi-dev are not installed")
    group = "type(MPI_Group)" if use.endswith("f08") else "integer"
    (tmp_path / "p.f90").write_text(FORTRAN.format(use=use, group=group, call=call))
    subprocess.run([wrapper, "p.f90"], cwd=tmp_path, env={"PATH": "/usr/bin"}, check=True)
    met, cannot_tell = check(tmp_path / "a.out")
    assert defect in met and "openmpi-truncation-overruns" not in met and cannot_tell == ""


def test_libraries_are_followed_even_in_a_cycle(tmp_path, check):
    folder = tmp_path / "lib"
    folder.mkdir()
    inner = library(folder / "libinner.so", "")
    outer = library(folder / "libouter.so", "", *needing(inner))
    library(inner, MINIMUM.format("MPI_Allreduce", "MPI_OFFSET"), *needing(outer))
    ring = program(tmp_path / "ring", RING, *needing(outer))

    everything, cannot_tell = check(ring)
    assert "needs libouter.so, which is not found" in cannot_tell and len(everything) == len(
        RECORDS
    )
    met, cannot_tell = check(ring, env={"LD_LIBRARY_PATH": str(folder)})
    assert OFFSET in met and met < everything and cannot_tell == ""
    program(ring, RING, *needing(outer), "-Wl,--disable-new-dtags,-rpath,$ORIGIN/lib")
    library(outer, "", *needing(inner), "-Wl,--disable-new-dtags")
    assert check(ring) == (met, "")

    inner.write_bytes(inner.read_bytes()[:2000])
    assert "libinner.so is truncated" in check(ring)[1]


def test_several_files_are_judged_as_one(tmp_path, check):
    ring = program(tmp_path / "ring", RING)
    plugin = library(tmp_path / "plugin.so", MINIMUM.format("MPI_Allreduce", "MPI_OFFSET"))
    assert check(ring, plugin)[0] >= check(ring)[0] | {OFFSET}


def test_the_caller_of_a_library_may_pass_it_any_handle(tmp_path, check):
    other_type = library(tmp_path / "lib.so", MINIMUM.format("MPI_Allreduce", "MPI_INT64_T"))
    assert OFFSET in check(other_type)[0]


def test_a_library_with_its_own_mpi_hides_its_calls(tmp_path, check):
    holder = compiled(tmp_path / "libsolver.so", HOLDER, "-shared", "-fPIC", compiler=CC)
    ring = program(tmp_path / "ring", RING, *needing(holder), "-Wl,-rpath,$ORIGIN")
    assert "linked into" in check(ring)[1]


def test_a_function_that_is_looked_up_counts(tmp_path, check):
    body = 'void *dlsym(void *, const char *); dlsym(0, "MPI_Allreduce");'
    assert OFFSET in check(program(tmp_path / "a", body, "-ldl"))[0]


def without_sections(target):
    data = bytearray(program(target, RING).read_bytes())
    data[0x28:0x30], data[0x3C:0x40] = bytes(8), bytes(4)
    target.write_bytes(data)


OPENER = 'void *dlopen(const char *, int); int main(void) { return !dlopen("libmpi.so", 2); }'
HOLDER = "int PMPI_Comm_rank(void) { return 0; } int main(void) { return PMPI_Comm_rank(); }"
UNREADABLE = {
    "statically linked": lambda to: compiled(to, HOLDER, "-static", compiler=CC),
    "linked in and stripped": lambda to: compiled(to, HOLDER, "-s", compiler=CC),
    "linked into it": lambda to: compiled(to, HOLDER, "-rdynamic", compiler=CC),
    "stripped of its table": without_sections,
    "at run time": lambda to: compiled(to, OPENER, "-ldl", compiler=CC),
    "script": lambda to: to.write_text("#!/bin/sh\ntouch ran\n"),
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_where_it_cannot_tell_every_defect_counts(tmp_path, check, cause):
    UNREADABLE[cause](tmp_path / "a")
    (tmp_path / "a").chmod(0o755)
    met, cannot_tell = check(tmp_path / "a")
    assert cause in cannot_tell and len(met) == len(RECORDS)
    assert not (tmp_path / "ran").exists()


def cut_to(size):
    return lambda to: to.write_bytes(program(to, RING).read_bytes()[:size])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda to: None, "No such file"),
        (Path.mkdir, "not a regular file"),
        (os.mkfifo, "not a regular file"),
        (Path.touch, "neither an ELF"),
        (lambda to: shutil.copy(ROOT / "README.md", to), "neither an ELF"),
        (lambda to: compiled(to, "int x;", "-c", compiler=CC), "no linked program"),
        *((cut_to(size), "truncated") for size in (20, 100, 5000, -1)),
    ],
)
def test_what_is_no_program_is_bad_usage(commtest, tmp_path, make, cause):
    make(tmp_path / "a")
    result = commtest.plain("-n", 1, "--program", "a", "--json", "r.json")
    assert result.code == 2 and cause in result.stderr, result.output
    assert not (tmp_path / "r.json").exists()


def test_it_marks_a_run_and_changes_no_verdict(commtest, tmp_path):
    ring = program(tmp_path / "ring", RING)
    flags = ("-n", 2, "--filter", "op.min.address", "--program", ring)
    result = commtest.run(*flags, "--strict")
    assert result.code == 1
    assert [defect["touches_program"] for defect in result.report["defects"]] == [False]
    assert "does not call: 1" in result.stdout and "safe" not in result.stdout
    assert result.report["further_defects"] == ["openmpi-truncation-overruns"]
    assert commtest.plain("report", result.path).stdout == result.stdout
    assert "It does not call" in commtest.plain("explain", OFFSET, "--program", ring).stdout
    assert commtest.plain(*flags, "--json", ring).code == 2
