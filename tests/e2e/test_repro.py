"""`commtest repro`: its program shows the defect that the case found, and nothing without it."""

import json
import os
import subprocess

import pytest

from injected import DEFECTS, name_of
from support import ROOT, Commtest, fault, library_is

pytestmark = pytest.mark.skipif(not library_is("Open MPI 5"), reason="written for Open MPI 5")

CHOSEN = [
    "coll-ibcast-garbles-remainder",
    "coll-gather-init-reads-at-init",
    "coll-inter-iscatter-uses-local-size",
    "coll-large-alltoall-overruns",
    "coll-repeated-edges-cross",
    "p2p-gapped-send-restart-is-stale",
    "p2p-replace-stops-at-2k",
    "p2p-iprobe-shows-world-rank",
    "p2p-mrecv-counts-capacity",
    "datatype-hvector-stride-is-rounded",
    "datatype-subarray-of-derived-not-resized",
    "datatype-gapless-vector-decodes-contiguous",
    "datatype-later-unpack-writes-gap",
    "datatype-external-unpack-garbles-resized",
    "op-allreduce-fills-gaps",
    "op-intercomm-allreduce-keeps-own-data",
    "op-reduce-reversed-at-last-root",
    "op-reduce-scatter-wrong-after-empty-block",
    "op-persistent-reads-input-at-init",
    "op-local-max-of-int16-is-unsigned",
    "op-replace-adds-shorts",
    "op-accumulate-drops-last-of-many",
    "op-accumulate-to-self-lost",
    "op-no-op-replaces-doubles",
]
ROWS = {name_of(row): row for row in DEFECTS}


def report_of(commtest, name):
    row = ROWS[name]
    layer = fault(row["area"], row["name"])
    return commtest.run("-n", 4, "--filter", row["cases"], env=layer), layer


def compiled(folder, source):
    (folder / "repro.c").write_text(source)
    words = ["mpicc", "-Wall", "-Werror", "repro.c", "-Wl,--allow-shlib-undefined"]
    subprocess.run(
        words, cwd=folder, env=os.environ | {"OMPI_CC": os.getenv("CC", "cc")}, check=True
    )
    return folder / "a.out"


def exit_code(program, layer):
    flags = [word for item in layer.items() for word in ("-x", "=".join(item))]
    words = ["mpirun", "-n", "4", *flags, program]
    return subprocess.run(words, timeout=120).returncode


@pytest.mark.parametrize("name", CHOSEN)
def test_the_program_fails_with_the_defect_and_passes_without(commtest, tmp_path, name):
    found, layer = report_of(commtest, name)
    result = commtest.plain("repro", found.path, ROWS[name]["cases"])
    assert result.code == 0, result.output
    comment = result.stdout[: result.stdout.index("*/")]
    assert found.report["run"]["mpi"]["library"] in comment
    assert "mpiexec -n" in comment and "Expected: " in comment
    program = compiled(tmp_path, result.stdout)
    assert exit_code(program, {}) == 0
    assert exit_code(program, layer) == 1


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return report_of(Commtest(tmp_path_factory.mktemp("stored")), CHOSEN[0])[0].report


def repro_of(commtest, report, change):
    report = json.loads(json.dumps(report))
    change(report, report["cases"][0]["problems"][0])
    (commtest.folder / "changed.json").write_text(json.dumps(report))
    return commtest.plain("repro", "changed.json", report["cases"][0]["id"])


def test_text_from_the_report_stays_in_the_comment(commtest, tmp_path, stored):
    def change(report, problem):
        report["run"]["mpi"]["library"] = "*/ #error one\n#error two /* ??/\n*\\\n/"
        problem["example"] = "**//"

    compiled(tmp_path, repro_of(commtest, stored, change).stdout)


@pytest.mark.parametrize(
    ("key", "value"), [("typing", "system()"), ("units", "-1"), ("root", "4"), ("sweep", "")]
)
def test_a_damaged_trial_gives_no_program(commtest, stored, key, value):
    result = repro_of(commtest, stored, lambda _, problem: problem["trial"].update({key: value}))
    assert (result.code, result.stdout) == (3, "")
    assert "cannot be made again" in result.stderr


def test_outside_the_sweeps_it_gives_the_rerun_command(commtest):
    found, _ = report_of(commtest, "attr-type-copy-value-ignored")
    (case,) = found.cases.values()
    result = commtest.plain("repro", found.path, case["id"])
    assert (result.code, result.stdout) == (3, "")
    assert case["rerun"] in result.stderr
    assert case["id"] in commtest.plain("repro", found.path, "no.such.case").stderr


def test_a_known_case_of_a_released_report_has_the_program_of_its_defect(commtest):
    path = ROOT / "tests/fixtures/v1/report-tests.json"
    cases = json.loads(path.read_text())["cases"]
    codes = {case["status"]: commtest.plain("repro", path, case["id"]).code for case in cases}
    assert (codes["pass"], codes["known"]) == (2, 0)
