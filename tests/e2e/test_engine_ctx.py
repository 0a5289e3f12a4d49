"""engine-ctx on the embedded provider, and on the HCCL stand-in of tests/hccl_standin."""

import json
from collections import Counter

import pytest

from support import BUILD

PAST_THE_END = "engine-ctx.copy.past-the-end"


def installation(profile):
    return BUILD / "lib" / "hccl_standin" / profile[0]


def write_table(path, devices=(0, 1), status="completed", prefix=""):
    server = {
        "server_id": "node0",
        "device": [
            {"device_id": str(device), "device_ip": f"192.0.2.{rank + 1}", "rank_id": str(rank)}
            for rank, device in enumerate(devices)
        ],
    }
    table = {"status": status, "version": "1.0", "server_count": "1", "server_list": [server]}
    path.write_text(prefix + json.dumps(table))
    return path


@pytest.fixture
def hccl(commtest, tmp_path):
    """Runs on the stand-in. The result's `calls` counts the set-up and tear-down calls."""

    def run(*args, profile="9.1.0-a5", env=None, **standin):
        log = tmp_path / "standin.log"
        log.write_text("")
        standin |= {"profile": profile, "log": log}
        variables = {f"HCCL_STANDIN_{name.upper()}": str(value) for name, value in standin.items()}
        variables["ASCEND_HOME_PATH"] = str(installation(profile))
        result = commtest.run(
            *("-n", 2, "--suite", "engine-ctx", "--engine-provider", "hccl", *args),
            env=variables | (env or {}),
        )
        result.calls = Counter(log.read_text().splitlines())
        return result

    return run


def provider_note(result):
    return result.cases["engine-ctx.comm.ranks"]["notes"]["provider"]


@pytest.mark.any_mpi
def test_the_embedded_provider_passes_every_case(commtest, tmp_path):
    table = write_table(tmp_path / "table.json")
    result = commtest.run("-n", 2, "--suite", "engine-ctx", "--ranktable", table)
    assert result.with_status("pass") == result.cases, result.output
    assert result.report["run"]["environment"]["engine_provider"] == "embedded"
    assert provider_note(result) == "embedded, on a communicator from the rank table"


@pytest.mark.parametrize("profile", ["9.0.0-a2", "9.0.0-a5", "9.1.0-a5"])
def test_version_9_passes_all_but_the_case_that_would_overrun(hccl, profile):
    result = hccl(profile=profile)
    assert result.code == 0, result.output
    assert result.cases.keys() - result.with_status("pass").keys() == {PAST_THE_END}
    assert result.cases[PAST_THE_END]["status"] == "skip"
    assert result.report["run"]["environment"]["engine_provider"] == "hccl"
    assert "libhcomm.so" in provider_note(result)
    assert result.calls["HcclCommDestroy"] == result.calls["HcclCommInitRootInfo"] == 4
    assert result.calls["aclFinalize"] == result.calls["aclInit"] == 2


def test_version_8_lacks_destroy_and_two_engines(hccl):
    result = hccl(profile="8.5.0")
    assert result.code == 0, result.output
    lacking = {n for n in result.cases if any(w in n for w in ("destroy", ".aiv.", ".ccu."))}
    assert result.with_status("unsupported").keys() == lacking
    assert result.with_status("pass").keys() == result.cases.keys() - lacking - {PAST_THE_END}


