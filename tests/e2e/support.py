"""Runs the built commtest and reads what it wrote. `./dev test` puts it and its MPI on PATH."""

import ctypes
import functools
import itertools
import json
import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import jsonschema
import pytest
from lxml import etree

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["COMMTEST_BUILD"])
BINARY = BUILD / "bin" / "commtest"
SHARED = ROOT.parent / "shared"
JUNIT_SCHEMA = SHARED / "schemas" / "junit-10.xsd"
# These bring a launch of Open MPI 5 from 1.7 s to 0.15 s. It no longer probes libfabric, and UCX
# does not hook into mmap(), both for networks that no test has.
QUICK_LAUNCH = {"OMPI_MCA_btl": "^ofi", "OMPI_MCA_mtl": "^ofi", "UCX_MEM_MMAP_HOOK_MODE": "none"}


@functools.cache
def version_text():
    return subprocess.run([BINARY, "--version"], capture_output=True, text=True, check=True).stdout


_CLONE_NEWNET = 0x40000000  # os has it only from Python 3.12
_WAY_BACK = []


def leave_the_network():
    """Gives this process and its later children only a loopback, since spawning takes TCP."""
    outside = os.open("/proc/self/ns/net", os.O_RDONLY)
    assert ctypes.CDLL(None).unshare(_CLONE_NEWNET) == 0
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    _WAY_BACK[:] = ["nsenter", f"--net=/proc/{os.getpid()}/fd/{outside}"]


def dev_command(*words):
    """./dev may have to install something, so it has the network."""
    return [*_WAY_BACK, ROOT / "dev", *words]


@functools.cache
def dev(*words):
    """The lines that ./dev prints."""
    return subprocess.check_output(dev_command(*words), text=True).split("\n")


def prefix_of(release):
    return Path(dev("prefix", release)[0])


def library_is(name):
    """As in library_is("Open MPI 5") or library_is("MPICH")."""
    return f"library: {name}" in version_text()


needs_ulfm = pytest.mark.skipif("ULFM: yes" not in version_text(), reason="this MPI has no ULFM")


def fault(area, name):
    """The environment that switches on one misbehaviour of tests/faults/AREA."""
    return {"LD_PRELOAD": str(BUILD / "lib" / f"libfaults_{area}.so"), "COMMTEST_FAULT": name}


@functools.cache
def _validator(name):
    schema = json.loads((ROOT / "schemas" / f"{name}.schema.json").read_text())
    return jsonschema.Draft202012Validator(schema)


def validate(document, schema):
    _validator(schema).validate(document)


def read_junit(path):
    """Validates the file too, if the schema is there. test_reports.py says so when it is not."""
    tree = etree.parse(path)
    if JUNIT_SCHEMA.exists():
        etree.XMLSchema(etree.parse(JUNIT_SCHEMA)).assertValid(tree)
    return tree


@dataclass
class Result:
    code: int
    stdout: str
    stderr: str
    report: dict | None = None
    junit: object = None
    path: Path | None = None  # of the report

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def cases(self):
        return {case["id"]: case for case in self.report["cases"]}

    def with_status(self, *statuses):
        return {name: case for name, case in self.cases.items() if case["status"] in statuses}

    def findings(self, kind):
        return [finding for finding in self.report["findings"] if finding["kind"] == kind]


class Commtest:
    """`prefix` goes before the binary, as in ["mpirun", "-n", "4"]."""

    def __init__(self, folder, binary=BINARY):
        self.folder = folder
        self.binary = binary
        self._numbers = itertools.count()
        self._streams = {}

    def start(self, *args, prefix=(), env=None):
        # Files, not pipes: a daemon that outlives its mpirun would hold a pipe open for ever.
        streams = [tempfile.TemporaryFile("a+", errors="replace") for _ in range(2)]
        process = subprocess.Popen(
            [str(word) for word in (*prefix, self.binary, *args)],
            cwd=self.folder,
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=streams[0],
            stderr=streams[1],
        )
        self._streams[process] = streams
        return process

    def wait_for_text(self, process, pattern):
        """Returns once the running process has printed a match."""
        files = [stream.fileno() for stream in self._streams[process]]
        while not any(re.search(pattern.encode(), os.pread(file, 1 << 20, 0)) for file in files):
            assert process.poll() is None, self.wait(process).output
            time.sleep(0.05)

    def wait(self, process, timeout=600):
        try:
            process.wait(timeout)
        except subprocess.TimeoutExpired as late:
            process.terminate()
            for stream in self._streams[process]:
                late.add_note(os.pread(stream.fileno(), 1 << 16, 0).decode(errors="replace"))
            raise
        texts = []
        for stream in self._streams.pop(process):
            with stream:
                stream.seek(0)
                texts.append(stream.read())
        return Result(process.returncode, *texts)

    def plain(self, *args, **how):
        """Runs with exactly these arguments."""
        return self.wait(self.start(*args, **how))

    def run(self, *args, **how):
        """Adds --json and --junit, and validates both files."""
        stem = self.folder / f"report-{next(self._numbers)}"
        result = self.plain(*args, "--json", f"{stem}.json", "--junit", f"{stem}.xml", **how)
        return self.load(result, stem)

    def load(self, result, stem):
        result.path = Path(f"{stem}.json")
        assert result.path.exists(), result.output
        result.report = json.loads(result.path.read_text())
        validate(result.report, "report")
        result.junit = read_junit(f"{stem}.xml")
        return result
