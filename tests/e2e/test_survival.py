"""No hang, crash or kill may lose the report or turn into a pass."""

import itertools
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest

from cluster import Cluster
from leftovers import Leftovers
from support import Commtest, fault, library_is, needs_ulfm

pytestmark = pytest.mark.any_mpi

STRUCK = "op.minloc.tie"
LATER = "attr.comm.keyval"
STRUCK_UNDER_ULFM = "ulfm.revoke.spreads.world"
FORMS = {
    "driver": ([], ["-n", 2]),
    "mpirun": (["mpirun", "-n", 2], []),
    "in-place": (["mpirun", "-n", 2], ["--in-place"]),
    "in-place-ulfm": (["mpirun", "--with-ft", "ulfm", "-n", 2], ["--in-place"]),
    "one-job": ([], ["-n", 2, "--in-place"]),
}
WAYS = ["hang", "segfault", "abort", "exit", "silent-exit", "kill"]


@dataclass(frozen=True)
class Scenario:
    form: str
    way: str
    place: str
    rank: int
    cases: tuple = (STRUCK, LATER)

    def __str__(self):
        return f"{self.form}-{self.way}-in-{self.place}-rank{self.rank}"

    def environment(self):
        where = {"COMMTEST_FAULT_IN": self.place, "COMMTEST_FAULT_RANK": str(self.rank)}
        return fault("survival", self.way) | where

    def start(self, commtest, *more, env):
        prefix, flags = FORMS[self.form]
        filters = [word for case in self.cases for word in ("--filter", case)]
        files = ["--json", "r.json", "--junit", "r.xml"]
        environment = self.environment() | env
        return commtest.start(*flags, *filters, *files, *more, prefix=prefix, env=environment)


def scenarios(forms, ways, places, ranks=(0, 1), **more):
    return [Scenario(*row, **more) for row in itertools.product(forms, ways, places, ranks)]


def survive(scenario, folder, *more, meanwhile=None):
    """Runs it over an old passing report, and checks what must hold whatever happened."""
    commtest, leftovers = Commtest(folder), Leftovers(folder)
    (folder / "r.json").write_text("an old report")
    environment = leftovers.environment
    if meanwhile:
        os.mkfifo(folder / "struck")
        environment = environment | {"COMMTEST_FAULT_PIPE": str(folder / "struck")}
    process = scenario.start(commtest, *more, env=environment)
    if meanwhile:
        (folder / "struck").read_text()
        meanwhile(process)
    result = commtest.wait(process)
    # A launcher that tears a job down returns without waiting for the driver to finish.
    waited_for = not FORMS[scenario.form][0] and result.code != -signal.SIGKILL
    assert leftovers.processes(patience=0 if waited_for else 30) == []
    assert leftovers.files() == []

    commtest.load(result, folder / "r")
    assert result.code != 0, result.output
    assert result.report["verdict"] == "fail"
    assert result.report["run"]["complete"] is False
    assert set(result.cases) == set(scenario.cases)
    assert set(scenario.cases) <= set(result.junit.xpath("//testcase/@name"))
    assert result.junit.xpath("//error | //failure")
    return result


@pytest.fixture(scope="module")
def outcomes(request, tmp_path_factory):
    """The selected scenarios mostly wait, so a few run at a time."""
    parameters = (getattr(item, "callspec", None) for item in request.session.items)
    chosen = [spec.params["scenario"] for spec in parameters if spec and "scenario" in spec.params]

    def timeout(scenario):
        # Under ULFM the driver may hear of these only at the deadline.
        is_unheard = scenario.way in ("silent-exit", "kill") and STRUCK_UNDER_ULFM in scenario.cases
        return ["--timeout", 3] if scenario.way == "hang" or is_unheard else []

    with ThreadPoolExecutor(3) as pool:
        yield {
            s: pool.submit(survive, s, tmp_path_factory.mktemp("s"), *timeout(s)) for s in chosen
        }


