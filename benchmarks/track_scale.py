#!/usr/bin/env python3
"""What does a long history add to a night of `commtest track`?

    ./dev exec benchmarks/track_scale.py FOLDER 100 1000

FOLDER has at least two real nights, and stays as it is. Its last night is copied so many times, with
other dates and noisy timings. The night that is then timed takes one short launch at each stage.
"""

import argparse
import copy
import datetime
import json
import random
import shutil
import statistics
import tempfile
from pathlib import Path

from suite_time import cost_of

ROUNDS = 3
UNDECIDED = 3
QUICK = {"--suite": ["none"], "--launches": ["1"], "--max-time": ["0.001"]}


def fill(folder: Path, model: Path, count: int) -> None:
    record = json.loads((model / "track.json").read_text())
    series = record["series"][-1]
    series["flags"] |= QUICK
    folder.mkdir()
    (folder / "track.json").write_text(json.dumps(record))
    last = max((model / f"series-{series['number']}").glob("[0-9]*"))
    real = json.loads((last / "night.json").read_text())
    cases = shutil.copy(last / "cases.json", folder.with_suffix(".json"))
    noise = random.Random(0)
    for number in range(1, count + 1):
        day = datetime.date(2000, 1, 1) + datetime.timedelta(days=number)
        night = copy.deepcopy(real)
        night["run"]["started"] = f"{day}T02:00:00Z"
        for benchmark in night["benchmarks"]:
            for launch in benchmark["launches"]:
                launch["median_ns"] = round(launch["median_ns"] * noise.lognormvariate(0, 0.05), 2)
        place = folder / last.parent.name / f"{number:04}-{day}"
        place.mkdir(parents=True)
        (place / "night.json").write_text(json.dumps(night, indent=1))
        (place / "cases.json").hardlink_to(cases)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("counts", type=int, nargs="+")
    parser.add_argument("--page", type=Path, help="keep the page of the last count here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = {count: Path(scratch, str(count)) for count in [1, *options.counts]}
        for count, folder in folders.items():
            fill(folder, options.model, count)
        rounds = [
            [cost_of(["commtest", "track", str(folder)], UNDECIDED) for folder in folders.values()]
            for _ in range(ROUNDS)
        ]
        for place, (count, folder) in enumerate(folders.items()):
            seconds = statistics.median(costs[place].seconds - costs[0].seconds for costs in rounds)
            mib = max(costs[place].peak_mib - costs[0].peak_mib for costs in rounds)
            page = (folder / "index.html").stat().st_size / 1e6
            print(f"{count} nights: {seconds:+.2f} s, {mib:+.0f} MiB, a page of {page:.2f} MB")
        if options.page:
            shutil.copy(folder / "index.html", options.page)


if __name__ == "__main__":
    main()
