#!/usr/bin/env python3
"""Times a commtest run as a multiple of one empty MPI launch, and reports the largest process.

    OMPI_MCA_btl=^ofi ./dev exec benchmarks/suite_time.py --suite ulfm

Arguments that it does not know go to commtest. Launches and runs alternate, so that both see the
same state of the machine.
"""

import argparse
import os
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

EMPTY_PROGRAM = "#include <mpi.h>\nint main(void) { MPI_Init(0, 0); return MPI_Finalize(); }\n"
LAUNCHES_PER_ROUND = 3


def seconds(command: list[str]) -> float:
    start = time.monotonic()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.monotonic() - start


def build_empty_program(folder: Path) -> Path:
    source = folder / "empty.c"
    source.write_text(EMPTY_PROGRAM)
    compiler = os.environ.get("CC", "cc")
    environment = os.environ | {"OMPI_CC": compiler, "MPICH_CC": compiler}
    subprocess.run(["mpicc", source, "-o", folder / "empty"], check=True, env=environment)
    return folder / "empty"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("-n", default="4", help="ranks")
    parser.add_argument("--rounds", type=int, default=3)
    options, commtest_flags = parser.parse_known_args()

    launches: list[float] = []
    runs: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        launch = ["mpirun", "-n", options.n, str(build_empty_program(Path(folder)))]
        for _ in range(options.rounds):
            launches += [seconds(launch) for _ in range(LAUNCHES_PER_ROUND)]
            runs.append(seconds(["commtest", "-n", options.n, *commtest_flags]))

    empty, run = statistics.median(launches), statistics.median(runs)
    peak_mib = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"empty launch {empty:.2f} s, run {run:.2f} s, ratio {run / empty:.1f}")
    print(f"largest process {peak_mib:.0f} MiB")


if __name__ == "__main__":
    main()
