"""One library, and runs of commtest on it with the layer loaded."""

import json
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from leftovers import Leftovers
from mutants import layer
from support import BINARY, QUICK_LAUNCH, Commtest, Result

# The same for every run, so that a case makes the calls that it made when it was traced.
SEED = 1


def _printed(*words: str) -> str:
    return subprocess.check_output([BINARY, *words], text=True)


class Library:
    """With no `prefix` it is the one that commtest finds. Its files go below `results`."""

    def __init__(self, prefix: str | None, results: Path) -> None:
        self._flags = ["--mpi", prefix] if prefix else []
        facts = dict(re.findall(r"^(\w+): (.*)$", _printed(*self._flags, "--version"), re.M))
        self.name: str = facts["library"]
        self.folder = results / re.sub(r"[^\w.]+", "-", self.name).lower()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.functions = layer.functions_of(Path(facts["path"]))
        self._layer = layer.build(self.functions, self.folder)

    def run(self, flags: Sequence[object], variables: dict[str, str]) -> Result:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            leftovers = Leftovers(folder)
            environment = QUICK_LAUNCH | leftovers.environment | variables
            report = folder / "report.json"
            try:
                result = Commtest(folder).plain(
                    *(*self._flags, "--seed", SEED, "--json", report, *flags),
                    env=environment | {"LD_PRELOAD": str(self._layer)},
                )
            finally:
                # Ends them: a rank that hangs may outlive its launcher.
                leftovers.processes()
            if report.exists():
                result.report = json.loads(report.read_text())
            return result
