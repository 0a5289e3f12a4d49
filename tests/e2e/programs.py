"""`./dev programs`: holds the C program of each record to what the record says.

It must compile, fail on a release that has the defect, and pass on each fixed release and under
each workaround. Results stay in build/programs, and what held once is not run again.
"""

import argparse
import copy
import fnmatch
import hashlib
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cluster import Cluster
from defect_pages import Record, listed, records, workarounds
from releases import NO_NETWORK, Release, release_of, use_defaults_of_a_user
from support import BINARY, QUICK_LAUNCH, ROOT

SECONDS_FOR_HANG = 6
SECONDS_TO_PASS = 20
TRIES_OF_A_RACE = 40
# Claims that cannot be expected to hold, by the record and the start of their text.
EXEMPT = {
    ("intel-reduce-fills-gaps", "fails"): "it shows on a Xeon, and not on an EPYC",
    ("intel-reduce-real16-crashes", "fails"): "it shows on a Xeon, and not on an EPYC",
    ("openmpi-shrink-inter-unsupported", "passes"): "the fix brought openmpi-shrink-inter-hangs",
}
# Whatever hangs ends with these namespaces, and what a crash leaves in shared memory goes too.
OWN_PROCESSES = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc"]
OWN_PROCESSES += ["sh", "-c", 'mount -t tmpfs none /dev/shm && exec "$@"', "-"]
EMPTY = "#include <mpi.h>\nint main(void) { MPI_Init(0, 0); return MPI_Finalize(); }\n"


def is_race(record: Record) -> bool:
    """The other intermittent ones may show in every run, depending on the job or the machine."""
    return record.get("intermittent", False) and record.get("max_rate") != 1


def headers_for(release: Release) -> Path:
    """Intel's runtime and Debian's MPICH come without; they have the ABI of MPICH 4."""
    if release.source.endswith(".openmpi"):
        return release.file.parent / "openmpi" / "include"
    if release.is_standard_abi:
        return Path(release_of("MPICH", "5.0.2").prefix) / "include"
    own = Path(release.prefix) / "include"
    return own if (own / "mpi.h").exists() else headers_for(release_of("MPICH", "4.1.2"))


class Program:
    """What `commtest repro` prints for a record."""

    def __init__(self, record: Record) -> None:
        self.source = subprocess.check_output([BINARY, "repro", record["id"]], text=True)
        words = shlex.split(re.findall("Command: .*? && (.*)", self.source)[0])
        start, end = words.index("mpiexec"), words.index("./a.out")
        self.variables = dict(word.split("=", 1) for word in words[:start])
        self.flags, self.arguments = words[start + 1 : end], words[end + 1 :]
        self.slots: list[str] = []
        if "--host" in self.flags:
            at = self.flags.index("--host")
            self.slots = [host.partition(":")[2] or "1" for host in self.flags[at + 1].split(",")]
            del self.flags[at : at + 2]

    def compile(self, release: Release, folder: Path) -> Path:
        (folder / "repro.c").write_text(self.source)
        words = [os.getenv("CC", "cc"), "-Wall", "-Werror", f"-isystem{headers_for(release)}"]
        words += ["-DMPI_ABI"] * release.is_standard_abi
        words += ["repro.c", release.file, f"-Wl,-rpath,{release.file.parent}"]
        subprocess.run([*words, "-Wl,--allow-shlib-undefined"], cwd=folder, check=True)
        return folder / "a.out"

    def passes(
        self, release: Release, variables: dict[str, str], seconds: float, tries: int
    ) -> bool:
        """Whether it exits 0 in time, so many times in a row."""
        quick = QUICK_LAUNCH if release.library == "Open MPI" and not self.slots else {}
        environment = os.environ | quick | self.variables | variables
        environment |= {
            "OMPI_MCA_rmaps_base_oversubscribe": "1",
            "OMPI_MCA_mpi_yield_when_idle": "1",
        }
        environment |= {"PRTE_MCA_rmaps_default_mapping_policy": "slot:oversubscribe"}
        if release.library == "Intel MPI":
            environment |= {"I_MPI_ROOT": release.prefix}
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            environment |= {"TMPDIR": name}
            rest = [*self.flags, self.compile(release, folder), *self.arguments]
            if not self.slots:
                words = [*NO_NETWORK, *OWN_PROCESSES, release.mpirun, *rest]
                return all(self._exits_0(words, environment, seconds) for _ in range(tries))
            environment |= release.variables_for_hosts
            with Cluster(folder, len(self.slots), mpirun=release.mpirun) as cluster:
                hosts = ",".join(map(":".join, zip(cluster.hosts, self.slots, strict=True)))
                launcher = cluster.launcher(*release.flags_for_hosts)
                words = [*cluster.on(), *launcher, "--host", hosts, *rest]
                return all(self._exits_0(words, environment, seconds + 3) for _ in range(tries))

    def fails(self, release: Release, tries: int) -> bool:
        """Whether it fails in one of so many runs, while an empty program passes."""
        empty = copy.copy(self)
        empty.source = EMPTY
        return not self.passes(release, {}, SECONDS_FOR_HANG, tries) and empty.passes(
            release, {}, SECONDS_FOR_HANG, 1
        )

    def _exits_0(self, words: list, environment: dict[str, str], seconds: float) -> bool:
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            # Some programs make files in the current folder.
            how = {"env": environment, "cwd": environment["TMPDIR"], "timeout": seconds}
            try:
                code = subprocess.run(words, **how, **streams).returncode
            except subprocess.TimeoutExpired:
                code = None
            output.seek(0)
            self.output = f"{output.read()[-600:]}exit status {code}"
        return code == 0


