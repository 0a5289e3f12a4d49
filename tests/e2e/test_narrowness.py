"""No built-in entry that expects a wrong value excuses another, on the releases that have it."""

import collections
import fnmatch
import functools
import json
import os

import pytest

from cluster import Cluster
from defect_pages import listed
from support import ROOT, dev, fault, library_is

# CI has a sample of the same claim, in test_mutants.py.
pytestmark = pytest.mark.slow

VALUE_KINDS = {"wrong-value", "wrong-signedness", "ignored-operand", "unwritten"}
HOSTS = "two hosts"
# Between them, these show every such entry. A layer serves only the family that it was built for.
RELEASES = (
    {"openmpi=5.0.11": 4, "/usr/bin/mpiexec.openmpi": 2, HOSTS: 4}
    if library_is("Open MPI")
    else {"mpich=5.0.0": 2, "mpich=4.2.3": 3, "impi_rt=2021.17": 4, "/usr/bin/mpiexec.mpich": 2}
)
# Intel MPI picks its algorithms by the processor.
ON_SOME_PROCESSORS = {"intel-reduce-padded-pairs"}
INTEL_ON_HOSTS = "intel-rma-padded-pairs-across-hosts"
# These show at none of the job sizes above.
AT_OTHER_SIZES = {
    "mpich-fetch-splits-element": ("mpich=5.0.0", 1),
    "intel-inter-reduce-padded-pairs": ("impi_rt=2021.17", 7),
}
# No layer has a second fault that their cases reach, or docs/defects lists them as too wide for one.
UNPROVEN = {
    "ompi-rma-padded-pairs",
    "ompi-rma-padded-pairs-across-hosts",
    "openmpi-iagree-inter-across-hosts",
    "openmpi-inter-create-ignores-order",
    "openmpi-persistent-collective-loses-type",
    "openmpi-self-alltoallw-displacement",
}
DATA_SUITES = ("p2p", "datatype", "comm", "coll")
# By the first glob that a case matches.
OTHER_FAULTS = {
    "op.comm.inter_persistent": ("op", "persistent-reads-input-at-init"),
    "op.rma.strided": ("op", "accumulate-ignores-target-stride"),
    "op.*rma*": ("op", "long-accumulate-replaces"),
    "op.*": ("op", "first-of-several-is-off"),
    "attr.*": ("attr", "base-is-16-bytes-low"),
    "win-info.comm.*": ("win_info", "comm-hint-is-garbled"),
    "win-info.*": ("win_info", "set-info-consumes-keys"),
    "ulfm.*": ("ulfm", "agree_drops_sign_bit"),
    "p2p.partitioned.*": ("p2p", "parrived-sticks-on-restart"),
    "datatype.*": ("datatype", "external-complex-parts-swap"),
    "comm.cart.*": ("trials", "cart-map-gives-12345"),
    "comm.group.*": ("comm", "null-rank-translates-undefined"),
    "comm.intra.*": ("comm", "idup-loses-topology"),
    "coll.gather.*": ("coll", "gather-in-place-reads-slot-zero"),
    "coll.gatherv.*": ("coll", "igatherv-assumes-ascending"),
    "coll.scatter.*": ("coll", "scatter-heeds-ignored-count"),
    "coll.scatterv.*": ("coll", "iscatterv-steps-by-size"),
    "coll.allgather.*": ("coll", "allgather-in-place-restart-stale"),
    "coll.allgatherv.*": ("coll", "allgatherv-own-block-unspread"),
    "coll.alltoallv.*": ("coll", "alltoallv-negative-lb-loses-block"),
    "coll.alltoallw.*": ("coll", "alltoallw-in-place-leading-gap"),
    "coll.neighbor_alltoallv.*": ("coll", "short-ring-swaps-directions"),
}


def globs_of(entry):
    return [glob for trial in entry["trials"] for glob in listed(trial["case"])]


def entries_in(wanted):
    return [
        entry
        for path in sorted(ROOT.glob("known_issues/*.json"))
        for entry in json.loads(path.read_text())["issues"]
        if wanted(path.stem)
        and ("Open MPI" in entry["libraries"]) == library_is("Open MPI")
        and any(
            VALUE_KINDS & set(listed(outcome["kind"]))
            for trial in entry["trials"]
            for outcome in trial["outcomes"]
        )
        and entry["id"] not in UNPROVEN
    ]


# For the records of the other suites, `./dev mutants --records` is the only such check.
ENTRIES = entries_in(lambda suite: suite in ("op", "op_rma", "attr", "win_info", "ulfm"))


def filters(globs):
    return [word for glob in sorted(set(globs)) for word in ("--filter", glob)]


