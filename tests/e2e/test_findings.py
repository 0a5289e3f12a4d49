"""What a user is told of known defects: the summary, `explain`, `repro ID`, and side by side."""

import copy
import json
import re
import subprocess

import pytest
from lxml import html
from markdown_it import MarkdownIt

from browser import in_browser, overflow_of
from defect_pages import records
from support import ROOT, Commtest, library_is

pytestmark = pytest.mark.skipif(not library_is("Open MPI 5.0.11"), reason="its defects are named")

FIXTURES = ROOT / "tests/fixtures/v1"
FILES = ("--html", "page.html", "--summary", "summary.md")
CASES = ["op.min.address", "op.rma.created_logical", "comm.group.*", "engine-ctx.comm.ranks"]
CASES += ["op.handle.toint"]
FILTERS = [word for case in CASES for word in ("--filter", case)]
OFFSET = "MPI_MIN and MPI_MAX on MPI_OFFSET give wrong results"
HOSTILE = "`x` <img src=a> *b* _c_ [d](e) | # &amp; @me ~~f~~ \\ ```\n```\n# title\n$(touch g)"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return Commtest(tmp_path_factory.mktemp("findings")).run("-n", 2, *FILTERS, *FILES)


def save(commtest, name, report):
    (commtest.folder / name).write_text(json.dumps(report))
    return name


def rendered(path):
    return html.fromstring(MarkdownIt("gfm-like", {"linkify": False}).render(path.read_text()))


def test_wrong_data_comes_first_and_the_verdict_does_not_hide_it(run):
    assert run.code == 0
    page = in_browser(run.path.with_name("page.html"))
    summary = rendered(run.path.with_name("summary.md"))
    for text in (run.stdout, page.xpath("string(//body)"), summary.text_content()):
        assert "PASS: nothing new, but 2 known defects give wrong data silently" in text
        parts = ["Wrong data, with no error", OFFSET, "Minor: 1 defect", "Not tested"]
        assert sorted(parts, key=text.index) == parts
        assert "MPI_Op_toint" in text and "one host" in text and "not selected: " in text
        assert re.search(r"engine-ctx\W+1 pass \(commtest's own code\)", text)
    passed = len(run.with_status("pass"))
    assert f" {passed - 1} pass" in run.stdout.splitlines()[-1]
    assert page.xpath("//header/@class") == ["warn"]
    assert overflow_of(run.path.with_name("page.html")) == {}


def test_the_advice_can_be_pasted_and_removes_the_defect(commtest, run):
    advice = run.stdout.partition("What to do\n")[2].rpartition("PASS")[0]
    pasted = ["sh", "-c", advice + 'exec "$@"', "-"]
    (defect,) = (one for one in run.report["defects"] if one["workaround"])
    assert defect["id"] == "ompi-rma-logical"
    again = commtest.run("-n", 2, "--filter", "op.rma.created_logical", prefix=pasted)
    assert [case["status"] for case in again.cases.values()] == ["pass"]


def test_every_built_in_defect_at_once_still_fits_the_screen(commtest, run):
    report = copy.deepcopy(run.report)
    del report["defects"]
    report["cases"][0]["known_issues"] = [{"id": one["id"], "reason": "r"} for one in records()]
    lines = commtest.plain("report", save(commtest, "all.json", report)).stdout.splitlines()
    assert len(lines) <= 60
    assert any(re.match(r"  and \d+ more, in MPI_\w+, MPI_", line) for line in lines)
    assert any("Crashes: " in line and "--verbose" in line for line in lines)


def test_text_stays_text_in_the_summary_and_the_advice(commtest, tmp_path, run):
    report = copy.deepcopy(run.report)
    report["run"]["mpi"]["library"] = HOSTILE
    for case in report["cases"]:
        for known in case.get("known_issues", []):
            known["reason"] = HOSTILE
    report["cases"].append({"id": HOSTILE, "suite": HOSTILE, "status": "fail", "message": HOSTILE})
    report["defects"][0] |= {"workaround": {"A": HOSTILE}, "workaround_effect": HOSTILE}
    commtest.plain("report", save(commtest, "hostile.json", report), *FILES)
    summary = rendered(tmp_path / "summary.md")
    assert summary.xpath("//img | //em | //a | //s | //h1 | //code[not(parent::pre)]") == []
    assert HOSTILE.replace("\n", " ") in summary.xpath("//td/text()")
    assert HOSTILE + "\n" in summary.xpath("//pre/code/text()")
    advice = summary.xpath("string(//code[@class='language-sh'])")
    subprocess.run(["sh", "-c", advice], cwd=tmp_path, check=True)
    assert not (tmp_path / "g").exists()


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("report-*.json")), ids=lambda path: path.stem)
def test_every_kind_of_result_has_a_short_summary(commtest, path):
    result = commtest.plain("report", path, "--quiet", "--summary", "-")
    assert result.stdout.startswith("## commtest " + result.stderr.splitlines()[-1])
    assert 3 < len(result.stdout.splitlines()) < 150