@dataclass
class Claim:
    text: str
    releases: list[Release]  # it must hold on one of them
    passes: bool
    variables: dict[str, str]

    def holds(self, record: Record, program: Program) -> bool:
        if self.passes:
            return program.passes(self.releases[0], self.variables, SECONDS_TO_PASS, 1)
        return any(
            program.fails(one, TRIES_OF_A_RACE if is_race(record) else 4) for one in self.releases
        )


def claims_of(record: Record) -> Iterator[Claim]:
    libraries = record["libraries"].items()
    seen = [
        release_of(name, one, facts.get("abi", "native"))
        for name, facts in libraries
        for one in listed(facts["seen"])[::-1]
    ]
    yield Claim(
        "fails on a release that has the defect", [r for r in seen if r.is_available], False, {}
    )
    for name, facts in libraries:
        for release in (
            release_of(name, version, facts.get("abi", "native"))
            for version in listed(facts.get("fixed", []))
        ):
            yield Claim(f"passes on {release}", [release], True, {})
    for setting in workarounds():
        for version, ids in setting["avoids"].items():
            if record["id"] in ids:
                release = release_of(setting["library"], version)
                text = f"passes on {release} with {setting['variables']}"
                yield Claim(text, [release], True, setting["variables"])


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev programs", description=__doc__)
    parser.add_argument("globs", nargs="*", default=["*"], help="only the records with these ids")
    parser.add_argument("--sample", type=int, help="only so many, chosen by --seed")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--results", type=Path, default=ROOT / "build" / "programs")
    options = parser.parse_args()
    use_defaults_of_a_user()
    options.results.mkdir(parents=True, exist_ok=True)
    chosen = [
        record
        for record in records()
        if "program" in record
        and any(fnmatch.fnmatch(record["id"], glob) for glob in options.globs)
    ]
    if options.sample:
        chosen = random.Random(options.seed).sample(chosen, options.sample)
    claims = broken = 0
    for record in chosen:
        program = Program(record)
        for claim in claims_of(record):
            claims += 1
            key = hashlib.sha256(json.dumps([program.source, claim.text]).encode()).hexdigest()
            if (options.results / key).exists():
                continue
            if why := EXEMPT.get((record["id"], claim.text.split()[0])):
                print(f"{record['id']}: not tried whether it {claim.text}, since {why}")
            elif claim.holds(record, program):
                (options.results / key).write_text(
                    f"{record['id']} {claim.text}\n{program.output}\n"
                )
            else:
                broken += 1
                print(
                    f"{record['id']}: it is not true that it {claim.text}\n{program.output}",
                    flush=True,
                )
    print(f"{len(chosen)} programs, {claims} claims, {broken} broken")
    return int(broken > 0 or not chosen)


if __name__ == "__main__":
    sys.exit(main())