def check_struck_case(scenario, case):
    message = case["message"]
    assert case["status"] == ("timeout" if scenario.way == "hang" else "crash"), message
    assert "the library's last words <&>" in message
    if scenario.way == "hang":
        late = [line for line in message.splitlines() if line.startswith("not arrived: ")]
        assert any(str(scenario.rank) in line.split(" on ")[0] for line in late), message
    if scenario.way.startswith("segfault"):
        assert f"rank {scenario.rank} on" in message and "SIGSEGV" in message
    if scenario.way == "exit":
        assert f"rank {scenario.rank} on" in message and "called exit()" in message


@pytest.mark.parametrize(
    "scenario",
    scenarios(["driver", "in-place"], WAYS, ["case"])
    + scenarios(["driver", "mpirun"], ["abort-with-0"], ["case"], [1])
    + scenarios(["in-place"], ["abort-with-0"], ["case"])
    + scenarios(["one-job"], ["segfault-in-two-threads"], ["case"], [1])
    + scenarios(["one-job"], ["hang", "segfault", "silent-exit"], ["case"], [1]),
    ids=str,
)
def test_a_rank_stops_in_a_case(outcomes, scenario):
    result = outcomes[scenario].result()
    check_struck_case(scenario, result.cases[STRUCK])
    if scenario.form in ("driver", "mpirun"):
        assert result.cases[STRUCK]["trials"]["not_reached"] == 0
        assert result.cases[LATER]["status"] == "pass"
    else:
        assert result.cases[LATER]["status"] == "not-run"
        assert "-n" in result.cases[LATER]["message"]


@needs_ulfm
@pytest.mark.parametrize(
    "scenario",
    scenarios(["driver"], WAYS, ["case"], cases=(STRUCK_UNDER_ULFM,))
    + scenarios(["mpirun"], ["segfault", "kill"], ["case"], [1], cases=(STRUCK_UNDER_ULFM,))
    + scenarios(["in-place-ulfm"], ["segfault", "kill"], ["case"], cases=(STRUCK_UNDER_ULFM,)),
    ids=str,
)
def test_an_unordered_death_is_a_crash_though_the_launcher_exits_0(outcomes, scenario):
    check_struck_case(scenario, outcomes[scenario].result().cases[STRUCK_UNDER_ULFM])


@pytest.mark.parametrize(
    "scenario", scenarios(["driver", "in-place"], ["hang", "segfault"], ["init"]), ids=str
)
def test_a_rank_stops_in_init(outcomes, scenario):
    result = outcomes[scenario].result()
    assert not result.with_status("pass")
    assert "MPI_Init" in result.cases[STRUCK]["message"]
    if scenario.way == "hang":
        assert result.cases[STRUCK]["status"] == "timeout"


@pytest.mark.parametrize(
    "scenario", scenarios(["driver", "in-place"], ["hang", "segfault"], ["finalize"]), ids=str
)
def test_a_rank_stops_in_finalize(outcomes, scenario):
    result = outcomes[scenario].result()
    assert "MPI_Finalize" in result.findings("job-failure")[0]["message"]


