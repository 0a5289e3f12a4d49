"""Stored files of every format, rendered again; and the page in a real browser."""

import json

import pytest
from lxml import etree, html

from browser import in_browser, overflow_of
from support import JUNIT_SCHEMA, ROOT, read_junit, validate

FIXTURES = ROOT / "tests/fixtures/v1"
REPORTS = sorted(FIXTURES.glob("report-*.json"))
HOSTILE = "</pre><script>alert(1)</script>]]>&amp;\"'\x1b[2J\ufffe"


def stored(name):
    return json.loads((FIXTURES / f"report-{name}.json").read_text())


def as_much_as(old, new):
    """`new` without the fields that `old` lacks."""
    if isinstance(old, dict):
        return {key: as_much_as(old[key], new[key]) for key in old}
    if isinstance(old, list):
        return [as_much_as(*pair) for pair in zip(old, new, strict=True)]
    return new


def render(commtest, report):
    (commtest.folder / "stored.json").write_text(json.dumps(report))
    return commtest.run("report", "stored.json", "--html", "page.html")


@pytest.mark.parametrize("path", REPORTS, ids=lambda path: path.stem)
def test_a_stored_report_opens_whole(commtest, path):
    before = json.loads(path.read_text())
    result = render(commtest, before)
    assert as_much_as(before, result.report) == before
    assert render(commtest, result.report).report == result.report, "a second reading adds nothing"
    assert result.code == {"pass": 0, "fail": 1, "inconclusive": 3}[before["verdict"]]


@pytest.mark.skipif(
    not JUNIT_SCHEMA.exists(), reason=f"no test validates JUnit files: {JUNIT_SCHEMA} is absent"
)
def test_junit_files_are_held_to_the_schema(commtest, tmp_path):
    junit = render(commtest, stored("tests")).junit
    etree.SubElement(junit.getroot(), "stranger")
    junit.write(tmp_path / "invalid.xml")
    with pytest.raises(etree.DocumentInvalid, match="stranger"):
        read_junit(tmp_path / "invalid.xml")


@pytest.mark.parametrize(("verdict", "code"), [("fail", 1), ("inconclusive", 3)])
def test_a_stored_verdict_stands_without_its_cases(commtest, verdict, code):
    report = stored("tests") | {"verdict": verdict, "cases": [], "findings": []}
    report["run"]["complete"] = True
    result = render(commtest, report)
    assert (result.code, result.report["verdict"]) == (code, verdict)


def test_stored_inputs_still_open(commtest):
    validate(json.loads((FIXTURES / "policy.json").read_text()), "policy")
    inputs = [
        "--policy",
        FIXTURES / "policy.json",
        "--known-issues",
        FIXTURES / "known-issues.json",
    ]
    inputs += ["--baseline", FIXTURES / "report-accept.json"]
    result = commtest.run("accept", "--launcher", "false", *inputs)
    assert result.code == 1, "it must get as far as the launch"
    assert result.with_status("error")


def test_fields_of_a_later_release_are_kept(commtest):
    report = stored("tests")
    for place in (report, report["run"], report["run"]["mpi"], report["cases"][0]):
        place["from_the_future"] = [1]
    assert as_much_as(report, render(commtest, report).report) == report


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda r: r.update(version=2), "/version: this commtest reads up to version 1"),
        (lambda r: r.update(format="other"), "/format"),
        (lambda r: r["cases"][1].update(status="fine"), '/cases/1/status: "fine" is not a status'),
        (lambda r: r["run"].pop("complete"), "/run/complete: this key is required"),
    ],
)
def test_a_damaged_report_is_refused(commtest, tmp_path, damage, cause):
    report = stored("tests")
    damage(report)
    (tmp_path / "stored.json").write_text(json.dumps(report))
    result = commtest.plain("report", "stored.json")
    assert result.code == 2
    assert cause in result.stderr


def test_text_stays_text(commtest, tmp_path):
    report = stored("bench")
    report["cases"][0] |= {"status": "fail", "message": HOSTILE, "rerun": HOSTILE}
    report["benchmarks"][0]["name"] = report["run"]["mpi"]["library"] = HOSTILE
    result = render(commtest, report)
    assert "\x1b" not in result.stdout
    assert "<script>alert(1)</script>]]>&amp;" in result.junit.xpath("//failure/@message")[0]
    page = html.parse(tmp_path / "page.html")
    assert page.xpath("//script") == []
    assert "<script>alert(1)</script>]]>&amp;" in page.xpath("string(//pre)")


@pytest.mark.parametrize(
    ("name", "must_show"),
    [
        ("tests", "//h2[.='Needs attention']/following-sibling::pre[@class='command']"),
        ("bench", "//svg/polygon[@class='band']"),
        ("compare", "//td[.='regression']"),
        ("trend", "//svg/line[@class='marker']"),
        ("accept", "//svg[@class='heat-map']/rect/title"),
    ],
)
def test_the_page_in_a_browser(commtest, tmp_path, name, must_show):
    report = stored(name)
    render(commtest, report)
    page = in_browser(tmp_path / "page.html")
    verdict = report["verdict"].upper()
    title = "All 3 hosts are accepted" if name == "accept" else verdict
    assert page.xpath("string(//body/*[1]/h1)").startswith(title)
    assert verdict in page.xpath("string(//body/*[1])")
    assert page.xpath(must_show)
    assert page.xpath("//*[@src or @href] | //script | //link") == []
    assert overflow_of(tmp_path / "page.html") == {}
