"""The rows of tests/faults/*/faults.tsv."""

import csv

from support import ROOT

# Saves each process 0.4 s, in which UCX would hook into mmap() for transfers that none makes here.
QUICK_LAUNCH = {"UCX_MEM_MMAP_HOOK_MODE": "none"}


def rows(kind):
    for table in sorted(ROOT.glob("tests/faults/*/faults.tsv")):
        for row in csv.DictReader(table.read_text().splitlines(), delimiter="\t", quoting=3):
            if row["kind"] == kind:
                yield row | {"area": table.parent.name}


def name_of(row):
    return f"{row['area']}-{row['name']}"


DEFECTS = list(rows("defect"))
ODDITIES = list(rows("oddity"))