@pytest.mark.parametrize("form", ["driver", "mpirun", "in-place"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda n: n.name)
def test_a_signal_ends_the_run(tmp_path, form, number):
    scenario = Scenario(form, "hang", "case", 1)
    result = survive(scenario, tmp_path, meanwhile=lambda process: process.send_signal(number))
    assert not result.with_status("pass")
    if form == "driver":
        assert number.name in result.findings("interrupted")[0]["message"]


def test_killing_the_driver_leaves_a_failing_report(tmp_path):
    scenario = Scenario("driver", "hang", "case", 1)
    result = survive(scenario, tmp_path, meanwhile=lambda process: process.kill())
    assert set(result.with_status("not-run")) == {STRUCK, LATER}


@pytest.mark.skipif(not library_is("Open MPI"), reason="Hydra makes no folder")
@pytest.mark.parametrize("number", [signal.SIGSTOP, signal.SIGKILL], ids=["stuck", "dead"])
def test_a_launcher_that_cannot_clean_up_leaves_no_folder(commtest, tmp_path, number):
    leftovers = Leftovers(tmp_path)
    os.mkfifo(tmp_path / "struck")
    environment = leftovers.environment | {"COMMTEST_FAULT_PIPE": str(tmp_path / "struck")}
    scenario = Scenario("driver", "hang", "case", 1, (STRUCK,))
    process = scenario.start(commtest, "--timeout", 3, "--fail-fast", env=environment)
    launcher = int((tmp_path / "struck").read_text())
    (folder,) = leftovers.temporary.glob(f"**/*.{launcher}*/")
    (leftovers.temporary / f"{folder.name}0").mkdir()
    os.kill(launcher, number)
    assert commtest.wait(process).code == 1
    assert leftovers.processes() == []
    assert not folder.exists()
    assert (leftovers.temporary / f"{folder.name}0").exists()


@pytest.mark.parametrize(
    ("launcher", "cause"),
    [("no-such-launcher", "No such file"), ("false", "status 1"), ("true", "status 0")],
)
def test_a_launcher_that_starts_nothing(commtest, launcher, cause):
    result = commtest.run("-n", 2, "--launcher", launcher)
    assert result.code == 1
    assert not result.with_status("pass")
    assert all(cause in case["message"] for case in result.with_status("error").values())
    assert result.with_status("error")


def lossy_launcher(folder, losses, first_words=""):
    """Drops the result of the first case from each of the first jobs."""
    launcher = folder / "lossy"
    launcher.write_text(
        '#!/bin/sh\necho >> "$0.jobs"\n'
        f'[ "$(wc -l < "$0.jobs")" -gt {losses} ] && exec mpirun "$@"\n'
        f'{first_words} mpirun "$@" | grep --line-buffered -v " E 0 0 "\n'
    )
    launcher.chmod(0o755)
    return launcher


@pytest.mark.parametrize(("losses", "status"), [(1, "pass"), (3, "error")])
def test_a_result_that_the_launcher_loses_is_no_crash(commtest, tmp_path, losses, status):
    launcher = lossy_launcher(tmp_path, losses)
    result = commtest.run("-n", 2, "--launcher", launcher, "--filter", STRUCK, "--filter", LATER)
    assert (tmp_path / "lossy.jobs").read_text().count("\n") == losses + 1
    assert sorted(case["status"] for case in result.cases.values()) == [status, "pass"]
    assert result.code == (status == "error")
    assert all("launcher lost" in case["message"] for case in result.with_status("error").values())


def test_a_problem_of_a_job_whose_result_is_lost_still_counts(commtest, tmp_path):
    wrong = fault("op", "minloc-computes-maximum")
    launcher = lossy_launcher(tmp_path, 1, " ".join(f"{k}='{v}'" for k, v in wrong.items()))
    result = commtest.run("-n", 2, "--launcher", launcher, "--filter", "op.minloc.pairs")
    assert (tmp_path / "lossy.jobs").read_text().count("\n") == 2
    assert result.cases["op.minloc.pairs"]["status"] == "fail"


def test_a_launcher_of_another_library_is_named(commtest, tmp_path):
    launcher = tmp_path / "singleton"
    launcher.write_text('#!/bin/sh\nwhile [ "${1##*/}" != commtest ]; do shift; done\nexec "$@"\n')
    launcher.chmod(0o755)
    result = commtest.run("-n", 2, "--launcher", launcher, "--filter", STRUCK)
    assert result.code == 1
    assert "MPI_COMM_WORLD has 1" in result.cases[STRUCK]["message"]


@pytest.mark.skipif(not library_is("MPICH"), reason="Open MPI's launcher removes its files")
@pytest.mark.parametrize("way", ["segfault", "kill"])
def test_a_dead_job_leaves_no_shared_memory(commtest, tmp_path, way):
    environment = Scenario("driver", way, "case", 1).environment()
    with Cluster(tmp_path, hosts=1) as cluster:
        result = commtest.run("-n", 2, "--filter", STRUCK, env=environment, prefix=cluster.on())
        assert result.cases[STRUCK]["status"] == "crash"
        assert cluster.run("n0", "ls", "/dev/shm") == ""


def test_a_trap_is_named_as_arm_raises_it(commtest):
    scenario = Scenario("driver", "trap", "case", 1)
    result = commtest.run("-n", 2, "--filter", STRUCK, env=scenario.environment())
    assert result.cases[STRUCK]["problems"][0]["signal"] == "SIGTRAP"
