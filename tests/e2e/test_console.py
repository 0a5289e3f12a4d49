"""What a person reads: one screen by default, everything on request."""

import json
import re
import shlex

import pytest

from support import ROOT, fault

WRONG_SUM = fault("op", "allreduce-wrong-on-last-rank")
COMMANDS = [
    "accept",
    "ab",
    "bench",
    "compare",
    "trend",
    "list",
    "report",
    "explain",
    "repro",
    "ranktable",
]
COMMANDS += [f"ranktable {name}" for name in ("check", "show", "convert", "hostfile", "generate")]


def test_a_passing_run_fits_one_screen_and_verbose_has_the_rest(commtest):
    suites = ["attr", "engine-ctx", "op", "win-info"]
    result = commtest.run("-n", 2, "--suite", ",".join(suites))
    assert result.code == 0, result.output
    lines = result.output.splitlines()
    assert len(lines) <= 60
    assert all(re.search(f"^{suite} .*pass", result.stdout, re.MULTILINE) for suite in suites)
    verbose = commtest.plain("report", "report-0.json", "--verbose").stdout
    for case in result.with_status("known").values():
        for defect in case["known_issues"]:
            assert defect["id"] in result.stdout
            assert defect["reason"] in verbose
    assert commtest.plain("report", "report-0.json", "--quiet").output == lines[-1] + "\n"


def test_many_missing_calls_are_one_block(commtest):
    calls = [f"MPI_{name}_init" for name in ("Bcast", "Gather", "Scatter", "Scan")]
    report = commtest.run("-n", 1, "--filter", "op.minloc.tie").report
    lacking = {"suite": "coll", "status": "unsupported"}
    report["cases"] += [lacking | {"id": call, "message": f"Old 1 has no {call}"} for call in calls]
    (commtest.folder / "old.json").write_text(json.dumps(report))
    lines = commtest.plain("report", "old.json").stdout.splitlines()
    assert lines[0] == "Not tested"
    assert lines[1].endswith(f"4 cases, since the library has no {', '.join(sorted(calls))}")


@pytest.mark.parametrize(
    ("layer", "suites"),
    [
        (fault("op", "reduce-reversed-at-last-root"), "op"),
        (fault("op", "minloc-computes-maximum"), "op"),
    ],
)
def test_a_defect_that_breaks_many_cases_is_one_block(commtest, layer, suites):
    result = commtest.run("-n", 2, "--suite", suites, env=layer)
    assert len(result.stdout.splitlines()) <= 60
    failed = result.with_status("fail")
    assert len(failed) > 1
    (heading,) = re.findall("^fail .*", result.stdout, re.MULTILINE)
    assert heading.endswith(f" and {len(failed) - 1} more")
    assert result.stdout.count("rerun: ") == 1


def test_quiet_prints_the_verdict_and_stays_out_of_the_rerun(commtest):
    result = commtest.run("-n", 2, "--filter", "op.sum.signed", "--quiet", env=WRONG_SUM)
    assert result.output == "FAIL: 1 fail\n"
    assert "--quiet" not in result.cases["op.sum.signed"]["rerun"]


def test_verbose_passes_on_what_the_launcher_prints_as_text(commtest):
    launcher = r"sh -c 'printf \\033[2Jhello\\302\\233\\n'"
    result = commtest.run("-n", 2, "--filter", "op.minloc.tie", "--launcher", launcher, "--verbose")
    assert "?[2Jhello" in result.stderr
    assert not re.search("[\x1b\x9b]", result.output)


@pytest.mark.parametrize("command", ["check", "show", "hostfile"])
def test_no_control_character_of_a_table_reaches_the_terminal(commtest, tmp_path, command):
    table = json.loads((ROOT / "ranktables/one_server_4.json").read_text())
    table["server_list"][0]["server_id"] = "a\x1b[2J\0\x9b\x7fz"
    (tmp_path / "table.json").write_text(json.dumps(table))
    result = commtest.plain("ranktable", command, "table.json")
    assert result.output
    assert not re.search("[\x1b\0\x9b\x7f]", result.output)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_help_has_examples_of_its_own_command_and_flags(commtest, command):
    text = commtest.plain(*command.split(), "--help").stdout
    examples = re.findall(
        r"^\s*commtest (.*?)(?: # .*)?$", text.split("Examples:")[1], re.MULTILINE
    )
    assert examples
    for example in examples:
        assert example.startswith(command + " ")
        words = shlex.split(example)
        own = commtest.plain(*words[: 2 if words[0] == "ranktable" else 1], "--help").stdout
        flags = own.split("Examples:")[0]
        assert [word for word in words if word.startswith("-") and word not in flags] == []


def test_a_full_disk_is_an_error(commtest):
    result = commtest.plain("list", prefix=["sh", "-c", 'exec "$@" >/dev/full', "-"])
    assert result.code == 1
    assert "No space left on device" in result.stderr
