"""`commtest track`, night after night. The layer fixes the time of a call, so no test is timed."""

import json
import random
import shutil
import signal
import subprocess
import time

import pytest
from lxml import html

from browser import in_browser, overflow_of
from support import BINARY, ROOT, fault, validate

# A lone rank has no control, which would follow the machine.
TIMING = ["-n", 1, "--filter", "allreduce/*", "--sizes", 8, "--launches", 4, "--max-time", 0.01]
QUICK = [*TIMING, "--suite", "none"]
FIXTURES = ROOT / "tests" / "fixtures"


def taking(microseconds):
    return fault("bench", "fixed-time") | {"COMMTEST_MICROSECONDS": str(microseconds)}


USUAL, SLOW = taking(500), taking(800)


@pytest.fixture
def night(commtest):
    def run(*flags, env=USUAL):
        result = commtest.run("track", "nights", *flags, env=env)
        validate(json.loads((commtest.folder / "nights/track.json").read_text()), "tracking")
        return result

    return run


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_slowdown_is_red_until_it_goes_and_the_page_tells_of_it(night, commtest, tmp_path):
    results = [night(*QUICK), night(env=SLOW), night(env=SLOW), night("--summary", "s.md")]
    assert [result.code for result in results] == [0, 1, 1, 0], results[1].output
    assert "compared with no earlier night" in results[0].stdout.splitlines()[-1]
    assert "COMMTEST_MICROSECONDS: 500 -> 800" in results[2].stdout
    assert "commtest track nights --accept" in results[2].stdout
    assert results[2].junit.xpath("//testsuite[@name='benchmarks']/testcase/failure")
    assert "allreduce/float32/sum/8" in (tmp_path / "s.md").read_text()
    for path in tmp_path.glob("nights/series-1/*/*.json"):
        validate(json.loads(path.read_text()), "report")

    moved = (tmp_path / "nights").rename(tmp_path / "moved")
    assert commtest.plain("track", moved, "--accept", env=SLOW).code == 0
    assert commtest.plain("track", moved, env=SLOW).code == 0
    page = in_browser(moved / "index.html")
    assert page.xpath("string(//h1)").startswith("PASS")
    assert len(page.xpath("//*[@class='dot bad']")) == 2
    assert page.xpath("//*[@class='band']")
    verdicts = page.xpath("//table[@class='nights']//td[2]/text()")
    assert verdicts == ["pass", "pass", "pass", "fail", "fail", "pass"]
    assert all((moved / link).exists() for link in page.xpath("//a/@href"))
    assert overflow_of(moved / "index.html") == {}


def test_a_new_wrong_result_is_red_until_it_goes_or_is_accepted(night, tmp_path):
    wrong = fault("attr", "copied-null-is-dropped")
    # Any time will do for the benchmark.
    first = night(*TIMING, "--threshold", 1000, "--suite", "attr", env={})
    results = [first, night(env=wrong), night(env=wrong), night(env={})]
    assert [result.code for result in results] == [0, 1, 1, 0], results[-1].output
    failed = sorted(results[1].with_status("fail"))
    accepted = night("--accept", env=wrong)
    assert accepted.code == 0, accepted.output
    assert sorted(accepted.report["night"]["accepted_cases"]) == failed
    assert night(env=wrong).code == 0
    page = html.parse(tmp_path / "nights/index.html")
    came, went = page.xpath(f"//tr[td[1]='{failed[0]}']/td[position() > 1]")
    assert [name[:4] for name in came.xpath(".//a/text()")] == ["0002", "0005"]
    assert [text[:4] for text in went.xpath(".//text()")] == ["0004", "stil"]


@pytest.mark.slow
def test_a_slowdown_of_both_libraries_is_red(night):
    library = night(*QUICK).report["run"]["mpi"]["path"]
    first = night(*QUICK, "--base-mpi", library, "--accept")  # whatever ratio four pairs give
    assert first.code == 0, first.output
    assert first.findings("new-series")
    result = night(env=SLOW)
    assert result.code == 1, result.output
    assert [finding["cause"] for finding in result.findings("regression")] == ["machine"]


