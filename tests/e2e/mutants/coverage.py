"""`./dev coverage`: how many of the standard's C functions default runs call, and which are left.

The exit status is 0 if that is 97% or more, and docs/mutants.md gives a reason for each that is left.
"""

import argparse
import fnmatch
import re
import sys

from mutants.library import Library
from mutants.trace import trace_of
from support import ROOT, dev

LIBRARIES = ("mpich=5.0.2", "openmpi=5.0.11")  # the first has all functions of the standard
GOAL = 0.97
# Extensions, conversions to and from Fortran, and what MPI 3.0 removed.
NOT_COUNTED = re.compile(
    r"MPIX_.*|.*_(c2f|f2c|c2f08|f082c|f2f08|f082f)|MPI_Address|MPI_Errhandler_(create|get|set)"
    r"|MPI_Type_(extent|hindexed|hvector|lb|struct|ub)"
)


def reasons() -> dict[str, str]:
    """By glob, from the table under "Functions that are left"."""
    section = (ROOT / "docs" / "mutants.md").read_text().partition("## Functions that are left")[2]
    rows = re.findall(r"^\| (`.*?) \| (.*) \|$", section.partition("\n## ")[0], re.MULTILINE)
    return {glob: reason for names, reason in rows for glob in re.findall("`(.*?)`", names)}


def main() -> int:
    argparse.ArgumentParser(prog="./dev coverage", description=__doc__).parse_args()
    libraries = [Library(dev("prefix", mpi)[0], ROOT / "build" / "mutants") for mpi in LIBRARIES]
    standard = {name for name in libraries[0].functions if not NOT_COUNTED.fullmatch(name)}
    called: set[str] = set()
    for library in libraries:
        own = standard & trace_of(library).callers.keys()
        print(f"{library.name}: {len(own)}")
        called |= own
    share = len(called) / len(standard)
    print(f"together: {len(called)} of {len(standard)} functions, {share:.1%}")
    is_good = share >= GOAL
    for name in sorted(standard - called):
        found = [text for glob, text in reasons().items() if fnmatch.fnmatchcase(name, glob)]
        print(f"  {name}: {found[0] if found else 'NO REASON IS GIVEN'}")
        is_good &= bool(found)
    return 0 if is_good else 1


if __name__ == "__main__":
    sys.exit(main())