def test_explain_gives_all_that_a_report_upstream_needs(commtest):
    text = commtest.plain("explain", "ompi-rma-logical", "--mpi", "mpiexec").stdout
    for part in (
        "Wrong data, with no error",
        "(Accumulate Functions)",
        "Yours, Open MPI 5.0.11, has it",
        "export OMPI_MCA_osc_rdma_acc_use_amo=0",
        "https://github.com/open-mpi/ompi/issues",
    ):
        assert part in " ".join(text.split())
    assert text.endswith(commtest.plain("repro", "ompi-rma-logical").stdout)
    fixed = commtest.plain("explain", "ompi-unsigned-long-signed").stdout
    assert "Fixed in 4.1.6" in fixed and "has the fix" in fixed and "issues/10648" in fixed


def test_explain_takes_a_case_or_nothing(commtest):
    case = commtest.plain("explain", "op.min.address").stdout
    assert "Predefined Reduction Operations" in case and "[ompi-offset-unsigned]" in case
    library = commtest.plain("explain").stdout
    assert OFFSET in library and "[openmpi-han-drops-errors]" in library
    assert "[ompi-unsigned-long-signed]" not in library and "[mpich-" not in library


@pytest.mark.parametrize("command", ["explain", "repro"])
def test_a_misspelt_id_gets_the_right_one(commtest, command):
    result = commtest.plain(command, "ompi-ofset-unsigned")
    assert result.code == 2
    assert 'did you mean "ompi-offset-unsigned"' in result.stderr


def test_repro_gives_each_defect_its_own_command_or_a_reason(commtest):
    source = commtest.plain("repro", "mpich-iscan-lower-bound").stdout
    assert re.findall(r"mpiexec .*", source) == ["mpiexec -n 4 ./a.out iscan"]
    result = commtest.plain("repro", "intel-barrier-init")
    assert (result.code, result.stdout) == (3, "")
    assert "only in some runs" in result.stderr


def changed(report, library, change):
    """That of another library, in which op.min.address went otherwise."""
    other = copy.deepcopy(report)
    other["run"]["mpi"]["library"] = library
    case = next(case for case in other["cases"] if case["id"] == "op.min.address")
    del case["known_issues"], case["raw_status"], case["problems"]
    case |= change
    return other


def test_side_by_side_tells_passes_from_not_tested(commtest, tmp_path, run):
    sound = save(commtest, "sound.json", changed(run.report, "Sound 1", {"status": "pass"}))
    small = save(commtest, "small.json", changed(run.report, "Small 1", {"status": "unsupported"}))
    broken = save(commtest, "broken.json", changed(run.report, "Broken 1", {"status": "fail"}))

    def table(*files):
        result = commtest.run("report", run.path, *files, *FILES)
        return result, result.report["side_by_side"]

    result, all_four = table(sound, small, broken)
    cells = {defect["id"]: defect["cells"] for defect in all_four["defects"]}
    assert cells["ompi-offset-unsigned"] == ["has it", "passes", "not tested", "fails"]
    assert [defect["impact"] for defect in all_four["defects"]] == ["wrong-data"] * 2 + ["minor"]
    assert [suite["name"] for suite in all_four["suites"]] == ["comm", "op"]
    assert result.code == 1 and "broken.json" in result.findings("failed-run")[0]["message"]
    assert re.search(r"has it +passes +not tested +fails +MPI_MIN and", result.stdout)
    assert in_browser(tmp_path / "page.html").xpath("//td[.='not tested']")
    assert overflow_of(tmp_path / "page.html") == {}
    assert commtest.plain("report", result.path).stdout == result.stdout

    assert table(broken)[1]["conclusion"].startswith("Not ranked")
    assert "Sound 1 has the fewest" in table(sound)[1]["conclusion"]
    assert "5.0.11 and Small 1 have the fewest" in table(small)[1]["conclusion"]


def test_timings_are_not_set_side_by_side(commtest, tmp_path, run):
    result = commtest.plain("report", run.path, FIXTURES / "report-bench.json", "--summary", "s.md")
    assert result.code == 2 and "report-bench.json is not" in result.stderr
    assert not (tmp_path / "s.md").exists()
