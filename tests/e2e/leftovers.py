"""Finds the processes and temporary files that a run leaves behind."""

import contextlib
import ctypes
import os
import select
import signal
from pathlib import Path

# The system call's number: conda-forge's Python is built without os.pidfd_open.
PIDFD_OPEN = 434


class Leftovers:
    """Give `environment` to the run: it marks its processes, and moves its temporary files."""

    def __init__(self, folder):
        self.temporary = folder / "t"
        self.temporary.mkdir()
        self.environment = {
            "TMPDIR": str(self.temporary),
            "OMPI_MCA_btl_sm_backing_directory": str(self.temporary),
            "OMPI_MCA_btl_vader_backing_directory": str(self.temporary),
        }

    def _marked(self):
        mark = f"TMPDIR={self.temporary}\0".encode()
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if mark in (entry / "environ").read_bytes():
                    yield int(entry.name)

    def processes(self, patience=0):
        """Those that still live after `patience` seconds; they are then killed."""
        alive = []
        for process in list(self._marked()):
            handle = ctypes.CDLL(None).syscall(PIDFD_OPEN, process, 0)
            if handle < 0:
                continue
            if not select.select([handle], [], [], patience)[0]:
                alive.append(Path(f"/proc/{process}/cmdline").read_text()[:200])
                os.kill(process, signal.SIGKILL)
            os.close(handle)
        return alive

    def files(self):
        drafts = self.temporary.parent.glob(".commtest*")
        return [*drafts, *(path for path in self.temporary.rglob("*") if not path.is_dir())]
