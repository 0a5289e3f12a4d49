"""`compare`, `trend` and `report` on seeded synthetic reports."""

import datetime
import json
import os
import random

import pytest

NAME = "allreduce/float32/sum/4096"


class Author:
    """Writes reports of a machine that is three times slower in a share of its launches."""

    def __init__(self, folder):
        self.folder = folder
        self.random = random.Random(1)

    def noise(self, deviation):
        return self.random.lognormvariate(0, deviation)

    def bare(self, factor=1.0, name=NAME):
        return {"name": name, "bytes": 4096, "median_ns": 2000 * factor * self.noise(0.03)}

    def controlled(self, factor=1.0, slow_share=0.3, launches=10):
        times = []
        for _ in range(launches):
            state = (3 if self.random.random() < slow_share else 1) * self.noise(0.1)
            median = 2000 * factor * state**0.9 * self.noise(0.02)
            times.append({"median_ns": median, "control_ns": 1500 * state})
        return {"name": NAME, "bytes": 4096, "median_ns": 2000, "launches": times}

    def write(self, path, *benchmarks, night=0, cases=None, library="Open MPI 5.0.8", **run):
        started = datetime.date(2025, 1, 1) + datetime.timedelta(days=night)
        frame = {"started": f"{started}T02:00:00Z", "ranks": 2, "hosts": ["n1"], "complete": True}
        report = {
            "format": "commtest-report",
            "version": 1,
            "run": frame | {"mpi": {"library": library, "standard": "3.1"}} | run,
            "cases": [{"id": id, "suite": "op", "status": s} for id, s in (cases or {}).items()],
            "benchmarks": benchmarks,
            "findings": [],
        }
        (self.folder / path).parent.mkdir(exist_ok=True)
        (self.folder / path).write_text(json.dumps(report))
        return path


@pytest.fixture
def author(tmp_path):
    return Author(tmp_path)


def compared(commtest, author, base, new, *flags):
    result = commtest.run(
        "compare", author.write("a.json", base), author.write("b.json", new), *flags
    )
    return result, result.report["comparison"]["benchmarks"][0]


@pytest.mark.parametrize(
    ("factor", "flags", "verdict", "code"),
    [
        (1.1, [], "regression", 1),
        (0.9, [], "improvement", 0),
        (1.0, [], "unchanged", 0),
        (1.1, ["--threshold", "20%"], "unchanged", 0),
        (1.0, ["--threshold", "1", "--resolution", "1"], "inconclusive", 3),
    ],
)
def test_verdicts(commtest, author, factor, flags, verdict, code):
    result, entry = compared(
        commtest, author, author.controlled(), author.controlled(factor), *flags
    )
    assert (entry["verdict"], result.code) == (verdict, code)
    assert entry["adjusted"]["low"] < factor - 1 < entry["adjusted"]["high"]
    assert bool(result.findings(verdict)) == (verdict != "unchanged")
    assert entry["detectable"] > 0.01
    (test,) = result.junit.findall(".//testcase[@classname='commtest.benchmarks']")
    assert test.get("name") == NAME
    assert [child.tag for child in test] == [{0: "system-out", 1: "failure", 3: "skipped"}[code]]


@pytest.mark.parametrize(
    ("shares", "verdict"), [((0.2, 0.8), "unchanged"), ((0, 1), "inconclusive")]
)
def test_a_slower_machine_is_not_a_slower_library(commtest, author, shares, verdict):
    result, entry = compared(commtest, author, *(author.controlled(slow_share=s) for s in shares))
    assert entry["raw"]["change"] > 1
    assert entry["verdict"] == verdict
    assert result.findings("machine-state")


@pytest.mark.parametrize("launches", [1, 3])
def test_too_few_launches_decide_nothing(commtest, author, launches):
    sides = (author.controlled(factor, launches=launches) for factor in (1, 2))
    result, entry = compared(commtest, author, *sides)
    assert result.code == 3
    assert "detectable" not in entry


def test_folders_of_bare_reports(commtest, author):
    for launch in range(10):
        author.write(
            f"a/{launch}.json", author.bare(), author.bare(1, "same"), author.bare(1, "gone")
        )
        author.write(f"b/{launch}.json", author.bare(1.2), author.bare(1, "same"), library="New")
    (author.folder / "b" / "cut.json").write_text('{"format": ')
    result = commtest.run("compare", "a", "b")
    comparison = result.report["comparison"]
    assert result.code == 1
    assert [entry["verdict"] for entry in comparison["benchmarks"]] == ["regression", "unchanged"]
    assert comparison["missing"] == ["gone"]
    assert "library: Open MPI 5.0.8 -> New" in result.stdout
    assert "cut.json" in result.findings("unreadable-report")[0]["message"]
    assert commtest.plain("report", "report-0.json").stdout == result.stdout
    assert commtest.plain("compare", "a", "b", "--filter", "same").code == 3
    (author.folder / "b" / "cut.json").rename(author.folder / "a" / "cut.json")
    assert commtest.plain("compare", "a", "b", "--filter", "same").code == 0


def test_significance_is_corrected_for_the_number_of_benchmarks(commtest, author):
    for launch in range(5):
        for side, factor in (("a", 1), ("b", 1.5)):
            others = (author.bare(1, f"other/{number}") for number in range(20))
            author.write(f"{side}/{launch}.json", author.bare(factor), *others)
    assert commtest.plain("compare", "a", "b", "--filter", NAME).code == 1
    assert commtest.plain("compare", "a", "b").code == 3


