"""`commtest bench` on a real library. No test here judges a speed."""

import csv
import json

import pytest

from support import ROOT, fault, needs_ulfm

QUICK = ("--max-time", "0.001")
ALLREDUCE = ("bench", "--filter", "allreduce/*", *QUICK)
COLLECTIVES = ("allreduce", "iallreduce", "reduce", "reduce_scatter_block", "scan", "reduce_local")
TRANSFERS = ("latency", "bandwidth", "bcast", "allgather", "alltoall", "barrier")
TRANSFER_FILTERS = [f"--filter={name}*" for name in TRANSFERS]


def benchmarks(result):
    return {benchmark["name"]: benchmark for benchmark in result.report["benchmarks"]}


@pytest.mark.any_mpi
def test_every_reduction_is_timed_and_right(commtest):
    result = commtest.run(
        *("bench", "--filter", "*reduce*/*/*", "--filter", "scan/*", *QUICK, "--sizes", "4,4104"),
        *("--types", "int64,float32", "--ops", "sum,prod,min,max,band,bor,bxor,user"),
    )
    assert result.code == 0, result.output
    timed = benchmarks(result)
    assert len(timed) == len(COLLECTIVES) * (8 + 2 * 5)
    assert {name.split("/")[0] for name in timed} == set(COLLECTIVES)
    for benchmark in timed.values():
        assert 0 < benchmark["low_ns"] <= benchmark["median_ns"] <= benchmark["high_ns"]
        assert benchmark["median_ns"] <= benchmark["p95_ns"] <= benchmark["p99_ns"]
        assert benchmark["mean_ns"] > 0
        assert benchmark["slowest"]["host"] in result.report["run"]["hosts"]
    assert result.report["run"]["ranks"] == 2


@pytest.mark.any_mpi
@pytest.mark.parametrize("ranks", [2, 3])
def test_every_transfer_is_timed_and_right(commtest, ranks):
    result = commtest.run("bench", "-n", ranks, *TRANSFER_FILTERS, "--sizes", "3,20000", *QUICK)
    assert result.code == 0, result.output
    sized = {f"{name}/{size}" for name in TRANSFERS if name != "barrier" for size in (3, 20000)}
    assert set(benchmarks(result)) == sized | {"barrier"}
    assert all(benchmark["mean_ns"] > 0 for benchmark in result.report["benchmarks"])


@pytest.mark.parametrize("name", TRANSFERS)
def test_each_transfer_is_validated(commtest, name):
    flags = (*TRANSFER_FILTERS, "--sizes", "4K", *QUICK)
    result = commtest.run("bench", *flags, env=fault("bench", f"wrong-{name}"))
    assert [case.split(".")[1] for case in result.with_status("fail")] == [name]
    assert {timed.split("/")[0] for timed in benchmarks(result)} == set(TRANSFERS) - {name}


@pytest.mark.parametrize(
    ("flags", "calls"), [(("--iterations", 95), 100), (("--iterations", 1), 10)]
)
def test_iterations_fix_the_samples(commtest, flags, calls):
    result = commtest.run("bench", "--filter", "allreduce/*", "--sizes", "8,64K", *flags)
    assert [benchmark["calls"] for benchmark in result.report["benchmarks"]] == [calls, calls]


def test_a_sweep_in_one_launch_takes_no_more_samples_than_osu(commtest):
    result = commtest.run("bench", "--filter", "allreduce/*")
    assert len(result.report["benchmarks"]) == 19
    for benchmark in result.report["benchmarks"]:
        assert 40 <= benchmark["calls"] <= (1000 if benchmark["bytes"] <= 8192 else 100)


def test_a_slow_link_is_no_hang(commtest):
    flags = (*ALLREDUCE, "--sizes", "8", "--timeout", "2")
    result = commtest.run(*flags, env=fault("bench", "slow-link"))
    assert result.code == 0, result.output
    assert result.cases["bench.allreduce.float32.sum.8"]["seconds"] > 2


