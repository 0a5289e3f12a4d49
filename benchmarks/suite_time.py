#!/usr/bin/env python3
"""Times a commtest run as a multiple of one empty MPI launch, and reports the driver's memory.

    OMPI_MCA_btl=^ofi ./dev exec benchmarks/suite_time.py --suite ulfm --beside old/bin/commtest

Arguments that it does not know go to commtest. Launches and runs alternate, so that both see the
same state of the machine.
"""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

EMPTY_PROGRAM = "#include <mpi.h>\nint main(void) { MPI_Init(0, 0); return MPI_Finalize(); }\n"
LAUNCHES_PER_ROUND = 3


class Cost(NamedTuple):
    seconds: float
    peak_mib: float  # of the process itself, without its children


def cost_of(command: list[str], expected_status: int = 0) -> Cost:
    start = time.monotonic()
    peak_kib = 0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            peak_kib = int(peak[1])
        time.sleep(0.005)
    if process.returncode != expected_status:
        raise SystemExit(f"{command[0]} exited with status {process.returncode}")
    return Cost(time.monotonic() - start, peak_kib / 1024)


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
    parser.add_argument("--beside", action="append", default=[], help="another commtest binary")
    options, commtest_flags = parser.parse_known_args()

    launches: list[float] = []
    runs: dict[str, list[Cost]] = {binary: [] for binary in ["commtest", *options.beside]}
    with tempfile.TemporaryDirectory() as folder:
        launch = ["mpirun", "-n", options.n, str(build_empty_program(Path(folder)))]
        for _ in range(options.rounds):
            launches += [cost_of(launch).seconds for _ in range(LAUNCHES_PER_ROUND)]
            for binary, costs in runs.items():
                costs.append(cost_of([binary, "-n", options.n, *commtest_flags]))

    empty = statistics.median(launches)
    print(f"empty launch {empty:.2f} s")
    for binary, costs in runs.items():
        run = statistics.median(cost.seconds for cost in costs)
        peak = max(cost.peak_mib for cost in costs)
        print(f"{binary}: {run:.2f} s, {run / empty:.1f} launches, driver {peak:.1f} MiB")


if __name__ == "__main__":
    main()