def test_success_without_a_context_is_a_failure(hccl):
    result = hccl("--filter", "*.cpu.get", profile="9.0.0-a5", env={"HCCL_INDEPENDENT_OP": ""})
    assert result.code == 1
    assert "succeeded, but gave no context" in result.cases["engine-ctx.cpu.get"]["message"]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("defect", "case"),
    [
        ("device-offset-is-16-bits", "aicpu.copy"),
        ("communicators-share", "key.communicators"),
        ("create-is-not-atomic", "threads.create-one-key"),
        slow("ranks-reversed", "comm.ranks"),
        slow("tag-limit-254", "key.longest-tags"),
        slow("tag-limit-256", "create.long-tag"),
        slow("tag-cut-to-128", "key.longest-tags"),
        slow("aiv-is-aicpu-ts", "key.engines"),
        slow("ccu-not-zeroed", "ccu.get"),
        slow("null-output-gives-para", "create.null-output"),
        slow("duplicate-updates-size", "create.duplicate"),
        slow("reserved-engine-accepted", "create.reserved-engine"),
        slow("failed-get-clears-output", "get.before-create"),
        slow("device-size-rounded", "aicpu-ts.get"),
        slow("last-rank-copies-one-less", "cpu-ts.copy"),
        slow("destroy-of-nothing-succeeds", "destroy.missing"),
        slow("destroy-takes-all-engines", "key.engines"),
    ],
)
def test_a_defect_fails_its_case(hccl, defect, case):
    result = hccl("--filter", f"engine-ctx.{case}", defect=defect)
    assert result.cases[f"engine-ctx.{case}"]["status"] == "fail", result.output
    assert result.code == 1


@pytest.mark.parametrize("profile", ["8.5.0", "9.1.0-a5"])
def test_a_table_is_read_once_and_its_physical_ids_are_translated(hccl, tmp_path, profile):
    table = write_table(tmp_path / "table.json", devices=(5, 6))
    result = hccl("--ranktable", table, profile=profile, first=4)
    assert result.code == 0, result.output
    assert provider_note(result).endswith("from the rank table")
    assert result.calls["HcclCommInitClusterInfo"] == 2
    assert result.calls["aclrtResetDevice 1"] == result.calls["aclrtResetDevice 2"] == 1


@pytest.mark.parametrize("flaw", [{"status": "pending"}, slow({"prefix": "// a comment\n"})])
def test_a_table_that_hccl_would_refuse_never_reaches_it(hccl, tmp_path, flaw):
    result = hccl("--ranktable", write_table(tmp_path / "table.json", **flaw))
    assert result.with_status("skip") == result.cases, result.output
    assert "HCCL would refuse" in result.cases[PAST_THE_END]["message"]
    assert not result.calls
    assert result.code == 3


def test_a_missing_library_is_unsupported_with_the_paths_tried(hccl, tmp_path):
    result = hccl("--engine-library-dir", tmp_path)
    assert result.with_status("unsupported") == result.cases, result.output
    for path in ("libhccl.so", "lib64/libhccl.so", "lib64/libhcomm.so"):
        assert str(tmp_path / path) in result.cases[PAST_THE_END]["message"]
    assert result.code == 3


def test_other_suites_do_not_hide_a_missing_library(commtest, tmp_path):
    cases = ["--filter", "op.minloc.tie", "--filter", "engine-ctx.*"]
    provider = ["--engine-provider", "hccl", "--engine-library-dir", tmp_path]
    result = commtest.run("-n", 2, *cases, *provider)
    assert (result.code, list(result.with_status("pass"))) == (3, ["op.minloc.tie"])


def test_more_ranks_than_devices_is_a_skip(hccl):
    result = hccl(devices=1)
    assert result.with_status("skip") == result.cases, result.output
    assert "on rank 1: its host has 1 device" in result.cases[PAST_THE_END]["message"]


def test_a_failed_init_on_one_rank_is_an_error_on_all_and_is_not_tried_again(hccl):
    result = hccl(defect="init-fails-on-rank-1")
    assert result.with_status("error") == result.cases, result.output
    message = result.cases[PAST_THE_END]["message"]
    assert "on rank 1: HcclCommInitRootInfo gave HCCL_E_UNAVAIL" in message
    assert result.calls["HcclCommInitRootInfo"] == 2


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--engine-provider", "nccl"], "nccl"),
        (["--engine-library-dir", "."], "needs --engine-pro"),
    ],
)
def test_bad_flags_are_usage_errors(commtest, args, cause):
    result = commtest.plain("-n", 2, "--suite", "engine-ctx", *args)
    assert result.code == 2
    assert cause in result.stderr