@pytest.mark.parametrize(
    ("before", "after", "code"),
    [
        ("pass", "fail", 1),
        ("known", "crash", 1),
        ("absent", "timeout", 1),
        ("fail", "crash", 1),
        ("not-run", "fail", 1),
        ("fail", "pass", 0),
        ("pass", "skip", 0),
    ],
)
def test_status_changes(commtest, author, before, after, code):
    author.write(
        "a.json", cases={"op.same": "pass"} | ({} if before == "absent" else {"op.x": before})
    )
    author.write("b.json", cases={"op.same": "pass", "op.x": after})
    result = commtest.run("compare", "a.json", "b.json")
    assert result.code == code
    assert result.report["comparison"]["cases"] == [
        {"id": "op.x", "before": before, "after": after}
    ]
    assert f"op.x: {before} -> {after}" in result.stdout


def test_an_unfinished_or_unrelated_run_proves_nothing(commtest, author):
    base = author.write("a.json", author.controlled())
    author.write("unfinished.json", author.controlled(), complete=False)
    author.write("unrelated.json", author.bare(name="other"))
    assert commtest.plain("compare", base, "unfinished.json").code == 3
    assert commtest.plain("compare", "unfinished.json", base).code == 3
    assert commtest.plain("compare", base, "unrelated.json").code == 3


def test_an_interrupted_base_run_hides_no_failure(commtest, author):
    author.write("a/whole.json", cases={"op.x": "pass"})
    author.write("a/interrupted.json", cases={"op.x": "not-run"}, complete=False)
    result = commtest.run("compare", "a", author.write("b.json", cases={"op.x": "fail"}))
    assert result.code == 1
    assert "op.x: pass -> fail" in result.stdout


def test_trend_does_not_pass_over_the_newest_night(commtest, author):
    for night in range(30):
        author.write(f"h/{night}.json", author.bare(), night=night)
    newest = author.folder / author.write("h/30.json", night=30, cases={"bench.x": "fail"})
    assert commtest.plain("trend", "h").code == 3
    newest.write_text('{"format": ')
    assert commtest.plain("trend", "h").code == 3
    os.utime(newest, (0, 0))
    assert commtest.plain("trend", "h").code == 0


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["compare", "a.json", "four.json"], "2 ranks in a.json and on 4 ranks in four.json"),
        (["compare", "a.json", "method.json"], '"old" in a.json and "new" in method.json'),
        (["compare", "a.json", "absent.json"], "absent.json"),
        (["compare", "a.json", "negative.json"], "/benchmarks/0/median_ns"),
        (["compare", "a.json", "a.json", "--json", "a.json"], "would replace the input"),
        (["compare", "a.json", "a.json", "--filter", "x"], "matches no benchmark"),
        (["compare", "a.json", "a.json", "--threshold", "nan"], "takes a percentage"),
        (["trend", "empty"], "holds no *.json file"),
    ],
)
def test_refusals(commtest, author, args, cause):
    author.write("a.json", author.bare() | {"method": "old"})
    author.write("four.json", author.bare(), ranks=4)
    author.write("method.json", author.bare() | {"method": "new"})
    author.write("negative.json", author.bare(-1))
    (author.folder / "empty").mkdir()
    result = commtest.plain(*args)
    assert result.code == 2
    assert cause in result.stderr


@pytest.mark.parametrize("controlled", [False, True])
def test_trend_names_the_night_and_what_changed(commtest, author, controlled):
    for night in range(40):
        factor, library = (1.2, "Open MPI 5.0.11") if night >= 25 else (1, "Open MPI 5.0.8")
        benchmark = author.controlled(factor, launches=1) if controlled else author.bare(factor)
        job = {"scheduler_job": str(night)}
        author.write(
            f"h/{99 - night}.json", benchmark, night=night, library=library, environment=job
        )
    (author.folder / "h" / "broken.json").write_bytes(b"\xff")
    result = commtest.run("trend", "h")
    assert result.code == 1
    (point,) = result.findings("change-point")
    assert (point["benchmark"], point["night"], point["file"]) == (NAME, 25, "h/74.json")
    assert point["change"] == pytest.approx(0.2, abs=0.04)
    assert [difference["key"] for difference in point["environment"]] == ["library"]
    assert "broken.json" in result.findings("unreadable-report")[0]["message"]
    assert commtest.plain("report", "report-0.json").stdout == result.stdout


def test_trend_passes_a_slowdown_that_is_over(commtest, author):
    for night in range(60):
        author.write(f"h/{night}.json", author.bare(1.3 if 20 <= night < 40 else 1), night=night)
    result = commtest.run("trend", "h")
    assert [point["night"] for point in result.findings("change-point")] == [20, 40]
    assert result.code == 0


def test_trend_keeps_job_sizes_apart_and_says_when_it_cannot_know(commtest, author):
    for night in range(20):
        ranks = 2 if night < 10 else 4
        author.write(f"h/{night}.json", author.bare(ranks), night=night, ranks=ranks)
    result = commtest.run("trend", "h")
    assert [series["ranks"] for series in result.report["trend"]["benchmarks"]] == [2, 4]
    assert result.code == 3


def test_unknown_fields_survive_a_rewrite(commtest, author):
    benchmark = author.controlled() | {"site": {"rack": 7}}
    benchmark["launches"][0]["energy_j"] = 3
    result = commtest.run("report", author.write("a.json", benchmark))
    assert result.report["benchmarks"] == [benchmark]


@pytest.mark.parametrize(("sets", "is_changed"), [("/opt/sets", False), ("/opt/other", True)])
def test_another_working_folder_is_no_changed_setting(commtest, author, sets, is_changed):
    files = [
        author.write(name, cases={"op.a": "pass"}, settings={"mca_base_param_file_path": path})
        for name, path in (("a.json", "/opt/sets:/home/a"), ("b.json", f"{sets}:/home/b"))
    ]
    assert bool(commtest.run("compare", *files).findings("environment")) == is_changed
