"""The MPI releases that the developer commands run, on one host and on namespace hosts."""

import functools
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from cluster import Cluster
from support import BINARY, Commtest, Result, dev

NO_NETWORK = ["unshare", "-n", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]


@dataclass(frozen=True)
class Release:
    library: str
    version: str
    source: str  # a conda-forge package, or the launcher of Debian's
    is_standard_abi: bool = False

    def __str__(self) -> str:
        return f"{self.library} {self.version}" + " (standard ABI)" * self.is_standard_abi

    @property
    def name(self) -> str:
        name = self.source.replace("/usr/bin/mpiexec.", "system-").replace("=", "-")
        return "abi-" * self.is_standard_abi + name

    @property
    def is_available(self) -> bool:
        return "=" in self.source or os.path.exists(self.source)

    @property
    def prefix(self) -> str:
        return dev("prefix", self.source)[0] if "=" in self.source else self.source

    @property
    def where(self) -> str:
        """For --mpi."""
        return self.prefix + "/lib/libmpi_abi.so" * self.is_standard_abi

    @property
    def mpirun(self) -> str:
        return f"{self.prefix}/bin/mpiexec" if "=" in self.source else self.source

    @functools.cached_property
    def file(self) -> Path:
        text = subprocess.check_output([BINARY, "--mpi", self.where, "--version"], text=True)
        return Path(re.findall("^path: (.*)", text, re.MULTILINE)[0])

    @property
    def flags_for_hosts(self) -> list[str]:
        """Debian turns off the one component that has windows over TCP, and commtest says so."""
        return ["--mca", "osc", "^ucx"] if self.source.endswith(".openmpi") else []

    @property
    def variables_for_hosts(self) -> dict[str, str]:
        """Each host takes the machine's cores for its own, and spinning ranks miss deadlines."""
        return {"I_MPI_THREAD_YIELD": "2"} if self.library == "Intel MPI" else {}

    def run(self, folder: Path, ranks: int, hosts: int, *flags: object, env=None) -> Result:
        if hosts == 1:
            words = ["--mpi", self.where, "-n", ranks, *flags]
            return Commtest(folder).plain(*words, prefix=NO_NETWORK, env=env)
        with Cluster(folder, hosts, ranks // hosts, mpirun=self.mpirun) as cluster:
            words = [*cluster.driver_flags(*self.flags_for_hosts), *flags]
            words += ["--mpi", self.where] * self.is_standard_abi
            variables = self.variables_for_hosts | (env or {})
            return Commtest(folder).plain(*words, prefix=cluster.on(), env=variables)


def _conda(library: str, package: str, versions: str) -> list[Release]:
    return [Release(library, version, f"{package}={version}") for version in versions.split()]


RELEASES = [
    Release("Open MPI", "4.1.4", "/usr/bin/mpiexec.openmpi"),
    *_conda("Open MPI", "openmpi", "4.1.6 5.0.3 5.0.5 5.0.8 5.0.10 5.0.11"),
    Release("MPICH", "4.0.2", "/usr/bin/mpiexec.mpich"),
    *_conda("MPICH", "mpich", "4.1.2 4.2.3 4.3.2 5.0.0 5.0.1 5.0.2"),
    *_conda("Intel MPI", "impi_rt", "2021.17"),
    *_conda("MVAPICH", "mvapich", "4.1"),
    Release("MPICH", "5.0.2", "mpich=5.0.2", is_standard_abi=True),
    Release("Intel MPI", "2021.17", "impi_rt=2021.17", is_standard_abi=True),
]


def release_of(library: str, version: str, abi: str = "native") -> Release:
    wanted = (library, version, abi == "standard")
    return next(
        one for one in RELEASES if (one.library, one.version, one.is_standard_abi) == wanted
    )


def use_defaults_of_a_user() -> None:
    """./dev has set some of Open MPI's variables."""
    for name in [name for name in os.environ if re.match("(OMPI|PRTE)_MCA_", name)]:
        del os.environ[name]
