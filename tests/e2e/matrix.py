"""`./dev matrix`: default runs of the portable build on every release, and on namespace hosts.

It prints the cases of each run by status, and where each record showed. The reports stay in
build/matrix, and a run that has one there is not repeated unless a glob names it.
"""

import argparse
import collections
import fnmatch
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from cluster import Cluster
from support import ROOT, Commtest, dev

RELEASES = [
    *(f"openmpi={version}" for version in ("4.1.6", "5.0.3", "5.0.5", "5.0.8", "5.0.10", "5.0.11")),
    *(f"mpich={version}" for version in ("4.1.2", "4.2.3", "4.3.2", "5.0.0", "5.0.1", "5.0.2")),
    "impi_rt=2021.17",
    "mvapich=4.1",
    "/usr/bin/mpiexec.openmpi",
    "/usr/bin/mpiexec.mpich",
]
SIZES = (2, 4)
# docs/conformance.md says why these fail.
LEFT_OUT = {
    "system-mpich-n2-two-hosts",
    "system-mpich-n4-two-hosts",
}
HOSTS = 4
HOST_RUNS = 10
STATUSES = ("pass", "warn", "known", "unsupported", "skip")
REPORTS = ROOT / "build" / "matrix"
NO_NETWORK = ["unshare", "-n", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]


def on_release(release, ranks):
    def run(folder, files):
        where = release if release.startswith("/") else dev("prefix", release)[0]
        return Commtest(folder).plain("--mpi", where, "-n", ranks, *files, prefix=NO_NETWORK)

    return run


def on_two_hosts(release, slots):
    def run(folder, files):
        mpirun = release if release.startswith("/") else f"{dev('prefix', release)[0]}/bin/mpiexec"
        # Debian turns off the one component that has windows over TCP, and commtest says so.
        more = ["--mca", "osc", "^ucx"] if release.endswith(".openmpi") else []
        # Each host takes the machine's cores for its own, and spinning ranks miss their deadlines.
        yielding = {"I_MPI_THREAD_YIELD": "2"} if release.startswith("impi") else {}
        with Cluster(folder, 2, slots, mpirun=mpirun) as cluster:
            flags = cluster.driver_flags(*more)
            return Commtest(folder).plain(*flags, *files, prefix=cluster.on(), env=yielding)

    return run


def on_hosts(slots, under_mpirun):
    def run(folder, files):
        with Cluster(folder, HOSTS, slots) as cluster:
            if under_mpirun:
                return Commtest(folder).plain(*files, prefix=cluster.mpirun())
            return Commtest(folder).plain(*cluster.driver_flags(), *files, prefix=cluster.on())

    return run


def runs():
    for release in RELEASES:
        if release.startswith("/") and not os.path.exists(release):
            continue
        name = release.replace("/usr/bin/mpiexec.", "system-").replace("=", "-")
        yield f"{name}-n1", on_release(release, 1)
        for ranks in SIZES:
            yield f"{name}-n{ranks}", on_release(release, ranks)
            yield f"{name}-n{ranks}-two-hosts", on_two_hosts(release, ranks // 2)
    for slots in (1, 2):
        for turn in range(HOST_RUNS):
            yield f"hosts-{slots}-each-{turn + 1}", on_hosts(slots, under_mpirun=turn % 2 == 1)


def row_of(report):
    run = report["run"]
    hosts = f" on {len(run['hosts'])} hosts" if len(run["hosts"]) > 1 else ""
    return run["mpi"]["library"], f"{run['ranks']}{hosts}"


def span(numbers):
    low, high = min(numbers), max(numbers)
    return str(low) if low == high else f"{low}-{high}"


def print_table(reports):
    rows = collections.defaultdict(list)
    for report in reports:
        rows[row_of(report)].append(report)
    print(f"\n| Library | Ranks | Runs that exit 0 | {' | '.join(STATUSES)} |")
    print("|---" * (3 + len(STATUSES)) + "|")
    for row, same in rows.items():
        passed = sum(report["verdict"] == "pass" for report in same)
        counts = [collections.Counter(case["status"] for case in one["cases"]) for one in same]
        spans = (span([count[status] for count in counts]) for status in STATUSES)
        print(f"| {' | '.join((*row, f'{passed} of {len(same)}', *spans))} |")


def print_entries(reports):
    shown = collections.defaultdict(dict)
    for report in reports:
        library = report["run"]["mpi"]["library"]
        for case in report["cases"]:
            for problem in case.get("problems", []):
                shown[problem["known_issue"]][library] = None
    print("\nWhere each known issue showed:")
    for path in sorted(ROOT.glob("known_issues/*.json")):
        for entry in json.loads(path.read_text())["issues"]:
            print(f"  {entry['id']}: {', '.join(shown[entry['id']]) or 'nowhere'}")
    for report in reports:
        for finding in report["findings"]:
            if finding["kind"] == "stale-known-issue":
                print("stale on {}, ranks {}:".format(*row_of(report)), finding["message"])


def main():
    parser = argparse.ArgumentParser(prog="./dev matrix", description=__doc__)
    parser.add_argument("globs", nargs="*", help="make just these runs, such as 'mpich-*' or '*'")
    globs = parser.parse_args().globs
    # The runs must have a user's defaults, not those of ./dev.
    for name in [name for name in os.environ if re.match("(OMPI|PRTE)_MCA_", name)]:
        del os.environ[name]
    REPORTS.mkdir(parents=True, exist_ok=True)
    reports = []
    for name, run in runs():
        path = REPORTS / f"{name}.json"
        is_due = not path.exists() and name not in LEFT_OUT
        if any(fnmatch.fnmatch(name, glob) for glob in globs) if globs else is_due:
            path.unlink(missing_ok=True)
            with tempfile.TemporaryDirectory() as folder:
                result = run(Path(folder), ["--json", path])
            path.with_suffix(".txt").write_text(result.output)
            print(f"{name}: exit {result.code}, {result.output.count(chr(10))} lines", flush=True)
        if path.exists():
            reports.append(json.loads(path.read_text()))
    print_table(reports)
    print_entries(reports)
    return int(any(report["verdict"] != "pass" for report in reports))


if __name__ == "__main__":
    sys.exit(main())
