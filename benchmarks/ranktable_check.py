#!/usr/bin/env python3
"""Times `commtest ranktable check` on large 1.0 tables, and exits 1 if it misses a target.

usage: ./dev exec benchmarks/ranktable_check.py
"""

import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

RANKS = 65536
DEVICES_PER_SERVER = 8
RUNS = 3
MAX_SECONDS = 1.0
MAX_MIB = 300.0
MAX_GROWTH = 12.0


def address(network: int, number: int) -> str:
    return f"{network}.{number >> 16}.{(number >> 8) & 255}.{number & 255}"


def server(index: int, placeholder: bool) -> dict[str, object]:
    first = index * DEVICES_PER_SERVER
    devices = [
        {
            "device_id": str(rank - first),
            "device_ip": "-.-.-.-" if placeholder else address(10, rank),
            "device_port": "16666",
            "rank_id": str(rank),
        }
        for rank in range(first, first + DEVICES_PER_SERVER)
    ]
    return {"server_id": f"node{index}", "host_ip": address(172, index), "device": devices}


def write_table(path: Path, ranks: int, placeholder: bool) -> None:
    """One server at a time: a child's peak memory starts from that of this process."""
    with path.open("w") as file:
        file.write('{"version": "1.0", "server_list": [')
        for index in range(ranks // DEVICES_PER_SERVER):
            file.write(("," if index else "") + json.dumps(server(index, placeholder), indent=4))
        file.write('], "status": "completed"}')


def check(path: Path, expected_exit: int) -> tuple[float, float]:
    """Returns the seconds and the peak MiB of one run."""
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    words = ["commtest", "ranktable", "check", str(path)]
    start = time.perf_counter()
    child = os.posix_spawnp(words[0], words, os.environ, file_actions=quiet)
    _, status, usage = os.wait4(child, 0)
    seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) != expected_exit:
        sys.exit(f"the check did not exit {expected_exit}")
    return seconds, usage.ru_maxrss / 1024


def measure(ranks: int, placeholder: bool = False) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.json")
        write_table(path, ranks, placeholder)
        runs = [check(path, int(placeholder)) for _ in range(RUNS)]
    seconds = statistics.median(run[0] for run in runs)
    mib = max(run[1] for run in runs)
    state = "every address wrong" if placeholder else "valid"
    print(f"{ranks:>7} ranks, {state:<19} {seconds:6.3f} s {mib:5.0f} MiB")
    return seconds, mib


def main() -> int:
    tenth, full = measure(RANKS // 10), measure(RANKS)
    wrong = measure(RANKS, placeholder=True)
    # At these sizes, starting the program no longer hides how the check grows.
    large, largest = measure(RANKS // 2), measure(RANKS * 5)
    growth = (full[0] / tenth[0], largest[0] / large[0])
    print(f"ten times the ranks: {growth[0]:.1f} and {growth[1]:.1f} times the time")
    fits = all(seconds < MAX_SECONDS and mib < MAX_MIB for seconds, mib in (full, wrong))
    return 0 if fits and max(growth) <= MAX_GROWTH else 1


if __name__ == "__main__":
    sys.exit(main())