@pytest.mark.slow
def test_a_relative_path_is_found_from_another_folder(night, commtest, tmp_path):
    shutil.copy(FIXTURES / "v1/known-issues.json", tmp_path / "own.json")
    assert night(*QUICK, "--known-issues", "own.json").code == 0
    commtest.folder = tmp_path / "elsewhere"
    commtest.folder.mkdir()
    assert commtest.run("track", "../nights", env=USUAL).report["night"]["good_nights"] == 1


@pytest.mark.parametrize(
    "flags", [["--suite", "opp"], ["--filter", "no/such"], ["--base-mpi", "/absent"], ["--strict"]]
)
def test_bad_usage_touches_nothing(commtest, tmp_path, flags):
    assert commtest.plain("track", "a/b", "--json", "a/b/r.json", *flags).code == 2
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"version": 2}, "version"),
        ({"series": [{"number": 1, "flags": {"--json": ["x"]}}]}, "--json is no flag of a series"),
        ({"series": [{"number": 1, "flags": {"--ranks": ["two"]}}]}, "--ranks"),
        ({"series": [{"number": 1, "flag": {}}]}, "/series/0"),
    ],
)
def test_a_damaged_record_is_refused(commtest, tmp_path, change, complaint):
    record = {"format": "commtest-tracking", "version": 1, "series": []} | change
    (tmp_path / "track.json").write_text(json.dumps(record))
    before = files_in(tmp_path)
    result = commtest.plain("track", ".")
    assert (result.code, files_in(tmp_path)) == (2, before)
    assert "track.json" in result.stderr
    assert complaint in result.stderr


def test_a_second_track_is_refused_and_a_signal_cuts_the_first_off(night, commtest, tmp_path):
    night(*QUICK)
    first = commtest.start("track", "nights", env=taking(10_000_000))
    while not list(tmp_path.glob("nights/series-1/0002-*")):
        assert first.poll() is None
        time.sleep(0.02)
    before = files_in(tmp_path)
    second = commtest.plain("track", "nights", "--json", "second.json")
    assert (second.code, files_in(tmp_path)) == (2, before)
    assert "another `commtest track` is running" in second.stderr
    first.send_signal(signal.SIGTERM)
    assert commtest.wait(first).code == 1
    result = night()
    assert (result.code, result.report["night"]["good_nights"]) == (0, 1)
    assert result.findings("cut-off-night")


@pytest.mark.parametrize("kills", [2, pytest.param(20, marks=pytest.mark.slow)])
def test_a_kill_at_any_moment_loses_no_night(night, commtest, tmp_path, kills):
    night(*QUICK)
    start = time.monotonic()
    night()
    seconds = time.monotonic() - start
    moments = random.Random(kills)
    for _ in range(kills):
        before = files_in(tmp_path / "nights/series-1")
        process = commtest.start("track", "nights", env=USUAL)
        time.sleep(moments.uniform(0, seconds))
        process.kill()
        commtest.wait(process)
        assert before.items() <= files_in(tmp_path / "nights/series-1").items()
        result = night()
        assert result.code == 0, result.output
        assert not result.findings("damaged-night")


def test_a_full_disk_loses_no_night(night, commtest, tmp_path):
    night(*QUICK)
    kept = files_in(tmp_path / "nights/series-1")
    script = """mount -t tmpfs -o size=$(($(du -sb "$1" | cut -f1) + 65536)) none small && cp -a "$1" small
        head -c "$2" /dev/zero > room; cp room small/room; cat /dev/zero > small/rest; rm small/room
        source=$1; shift 2; "$@"; status=$?; cp -a "small/$source" . && exit $status"""
    (tmp_path / "small").mkdir()
    for room in (0, 8192, 16384):
        prefix = ["unshare", "-Urm", "sh", "-c", script, "-", "nights", room]
        result = commtest.plain("track", "small/nights", prefix=prefix, env=USUAL)
        assert result.code == 1, result.output
        assert "No space left" in result.output
        assert kept.items() <= files_in(tmp_path / "nights/series-1").items()
    result = night()
    assert (result.code, result.report["night"]["good_nights"]) == (0, 1)
    assert not result.findings("damaged-night")


