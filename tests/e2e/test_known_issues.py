import json

import pytest

from support import ROOT, fault, validate, version_text

CASE = "op.minloc.tie"
CRASH = fault("survival", "segfault") | {"COMMTEST_FAULT_IN": "case", "COMMTEST_FAULT_RANK": "1"}


def entry(**changes):
    library, version = version_text().splitlines()[1].removeprefix("library: ").rsplit(" ", 1)
    return {
        "id": "site-crash",
        "library": library,
        "versions": {"from": version, "to": version},
        "case": CASE,
        "status": "crash",
        "symptom": "SIGSEGV",
        "reason": "Our build crashes here.",
    } | changes


def flags(folder, issue):
    document = {"format": "commtest-known-issues", "version": 1, "issues": [issue]}
    (folder / "known.json").write_text(json.dumps(document))
    return ["--filter", CASE, "--known-issues", "known.json"]


@pytest.mark.parametrize("path", sorted(ROOT.glob("known_issues/*.json")), ids=lambda p: p.name)
def test_the_built_in_entries_follow_the_schema(path):
    validate(json.loads(path.read_text()), "known-issues")


def test_a_known_crash_is_shown_and_spares_the_users_job(commtest, tmp_path):
    result = commtest.run(*flags(tmp_path, entry()), prefix=["mpirun", "-n", 2], env=CRASH)
    assert result.code == 0, result.output
    assert (result.cases[CASE]["status"], result.cases[CASE]["raw_status"]) == ("known", "crash")
    assert "Our build crashes here." in result.stdout
    assert result.junit.xpath("//skipped")


def test_strict_fails_a_known_defect(commtest, tmp_path):
    result = commtest.run("-n", 2, "--strict", *flags(tmp_path, entry()), env=CRASH)
    assert (result.code, result.cases[CASE]["status"]) == (1, "known")
    assert result.junit.xpath("//failure")


@pytest.mark.parametrize(
    "change",
    [{"symptom": "SIGBUS"}, {"versions": {"from": "1", "to": "2"}}, {"ranks": {"from": 3}}],
    ids=lambda change: next(iter(change)),
)
def test_an_entry_for_something_else_excuses_nothing(commtest, tmp_path, change):
    result = commtest.run("-n", 2, *flags(tmp_path, entry(**change)), env=CRASH)
    assert (result.code, result.cases[CASE]["status"]) == (1, "crash")


def test_an_entry_that_no_longer_fires_is_shown(commtest, tmp_path):
    result = commtest.run("-n", 2, *flags(tmp_path, entry()))
    assert result.code == 0
    assert "site-crash" in result.findings("stale-known-issue")[0]["message"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"lnik": "x"}, '/issues/0/lnik: unknown key; did you mean "link"?'),
        ({"symptom": "("}, "/issues/0/symptom: not a regular expression"),
        ({"symptom": ""}, "/issues/0/symptom: this must not be empty"),
        ({"status": "pass"}, "/issues/0/status"),
        ({"versions": {"from": "5.1", "to": "5.0"}}, "/issues/0/versions/to: older"),
        ({"versions": {"from": 5.1, "to": "6"}}, "/issues/0/versions/from"),
    ],
)
def test_a_bad_entry_is_named(commtest, tmp_path, change, cause):
    result = commtest.plain(*flags(tmp_path, entry(**change)))
    assert result.code == 2
    assert f"known.json: {cause}" in result.stderr
