"""The attr and win-info suites on the real library. test_injected.py tests them on faulty ones."""

import subprocess

import pytest

from support import ROOT, fault, library_is

SUITES = ("--suite", "attr,win-info")
open_mpi_5 = pytest.mark.skipif(not library_is("Open MPI 5.0.11"), reason="about Open MPI 5.0.11")

DEFECTS = {
    "attr.not-copied.create-group": "openmpi-create-group-copies-attributes",
    "attr.not-copied.dist-graph-create-adjacent": "openmpi-dist-graph-copies-attributes",
    "win-info.layout.noncontig-unset": "openmpi-noncontig-hint-vanishes",
}


@pytest.mark.any_mpi
@pytest.mark.parametrize(
    "ranks", [2, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 3, 7))]
)
def test_both_suites_finish_with_nothing_stale(commtest, ranks):
    result = commtest.run("-n", ranks, *SUITES)
    assert result.code == 0, result.output
    assert result.cases["attr.finalize.self"]["status"] == "pass"
    assert bool(result.with_status("skip")) == (ranks == 1)
    assert not result.findings("stale-known-issue")


@open_mpi_5
def test_the_known_defects_are_found_and_fail_a_strict_run(commtest):
    result = commtest.run(
        "-n", 2, "--strict", "--filter", "attr.not-copied.*", "--filter", "win-info.layout.non*"
    )
    known = result.with_status("known")
    assert {name: case["known_issues"][0]["id"] for name, case in known.items()} == DEFECTS
    assert result.code == 1


@pytest.mark.parametrize(
    ("oddity", "word"), [("every-hint-echoed", "all"), ("no-hint-shown", "none")]
)
def test_an_ignored_hint_passes_and_the_report_says_so(commtest, oddity, word):
    case = "win-info.hint.no-locks"
    result = commtest.run("-n", 2, "--filter", case, "--verbose", env=fault("win_info", oddity))
    note = f"flavours that honour it at creation: {word}; later: {word}"
    assert result.cases[case]["status"] == "pass"
    assert result.cases[case]["notes"] == {"no_locks": note}
    assert note in result.stdout


@open_mpi_5
@pytest.mark.slow
@pytest.mark.parametrize("defect", DEFECTS.values())
def test_the_minimal_program_shows_its_defect(tmp_path, defect):
    source = ROOT / "docs" / "defects" / f"{defect}.c"
    subprocess.run(["mpicc", source, "-o", tmp_path / "a.out"], check=True)
    run = subprocess.run(["mpirun", "-n", "2", tmp_path / "a.out"], capture_output=True, text=True)
    assert run.returncode == 1
    assert "observed 1" in run.stdout or "set_info: no such key" in run.stdout