def entries_that_hold(run, entries):
    """Those whose cases fail with a second fault, though entry and baseline both know the first."""
    sound = run(*filters(glob for entry in entries for glob in globs_of(entry)))
    assert sound.code == 0, sound.output
    shown = {
        (problem["known_issue"], name)
        for name, case in sound.with_status("known").items()
        for problem in case.get("problems", [])
        if problem["known_issue"] not in ("", *UNPROVEN) and problem["kind"] in VALUE_KINDS
    }
    # These may not have shown, but would excuse all the same.
    shown |= {
        (entry["id"], name)
        for entry in entries
        for name in globs_of(entry)
        if entry.get("intermittent") and name in sound.with_status("pass", "known")
    }
    cases = collections.defaultdict(set)
    for _, name in shown:
        cases[next(f for glob, f in OTHER_FAULTS.items() if fnmatch.fnmatch(name, glob))].add(name)
    for other, names in cases.items():
        result = run(*filters(names), "--baseline", sound.path, "--timeout", 10, env=fault(*other))
        assert result.code == 1
        for name, case in result.cases.items():
            # An intermittent crash has ended the case before its checks.
            if case.get("raw_status") == "crash" and sum(case["trials"].values()) == 1:
                continue
            new = [p for p in case["problems"] if p["status"] == "fail" and not p["known_issue"]]
            assert new and case["status"] != "known", (name, other)
    return {entry for entry, _ in shown}


@pytest.mark.any_mpi
@pytest.mark.skipif(
    not (library_is("Open MPI 5.0.11") or library_is("MPICH 5.0.2")),
    reason="the layers must be those of ./dev's own builds",
)
def test_a_different_fault_in_the_same_case_still_fails(commtest, tmp_path):
    entries = [entry for entry in ENTRIES if entry["id"] not in AT_OTHER_SIZES]
    held = set()
    for release, ranks in RELEASES.items():
        if release.startswith("/") and not os.path.exists(release):
            pytest.skip(f"{release} is not installed")
        with Cluster(tmp_path, hosts=2, slots=2) as cluster:
            if release == HOSTS:
                flags = cluster.driver_flags()
            else:
                where = release if release.startswith("/") else dev("prefix", release)[0]
                flags = ["--mpi", where, "-n", ranks]
            run = functools.partial(commtest.run, *flags, prefix=cluster.on())
            held |= entries_that_hold(run, entries)
    assert held | ON_SOME_PROCESSORS | {INTEL_ON_HOSTS} >= {entry["id"] for entry in entries}


@pytest.mark.any_mpi
@pytest.mark.skipif(not library_is("MPICH 5.0.2"), reason="the layers must be of MPICH's family")
@pytest.mark.parametrize("name", AT_OTHER_SIZES)
def test_so_it_does_at_other_job_sizes(commtest, tmp_path, name):
    release, ranks = AT_OTHER_SIZES[name]
    flags = ["--mpi", dev("prefix", release)[0], "-n", ranks]
    with Cluster(tmp_path, hosts=2, slots=2) as cluster:
        run = functools.partial(commtest.run, *flags, prefix=cluster.on())
        assert name in entries_that_hold(run, [entry for entry in ENTRIES if entry["id"] == name])


@pytest.mark.any_mpi
@pytest.mark.skipif(not library_is("MPICH 5.0.2"), reason="the layers must be of Intel's family")
def test_so_it_does_for_intel_across_hosts(commtest, tmp_path):
    entries = [entry for entry in ENTRIES if entry["id"] == INTEL_ON_HOSTS]
    with Cluster(
        tmp_path, 2, mpirun=f"{dev('prefix', 'impi_rt=2021.17')[0]}/bin/mpiexec"
    ) as cluster:
        run = functools.partial(commtest.run, *cluster.driver_flags(), prefix=cluster.on())
        assert INTEL_ON_HOSTS in entries_that_hold(run, entries)


@pytest.mark.skipif(not library_is("Open MPI 5.0.11"), reason="the entries are this library's")
def test_so_it_does_in_the_data_suites(commtest):
    entries = [
        entry
        for entry in entries_in(lambda suite: suite in DATA_SUITES)
        if "fixed" not in entry["libraries"]["Open MPI"] and "min_hosts" not in entry
    ]
    held = entries_that_hold(functools.partial(commtest.run, "-n", 4), entries)
    hide_behind_a_hang = {"openmpi-inter-v-mixed-types", "openmpi-allgatherv-mixed-types"}
    assert held | hide_behind_a_hang >= {
        entry["id"] for entry in entries if entry["id"] != "openmpi-ineighbor-swaps-blocks"
    }
