"""`./dev workarounds`: finds the settings that avoid known defects, and writes them into
known_issues/measured/workarounds.json. docs/known-issues.md gives the method.

The reports stay in build/workarounds, and a run that has one there is not repeated.
"""

import argparse
import fnmatch
import hashlib
import json
import sys
import tempfile
from pathlib import Path

from defect_pages import WORKAROUNDS, records, workarounds
from programs import SECONDS_TO_PASS, Program, is_race
from releases import RELEASES, Release, use_defaults_of_a_user
from settings import SETTINGS, Setting
from support import ROOT

RANKS = 4
SEED = 1
TRIES_OF_A_PROGRAM = 3
TRIES_OF_A_CASE = 10
FAILS = "the run fails"
REPORTS = ROOT / "build" / "workarounds"
RECORDS = {record["id"]: record for record in records()}


class Run:
    def __init__(self, report: dict) -> None:
        cases = report["cases"]
        self.is_good = report["verdict"] == "pass"
        self.selected = {case["id"] for case in cases}
        self.tested = {case["id"] for case in cases if case["status"] in ("pass", "warn", "known")}
        self.showings = {
            (case["id"], known["id"]) for case in cases for known in case.get("known_issues", [])
        }
        self.defects = {defect for _, defect in self.showings}

    def gone_since(self, default: "Run") -> set[str]:
        untried = {defect for case, defect in default.showings if case not in self.tested}
        return default.defects - self.defects - untried


def run(
    release: Release, hosts: int, variables: dict[str, str], suites: str = "", case: str = ""
) -> Run:
    words = [hosts, variables, suites, *([case] if case else [])]
    path = (
        REPORTS
        / f"{release.name}-{hashlib.sha256(json.dumps(words).encode()).hexdigest()[:12]}.json"
    )
    if not path.exists():
        flags = ["--seed", SEED, "--fail-fast", *(["--suite", suites] if suites else [])]
        flags += ["--filter", case, "--repeat", TRIES_OF_A_CASE] if case else []
        with tempfile.TemporaryDirectory() as name:
            release.run(Path(name), RANKS, hosts, *flags, "--json", f"{name}/r.json", env=variables)
            path.write_bytes(Path(name, "r.json").read_bytes())
    return Run(json.loads(path.read_text()))


def news_of(release: Release, hosts: int, variables: dict[str, str], suites: str = "") -> str:
    """What is wrong under the variables and is not by default, where a race may come and go."""
    tried, default = (run(release, hosts, given, suites) for given in (variables, {}))
    if not tried.is_good:
        return FAILS
    if lost := (default.tested & tried.selected) - tried.tested:
        return f"{len(lost)} cases no longer run, such as {min(lost)}"
    for case, defect in sorted(tried.showings):
        if defect in default.defects or is_race(RECORDS[defect]):
            continue
        if defect not in run(release, hosts, {}, case=case).defects:
            return f"{defect} shows in {case}"
    return ""


def program_agrees(defect: str, release: Release, variables: dict[str, str]) -> bool:
    if "program" not in RECORDS[defect]:
        return False
    program = Program(RECORDS[defect])
    if not program.fails(release, TRIES_OF_A_PROGRAM):
        return False
    return program.passes(release, variables, SECONDS_TO_PASS, TRIES_OF_A_PROGRAM)


class Study:
    """What each setting avoids on one release."""

    def __init__(self, release: Release) -> None:
        self.release = release
        self.avoids: dict[Setting, set[str]] = {}
        self.failed: set[Setting] = set()

    def try_alone(self, setting: Setting, hosts: int) -> None:
        gone = run(self.release, hosts, {}).defects - set().union(*self.avoids.values())
        for suites in dict.fromkeys([setting.suites, ""]):
            default = run(self.release, hosts, {}, suites)
            tried = run(self.release, hosts, setting.variables, suites)
            gone &= tried.gone_since(default)
            if news := news_of(self.release, hosts, setting.variables, suites):
                if news == FAILS:
                    self.failed.add(setting)
                return self._tell(setting, news)
            if suites == setting.suites:
                gone = {one for one in gone if program_agrees(one, self.release, setting.variables)}
            if not gone:
                return self._tell(setting, "it avoids no further defect")
        self.avoids[setting] = gone
        return self._tell(setting, f"it avoids {' '.join(sorted(gone))}")

    def try_together(self, hosts: int) -> None:
        """The advice may name any of them. The last is dropped until the rest are sound."""
        while self.avoids:
            default = run(self.release, hosts, {})
            variables = {key: value for one in self.avoids for key, value in one.variables.items()}
            together = run(self.release, hosts, variables)
            if news := news_of(self.release, hosts, variables):
                self._tell(self.avoids.popitem()[0], f"with the others, {news}")
                continue
            further = together.gone_since(default) - set().union(*self.avoids.values())
            for setting, defects in self.avoids.items():
                defects -= together.defects
                across = {one for one in further if "min_hosts" in RECORDS[one]}
                defects |= {
                    one for one in across if program_agrees(one, self.release, setting.variables)
                }
                further -= defects
            return

    def _tell(self, setting: Setting, text: str) -> None:
        print(f"{self.release}, {setting.assignments}: {text}", flush=True)


def measure(release: Release, on_hosts: bool) -> Study:
    study = Study(release)
    barred = [
        one["variables"]
        for one in workarounds()
        if one["library"] == release.library and one.get("fails_on")
    ]
    for hosts in (1, 2) if on_hosts else (1,):
        if not run(release, hosts, {}).is_good:
            sys.exit(f"{release} fails its default run on {hosts} hosts; ./dev matrix says why")
        for setting in SETTINGS[release.library]:
            if setting.needs_hosts == (hosts > 1) and setting.variables not in barred:
                study.try_alone(setting, hosts)
        study.try_together(hosts)
    return study


def save(study: Study) -> None:
    """A release on which a setting avoids nothing is entered too, so that it is not guessed.

    One that has failed a run is offered for no release, since that failure may be a rare one.
    """
    library, version = study.release.library, study.release.version
    entries = {(one["library"], json.dumps(one["variables"])): one for one in workarounds()}
    for setting in SETTINGS[library]:
        fresh = {"library": library, "variables": setting.variables, "effect": "", "avoids": {}}
        entry = entries.setdefault((library, json.dumps(setting.variables)), fresh)
        entry["effect"] = setting.effect
        entry["avoids"][version] = sorted(study.avoids.get(setting, []))
        if setting in study.failed:
            entry |= {"fails_on": version, "avoids": dict.fromkeys(entry["avoids"], [])}
    WORKAROUNDS.write_text(json.dumps(list(entries.values()), indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev workarounds", description=__doc__)
    parser.add_argument("globs", nargs="*", default=["*"], help="releases, such as 'openmpi-5.*'")
    parser.add_argument("--hosts", action="store_true", help="on two namespace hosts too")
    options = parser.parse_args()
    use_defaults_of_a_user()
    REPORTS.mkdir(parents=True, exist_ok=True)
    for release in (one for one in RELEASES if not one.is_standard_abi):
        if release.is_available and any(
            fnmatch.fnmatch(release.name, one) for one in options.globs
        ):
            save(measure(release, options.hosts))


if __name__ == "__main__":
    main()
