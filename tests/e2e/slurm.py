"""Slurm on a Cluster: its own key, configuration and state, and a slurmd on every host."""

import os
import shutil
import subprocess

import pytest

from cluster import Cluster

CONFIGURATION = """ClusterName=test
SlurmctldHost=n0({controller})
AuthInfo=socket={folder}/munge.socket
SlurmUser=root
StateSaveLocation={folder}/state
SlurmdSpoolDir=/tmp/spool
SlurmdLogFile={folder}/slurmd-%n.log
SlurmctldLogFile={folder}/slurmctld.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MailProg=/bin/true
KillWait=5
ReturnToService=2
{nodes}
PartitionName=all Nodes=ALL Default=YES
"""


class SlurmCluster(Cluster):
    """Its prefixes, from on(), find this Slurm and no other."""

    def __init__(self, folder, hosts, slots):
        for tool in ("munged", "slurmctld", "slurmd", "srun"):
            if not shutil.which(tool):
                pytest.skip(f"Slurm is absent: no {tool}")
        if os.geteuid() != 0:
            pytest.skip("Slurm's daemons need root")
        self._daemons = []
        super().__init__(folder, hosts, slots)

    def on(self, host="n0"):
        return [*super().on(host), "env", f"SLURM_CONF={self.folder}/slurm.conf"]

    def __exit__(self, *_):
        super().__exit__()
        for daemon in self._daemons:
            daemon.wait()

    def _start(self, host, *command):
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)  # they keep logs
        self._daemons.append(subprocess.Popen([*self.on(host), *command], **quiet))

    def _build(self):
        super()._build()
        folder = self.folder
        nodes = [f"NodeName={h} NodeAddr={self.address(h)} CPUs={self.slots}" for h in self.hosts]
        (folder / "slurm.conf").write_text(
            CONFIGURATION.format(
                controller=self.address("n0"), folder=folder, nodes="\n".join(nodes)
            )
        )
        # Version 1 does nothing until a plugin uses it; version 2 would ask systemd for a scope.
        (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        names = [f"{self.address(host)} {host}\n" for host in self.hosts]
        (folder / "hosts").write_text("127.0.0.1 localhost\n" + "".join(names))
        for host in self.hosts:
            self.run(host, "mount", "--bind", folder / "hosts", "/etc/hosts")
            self.run(host, "mount", "-t", "tmpfs", "none", "/run")

        key = folder / "munge.key"
        key.write_bytes(os.urandom(128))
        key.chmod(0o600)
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "log", "pid", "seed")]
        self.run("n0", "munged", "--force", f"--socket={folder}/munge.socket", *files)
        self._start("n0", "slurmctld", "-D")
        for host in self.hosts:
            self._start(host, "slurmd", "-D")
        # It waits in the queue until every node has registered.
        self.run("n0", "timeout", "60", "srun", "-Q", "-N", len(self.hosts), "true")
