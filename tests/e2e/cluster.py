"""A cluster on one machine: each host has its own network, name, /tmp and /dev/shm.

The hosts hang on a bridge inside one more namespace, so no packet reaches the real network.
"""

import contextlib
import functools
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support import BUILD, ROOT

# It stands in for ssh: drops the options, and runs the command on the named host.
AGENT = """#!/bin/sh
while [ "${{1#-}}" != "$1" ]; do shift; done
holder=$(cat "{folder}/$(echo "$1" | tr A-Z a-z).pid" 2>/dev/null) || {{
  echo "ssh: connect to host $1 port 22: No route to host" >&2
  exit 255
}}
shift
exec nsenter -t "$holder" -n -u -m -i env -i PATH="$PATH" HOME="$HOME" sh -c "$*"
"""

# Folders under /tmp that every host needs are bound back in over its private /tmp.
HOST = """set -e
hostname "$1"
shift
mount -t tmpfs none /dev/shm
mkdir /dev/shm/tmp
mount -t tmpfs none /dev/shm/tmp
for folder; do
  mkdir -p "/dev/shm$folder"
  mount --bind "$folder" "/dev/shm$folder"
done
mount --rbind /dev/shm/tmp /tmp
mount -t tmpfs none /dev/shm
ip link set lo up
echo ready
exec cat
"""


@functools.cache
def why_no_namespaces():
    for tool in ("ip", "unshare", "nsenter"):
        if not shutil.which(tool):
            return f"{tool} is not installed"
    probe = subprocess.run(["unshare", "-n", "-m", "-u", "true"], capture_output=True)
    return "this user may not make namespaces" if probe.returncode else None


@functools.cache
def kind_of(mpirun):
    banner = subprocess.run(
        [mpirun, "--version"], check=True, capture_output=True, text=True
    ).stdout
    if "HYDRA" in banner or "Intel" in banner:
        return "hydra"
    return "orte" if ") 4." in banner else "prte"


class Cluster(contextlib.AbstractContextManager):
    """Hosts n0, n1, ... with addresses 10.77.0.1, 10.77.0.2, ... on `eth0`.

    `hosts` is their number, or the names of those after n0. The bridge's port for a host has the
    host's name. Of /tmp, only `folder` is shared, for the tests' own files, and what `also_shared`
    names. `mpirun` is the launcher of another library than the one under test.
    """

    def __init__(self, folder, hosts, slots=1, also_shared=(), mpirun="mpirun"):
        if why_no_namespaces():
            pytest.skip(why_no_namespaces())
        self.folder = Path(folder)
        names = [f"n{number}" for number in range(1, hosts)] if isinstance(hosts, int) else hosts
        self.hosts = ["n0", *names]
        self.slots = slots
        self._also_shared = also_shared
        self._mpirun = str(mpirun)
        self._kind = kind_of(self._mpirun)
        self.agent = self.folder / "agent"
        self.hostfile = self.folder / "hostfile"
        self._holders = {}
        try:
            self._build()
        except BaseException:
            self.__exit__()
            raise

    def address(self, host):
        return f"10.77.0.{self.hosts.index(host) + 1}"

    def holder(self, host):
        """The id of the process that keeps the host's namespaces."""
        return self._holders[host].pid

    def on(self, host="n0"):
        """The prefix that runs a command on a host, or on "switch", which holds the bridge."""
        kinds = ["-n"] if host == "switch" else ["-n", "-u", "-m", "-i", f"--wdns={self.folder}"]
        return ["nsenter", "-t", str(self.holder(host)), *kinds]

    def run(self, host, *command):
        words = [*self.on(host), *map(str, command)]
        return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout

    def launcher(self, *more):
        """mpirun with what this cluster needs, but no hosts and no size."""
        if self._kind == "hydra":
            return [self._mpirun, "-launcher-exec", str(self.agent), "-iface", "eth0", *more]
        shell = "rsh" if self._kind == "orte" else "ssh"
        settings = {
            f"plm_{shell}_agent": self.agent,
            f"plm_{shell}_no_tree_spawn": 1,
            "btl": "self,vader,tcp",
            "mpi_yield_when_idle": 1,
        }
        flags = [word for item in settings.items() for word in ("--mca", *map(str, item))]
        return [self._mpirun, "--bind-to", "none", *flags, *more]

    def mpirun(self, *more):
        """The prefix for `mpirun commtest` on all slots."""
        hosts = ["-f" if self._kind == "hydra" else "--hostfile", str(self.hostfile)]
        return [*self.on(), *self.launcher(*more), *hosts, "-n", str(self.size)]

    def driver_flags(self, *more):
        """The flags for `commtest -n` on all slots; its prefix is on()."""
        launcher = " ".join(self.launcher(*more))
        return ["-n", self.size, "--hostfile", self.hostfile, "--launcher", launcher]

    def export(self, variables):
        """Launcher flags that give every rank these variables, such as those of fault()."""
        if self._kind == "hydra":
            return [word for item in variables.items() for word in ("-genv", *item)]
        return [word for name, value in variables.items() for word in ("-x", f"{name}={value}")]

    @property
    def size(self):
        return len(self.hosts) * self.slots

    def processes(self, host):
        """The ids of the live processes on a host, which only this test can have started."""
        holder = self.holder(host)
        namespace = os.readlink(f"/proc/{holder}/ns/net")
        found = []
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if os.readlink(entry / "ns/net") == namespace and int(entry.name) != holder:
                    found.append(int(entry.name))
        return found

    def power_off(self, host):
        """Its processes vanish without a word to their peers, and the agent cannot reach it."""
        (self.folder / f"{host}.pid").unlink()
        self.run("switch", "ip", "link", "set", host, "down")
        self._kill_processes(host)

    def __exit__(self, *_):
        for host, holder in self._holders.items():
            self._kill_processes(host)
            holder.communicate()

    def _kill_processes(self, host):
        for process in self.processes(host):
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)

    def _hold(self, name, *command):
        holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        assert holder.stdout.readline() == "ready\n", f"{name} did not come up"
        self._holders[name] = holder

    def _build(self):
        self._hold("switch", "unshare", "-n", "sh", "-c", "echo ready; exec cat")
        self.run("switch", "ip", "link", "add", "br0", "up", "type", "bridge")
        mpi = Path(shutil.which(self._mpirun)).parents[1]
        needed = (ROOT, BUILD, mpi, self.folder, *self._also_shared)
        shared = [str(path) for path in needed if path.is_relative_to("/tmp")]
        for host in self.hosts:
            self._hold(
                host, "unshare", "-n", "-u", "-m", "-i", "sh", "-c", HOST, "-", host, *shared
            )
            holder = self.holder(host)
            (self.folder / f"{host}.pid").write_text(str(holder))
            by_address = self.folder / f"{self.address(host)}.pid"
            by_address.unlink(missing_ok=True)
            by_address.symlink_to(f"{host}.pid")
            link = f"link add {host} up master br0 type veth peer name eth0 netns {holder}"
            self.run("switch", "ip", *link.split())
            self.run(host, "ip", "address", "add", f"{self.address(host)}/24", "dev", "eth0")
            self.run(host, "ip", "link", "set", "eth0", "up")

        self.agent.write_text(AGENT.format(folder=self.folder))
        self.agent.chmod(0o755)
        slots = f":{self.slots}" if self._kind == "hydra" else f" slots={self.slots}"
        self.hostfile.write_text("".join(f"{host}{slots}\n" for host in self.hosts))
