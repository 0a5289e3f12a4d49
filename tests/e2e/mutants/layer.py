"""Builds the PMPI layer of a library from the functions that it exports."""

import os
import re
import subprocess
from pathlib import Path

KINDS = ("nothing", "error", "crash", "hang")
RETURN_DOUBLE = ("MPI_Wtime", "MPI_Wtick")


def functions_in(symbols: str) -> list[str]:
    """Those that have a profiling name, in the output of `nm -D`. Nothing else goes into C."""
    names = set(re.findall(r"^\w+ [TWi] (P?MPIX?_\w+)(?:@.*)?$", symbols, re.MULTILINE | re.ASCII))
    return sorted(name for name in names if f"P{name}" in names)


def functions_of(library: Path) -> list[str]:
    return functions_in(subprocess.check_output(["nm", "-D", "--defined-only", library], text=True))


def build(functions: list[str], folder: Path) -> Path:
    (folder / "functions.inc").write_text(
        "".join(
            f"FUNCTION({'double' if name in RETURN_DOUBLE else 'long'}, {name})\n"
            for name in functions
        )
    )
    layer = folder / "layer.so"
    source = Path(__file__).with_name("layer.c")
    # Not optimised: a tail call could write to arguments that the caller never put on the stack.
    flags = ["-O0", "-Wall", "-Werror", "-shared", "-fPIC", "-I", folder]
    subprocess.run([os.environ.get("CC", "cc"), *flags, "-o", layer, source, "-ldl"], check=True)
    return layer
