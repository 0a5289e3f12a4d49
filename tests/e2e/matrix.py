"""`./dev matrix`: default runs of the portable build on every release, and on namespace hosts.

It prints the cases of each run by status, and where each record showed. The reports stay in
build/matrix, and a run that has one there is not repeated unless a glob names it. From those
on 4 ranks it writes docs/releases.
"""

import argparse
import collections
import fnmatch
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from cluster import Cluster
from releases import RELEASES, use_defaults_of_a_user
from support import BINARY, ROOT, Commtest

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
PAGES = {"open-mpi": ["Open MPI"], "mpich": ["MPICH", "Intel MPI", "MVAPICH"]}


def on_release(release, ranks, hosts=1):
    return lambda folder, files: release.run(folder, ranks, hosts, *files)


def on_hosts(slots, under_mpirun):
    def run(folder, files):
        with Cluster(folder, HOSTS, slots) as cluster:
            if under_mpirun:
                return Commtest(folder).plain(*files, prefix=cluster.mpirun())
            return Commtest(folder).plain(*cluster.driver_flags(), *files, prefix=cluster.on())

    return run


def runs():
    for release in (release for release in RELEASES if release.is_available):
        yield f"{release.name}-n1", on_release(release, 1)
        for ranks in SIZES:
            yield f"{release.name}-n{ranks}", on_release(release, ranks)
            yield f"{release.name}-n{ranks}-two-hosts", on_release(release, ranks, hosts=2)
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


def write_pages():
    """The manual's tables of releases, once each of them has a report."""
    for name, libraries in PAGES.items():
        paths = [REPORTS / f"{one.name}-n4.json" for one in RELEASES if one.library in libraries]
        if all(path.exists() for path in paths):
            words = [BINARY, "report", *paths, "--quiet", "--summary", "-"]
            summary = subprocess.run(words, capture_output=True, text=True).stdout
            head = f"# Releases of {', '.join(libraries)}\n\n"
            head += "`./dev matrix` writes this page with `commtest report`, from a default run on each release. "
            head += "[How to read it](../findings.md#libraries-side-by-side).\n"
            tables = summary.partition("\n")[2].replace("\n### ", "\n## ")
            (ROOT / "docs" / "releases" / f"{name}.md").write_text(head + tables)


def main():
    parser = argparse.ArgumentParser(prog="./dev matrix", description=__doc__)
    parser.add_argument("globs", nargs="*", help="make just these runs, such as 'mpich-*' or '*'")
    globs = parser.parse_args().globs
    use_defaults_of_a_user()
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
    write_pages()
    return int(any(report["verdict"] != "pass" for report in reports))


if __name__ == "__main__":
    sys.exit(main())