@pytest.mark.slow
def test_a_first_night_that_cannot_start_is_no_baseline(night):
    assert night(*QUICK, env=fault("bench", "crash-in-finalize")).code == 1
    result = night()
    assert (result.code, result.report["night"]["good_nights"]) == (0, 0)


def test_a_stored_folder_goes_on_with_what_it_accepted(night, tmp_path):
    """Series 1 has a good night, a slower one, and one that accepted it. Series 2 accepted a fault."""
    shutil.copytree(FIXTURES / "v1/tracking", tmp_path / "nights")
    stored = files_in(tmp_path / "nights/series-1")
    wrong = night(env=fault("attr", "copied-null-is-dropped"))
    assert wrong.code == 0, wrong.output
    assert wrong.report["night"]["old_failures"]
    slow = night(*QUICK, env=SLOW)
    assert slow.code == 0, slow.output
    facts = slow.report["night"]
    assert (facts["series"], facts["name"][:4], facts["good_nights"]) == (1, "0004", 2)
    assert not wrong.findings("damaged-night") + slow.findings("damaged-night")
    assert stored.items() <= files_in(tmp_path / "nights").items()


def test_the_folder_of_the_old_script_is_taken_over(night, commtest, tmp_path):
    """As the script left it: a stub for accepted.json, and a slow night in the baseline."""
    folder = tmp_path / "nights"
    for part in ("history", "baseline"):
        (folder / part).mkdir(parents=True)
    for day, env in enumerate([USUAL, SLOW, USUAL], 1):
        path = folder / f"history/2026-01-0{day}T020000.json"
        assert commtest.plain("bench", *TIMING, "--json", path, env=env).code == 0
        shutil.copy(path, folder / "baseline")
    (folder / "accepted.json").write_text(
        '{"format": "commtest-report", "version": 1, "run": {"complete": false}}'
    )
    before = files_in(folder)
    result = night("--suite", "none", env=SLOW)
    assert result.code == 1, result.output
    assert result.report["night"]["good_nights"] == 2
    assert "accepted.json holds no result" in result.stdout
    assert before.items() <= files_in(folder).items()
    result = night("--suite", "none")
    assert (result.code, result.report["night"]["name"][:4]) == (0, "0005")


def test_the_failures_that_the_old_script_accepted_stay_so(night, commtest, tmp_path):
    wrong = fault("attr", "copied-null-is-dropped")
    (tmp_path / "nights/history").mkdir(parents=True)
    old = commtest.plain("-n", 1, "--suite", "attr", "--json", "nights/accepted.json", env=wrong)
    assert old.code == 1
    result = night(*TIMING, "--suite", "attr", env=wrong)
    assert result.code == 0, result.output
    assert result.report["night"]["old_failures"]


@pytest.mark.slow
def test_the_recipes_for_cron_and_slurm_run_a_night(night, tmp_path):
    night(*QUICK)
    recipes = ROOT / "examples/nightly"
    *_, line = (recipes / "crontab").read_text().splitlines()
    command = line.split(maxsplit=5)[5].replace("/srv/nightly", "nights")
    variables = ["env", *(f"{name}={value}" for name, value in SLOW.items())]
    assert shutil.which("commtest") == str(BINARY)
    mail = subprocess.check_output([*variables, "sh", "-c", command], cwd=tmp_path, text=True)
    assert "FAIL" in mail
    batch = subprocess.run([*variables, "bash", recipes / "track.sbatch", "nights"], cwd=tmp_path)
    assert batch.returncode == 1
    assert len(list(tmp_path.glob("nights/series-1/*"))) == 3
