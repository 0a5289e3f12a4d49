#!/usr/bin/env python3
"""Times --program on a program with 200 libraries, and exits 1 if it takes a second.

usage: ./dev exec benchmarks/program_libraries.py
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LIBRARIES = 200
SYMBOLS = 2000  # in each, as in a large numerical library
RUNS = 5
MAX_SECONDS = 1.0
REPORT = Path(__file__).resolve().parents[1] / "tests/fixtures/v1/report-tests.json"


def build(folder: Path) -> Path:
    compiler = os.getenv("CC", "cc")
    functions = "".join(f"int function_{i}(void) {{ return {i}; }}\n" for i in range(SYMBOLS))
    call = "int MPI_Barrier(int);\nint wait_for_all(void) { return MPI_Barrier(0); }\n"
    (folder / "lib.c").write_text(functions + call)
    (folder / "main.c").write_text("int main(void) { return 0; }\n")
    subprocess.run([compiler, "-shared", "-fPIC", "lib.c", "-o", "one.so"], cwd=folder, check=True)
    for number in range(LIBRARIES):
        shutil.copy(folder / "one.so", folder / f"lib{number}.so")
    flags = ["-L.", "-Wl,--no-as-needed,--allow-shlib-undefined,-rpath,$ORIGIN"]
    flags += [f"-l{number}" for number in range(LIBRARIES)]
    subprocess.run([compiler, "main.c", *flags], cwd=folder, check=True)
    return folder / "a.out"


def timed(*flags: str | Path) -> tuple[float, str]:
    start = time.monotonic()
    result = subprocess.run(["commtest", "report", REPORT, *flags], capture_output=True, text=True)
    return time.monotonic() - start, result.stdout


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        program = build(Path(folder))
        without = statistics.median(timed()[0] for _ in range(RUNS))
        runs = [timed("--program", program) for _ in range(RUNS)]
    with_program = statistics.median(seconds for seconds, _ in runs)
    print(next(line for line in runs[0][1].splitlines() if "a.out calls" in line))
    print(f"{with_program:.2f} s, or {with_program / without:.1f} times as long as without it")
    return int(with_program >= MAX_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
