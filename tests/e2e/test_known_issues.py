"""The built-in records, and files of version 1. test_trials.py has those of version 2."""

import fnmatch
import json
import re

import pytest

from cluster import Cluster
from defect_pages import generated, listed, records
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


def test_a_known_crash_is_shown(commtest, tmp_path):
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
        ({"symptom": "((a{255}){255}){255}"}, "/issues/0/symptom: longer than 2000 bytes with"),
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


WRONG_SUM = {
    "kind": "wrong-value",
    "call": "MPI_Allreduce",
    "arguments": {"op": "MPI_SUM", "datatype": "MPI_.*"},
}


def by_fields(pattern):
    released = entry(case="op.sum.signed")
    libraries = {released.pop("library"): {"from": released.pop("versions")["from"]}}
    del released["status"], released["symptom"]
    return released | {"libraries": libraries, "problems": [WRONG_SUM | pattern]}


@pytest.mark.parametrize(
    ("pattern", "code"),
    [
        ({}, 0),
        ({"kind": "wrong-signedness"}, 1),
        ({"call": "MPI_All"}, 1),
        ({"arguments": {"root": ".+"}}, 1),
        ({"observed": "none"}, 1),
    ],
    ids=str,
)
def test_every_field_of_a_pattern_must_match_whole(commtest, tmp_path, pattern, code):
    both = ["--filter", "op.sum.signed", *flags(tmp_path, by_fields(pattern))]
    result = commtest.run("-n", 2, *both, env=fault("op", "allreduce-wrong-on-last-rank"))
    assert result.code == code, result.output


@pytest.mark.parametrize("timeout", [(), ("--timeout", 30)], ids=["default", "explicit"])
def test_a_slow_sweep_is_not_taken_for_a_known_hang(commtest, tmp_path, timeout):
    case = "coll.bcast.sizes"
    # Under --timeout, even a deadline that every trial would miss is of no account.
    slow_entry = entry(case=case, status="timeout", deadline_seconds=0.001 if timeout else 3)
    *_, flag, file = flags(tmp_path, slow_entry)
    slow = fault("bench", "slow-first-broadcasts")
    result = commtest.run("-n", 2, "--filter", case, flag, file, *timeout, env=slow)
    assert result.cases[case]["status"] == "pass", result.output


SCANS = "op.scan.megabytes"
ABORTS = fault("trials", "long-scan-aborts")


def avoiding_scans(folder, **conditions):
    return ["--filter", SCANS, *flags(folder, entry(avoid={"call": "MPI_Scan"}, **conditions))]


def test_a_call_to_avoid_gets_a_witness_and_is_blocked(commtest, tmp_path):
    result = commtest.run("-n", 2, *avoiding_scans(tmp_path), env=ABORTS)
    assert (result.code, result.cases[SCANS]["status"]) == (0, "known"), result.output
    assert result.cases[SCANS]["trials"]["blocked"] > 0


@pytest.mark.parametrize("ranks", [{"from": 3}, {"to": 1}], ids=str)
def test_it_is_held_only_at_the_sizes_of_its_entry(commtest, tmp_path, ranks):
    given = [*avoiding_scans(tmp_path, ranks=ranks), "--fail-fast"]
    assert commtest.run("-n", 2, *given, env=ABORTS).cases[SCANS]["status"] == "crash"


@pytest.mark.parametrize(("hosts", "status"), [(1, "crash"), (2, "known")])
def test_and_only_on_as_many_hosts_as_its_entry_needs(commtest, tmp_path, hosts, status):
    given = [*avoiding_scans(tmp_path, min_hosts=2), "--fail-fast"]
    with Cluster(tmp_path, hosts, slots=2 // hosts) as cluster:
        result = commtest.run(*cluster.driver_flags(), *given, env=ABORTS, prefix=cluster.on())
    assert result.cases[SCANS]["status"] == status


def test_the_entries_that_release_0_2_had_built_in_open_as_a_users_file(commtest):
    stored = ROOT / "tests/fixtures/v1/known-issues-problems.json"
    result = commtest.run("-n", 2, "--filter", CASE, "--known-issues", stored)
    assert result.code == 0, result.output


def test_no_built_in_entry_concerns_a_benchmark():
    """`bench` does not read them."""
    for trial in (trial for record in records() for trial in record["trials"]):
        assert not any(fnmatch.fnmatch("bench", one.split(".")[0]) for one in listed(trial["case"]))


def test_each_record_names_cases_and_a_program_that_exist():
    ids = re.findall(r"^\| `([^`]+)` \|", (ROOT / "docs/cases.md").read_text(), re.MULTILINE)
    for record in records():
        assert ("program" in record) != ("no_program" in record), record["id"]
        assert (ROOT / "docs/defects" / record.get("program", "")).exists(), record["id"]
        for glob in (glob for trial in record["trials"] for glob in listed(trial["case"])):
            assert fnmatch.filter(ids, glob), (record["id"], glob)


def test_the_generated_pages_are_up_to_date():
    for path, text in generated().items():
        assert path.read_text() == text, "run ./dev docs"
