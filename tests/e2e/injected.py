"""The rows of tests/faults/*/faults.tsv."""

import csv

from support import ROOT


def rows(kind):
    for table in sorted(ROOT.glob("tests/faults/*/faults.tsv")):
        for row in csv.DictReader(table.read_text().splitlines(), delimiter="\t", quoting=3):
            if row["kind"] == kind:
                yield row | {"area": table.parent.name}


def name_of(row):
    return f"{row['area']}-{row['name']}"


DEFECTS = list(rows("defect"))
ODDITIES = list(rows("oddity"))