def test_launches_keep_their_summaries_in_every_format(commtest):
    files = (
        "--csv",
        "t.csv",
        "--gbench-json",
        "g.json",
        "--gbench-launches",
        "l.json",
        "--json",
        "r.json",
    )
    meddling = {"BENCHMARK_REPETITIONS": "2", "BENCHMARK_OUT": "x", "BENCHMARK_FILTER": "none"}
    result = commtest.plain(*ALLREDUCE, "--sizes", "4K", "--launches", "3", *files, env=meddling)
    assert result.code == 0, result.output
    (benchmark,) = json.loads((commtest.folder / "r.json").read_text())["benchmarks"]
    median = benchmark["median_ns"]
    assert benchmark["name"] == "allreduce/float32/sum/4096"
    assert sorted(launch["median_ns"] for launch in benchmark["launches"])[1] == median
    assert benchmark["bus_bytes_per_second"] == pytest.approx(4096e9 / median, rel=1e-3)
    if not benchmark.get("oversubscribed"):
        assert all(launch["control_ns"] > 0 for launch in benchmark["launches"])

    (row,) = csv.DictReader((commtest.folder / "t.csv").read_text().splitlines())
    assert (row["name"], float(row["median_ns"]), row["launches"]) == (
        benchmark["name"],
        median,
        "3",
    )
    exported = json.loads((commtest.folder / "g.json").read_text())
    (run,) = exported["benchmarks"]
    assert (run["name"], run["time_unit"]) == (benchmark["name"], "ns")
    assert run["real_time"] == pytest.approx(median)
    assert "caches" in exported["context"]
    repetitions = json.loads((commtest.folder / "l.json").read_text())["benchmarks"]
    assert [(row["name"], row["repetition_index"], row["real_time"]) for row in repetitions] == [
        (benchmark["name"], index, pytest.approx(launch["median_ns"]))
        for index, launch in enumerate(benchmark["launches"])
    ]
    assert not (commtest.folder / "x").exists()

    table = next(line for line in result.stdout.splitlines() if line.startswith("allreduce/"))
    assert table in commtest.plain("report", "r.json").stdout


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("wrong-once", ["MPI_Allreduce", "expected", "observed", "element 1023 of 1024", "rank 1"]),
        ("stale", ["MPI_Allreduce", "expected"]),
        ("error", ["MPI_ERR_OTHER", "rank 1"]),
    ],
)
def test_a_wrong_result_fails_and_gives_no_timing(commtest, name, words):
    result = commtest.run(
        *("bench", "--filter", "allreduce/*", "--filter", "scan/*", "--sizes", "4K"),
        env=fault("bench", name),
    )
    assert result.code == 1
    (case,) = result.with_status("fail").values()
    assert [word for word in words if word not in case["message"]] == []
    assert "--filter bench.allreduce.float32.sum.4096" in case["rerun"]
    assert list(benchmarks(result)) == ["scan/float32/sum/4096"]


def test_the_median_is_the_slowest_ranks(commtest):
    result = commtest.run(
        *("bench", "--filter", "bench.allreduce.float32.sum.8", *QUICK),
        env=fault("bench", "slow-last-rank"),
    )
    (benchmark,) = result.report["benchmarks"]
    assert benchmark["median_ns"] >= 1e6
    assert benchmark["slowest"]["median_ns"] >= 1e6


def test_rank_table_communicators_and_oversubscription(commtest):
    result = commtest.run(
        *("bench", "--filter", "reduce_scatter_block/*", "--filter", "scan/*", *QUICK),
        *("--sizes", "64", "--ranktable", ROOT / "ranktables" / "one_server_4.json"),
        *("-n", "4", "--launcher", "mpiexec --bind-to none"),
        prefix=["taskset", "--cpu-list", "0"],
    )
    assert result.code == 0, result.output
    assert {"scan/float32/sum/64/server", "scan/float32/sum/64/position"} < set(benchmarks(result))
    assert result.findings("oversubscribed")
    assert not any("control_ns" in benchmark for benchmark in result.report["benchmarks"])


def test_in_the_users_own_job(commtest):
    result = commtest.run(*ALLREDUCE, "--sizes", "8", prefix=["mpirun", "-n", "2"])
    assert result.code == 0, result.output
    assert list(benchmarks(result)) == ["allreduce/float32/sum/8"]


@needs_ulfm
def test_agreement_and_a_real_recovery(commtest):
    globs = ("*agree/*", "shrink/*", "revoke/*", "recovery/*")
    result = commtest.run("bench", "-n", "3", *QUICK, *(f"--filter={glob}" for glob in globs))
    assert result.code == 0, result.output
    times = {name: benchmark["median_ns"] for name, benchmark in benchmarks(result).items()}
    assert len(times) == 11
    assert times["recovery/total"] >= times["recovery/detect"]


@needs_ulfm
def test_a_wrong_agreement_gives_no_timing(commtest):
    result = commtest.run(
        *("bench", "--filter", "agree/*", "--filter", "recovery/total", *QUICK),
        env=fault("bench", "wrong-flag"),
    )
    assert set(result.with_status("fail")) == {"bench.agree.healthy", "bench.recovery.one-death"}
    assert list(benchmarks(result)) == ["agree/as-allreduce"]


@pytest.mark.any_mpi
def test_no_agreement_is_timed_without_fault_tolerance(commtest):
    result = commtest.run("bench", "--filter", "agree*", "--in-place", prefix=["mpirun", "-n", "2"])
    assert result.report["benchmarks"] == []
    assert result.with_status("skip", "unsupported") == result.cases
    assert result.code == 3


def test_benchmarks_of_bytes_take_any_size(commtest):
    result = commtest.run("bench", "--filter", "*/[13]", "--sizes", "1,3", "--iterations", 20)
    assert result.code == 0
    assert {"latency/1", "alltoall/3"} < {entry["name"] for entry in result.report["benchmarks"]}


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--sizes", "4X"], '"4X" is not a size'),
        (["--sizes", "0"], '"0" is not a size'),
        (["--sizes", "2G"], '"2G" is not a size'),
        (["--sizes", "1M:4"], "runs backwards"),
        (["--sizes", "6"], "multiple of float32's 4 bytes"),
        (["--types", "float16"], '"float16" is unknown'),
        (["--ops", "band"], "needs an integer type"),
        (["--filter", "gatherv/*"], "matches no benchmark"),
        (["--max-time", "0"], "--max-time"),
        (["--iterations", "9", "--max-time", "1"], "excludes"),
        (["--precision", "fine"], "takes a percentage"),
        (["--launches", "2", "--in-place"], "needs fresh jobs"),
    ],
)
def test_bad_usage(commtest, args, cause):
    result = commtest.plain("bench", *args)
    assert result.code == 2
    assert cause in result.stderr
