"""What the tests of `commtest accept` share: a cluster with a login node, and a lenient policy."""

import json

import network
from support import fault, validate

# Tests may run beside other work, so only links that tc has slowed far down may count as slow.
UNTIMED = dict.fromkeys(
    ("link_bandwidth", "link_duplex", "link_latency", "reduce_bandwidth", "allreduce_time"), 1e6
)
LENIENT = UNTIMED | {"link_bandwidth": 3}
MBIT = 1200
SLOW_MBIT = 150


def policy(folder, **keys):
    document = {"required_suites": [], "tolerances": LENIENT} | keys
    document = {key: value for key, value in document.items() if value is not None}
    validate(document, "policy")
    (folder / "policy.json").write_text(json.dumps(document))
    return ["--policy", folder / "policy.json"]


def triad(figures):
    """A site's check. `figures` has the branches of a shell's `case` on the host's name."""
    script = f'case $(hostname) in {figures} ;; *) echo "Triad: 100";; esac'
    command = ["sh", "-c", script]
    return {"name": "triad", "command": command, "figure": "Triad: *([0-9.]+)", "better": "higher"}


def complaints(result):
    findings = [f for f in result.report["findings"] if f["severity"] != "info"]
    return sorted([f["kind"], *f["hosts"]] for f in findings)


def placement(result):
    facts = result.report["run"]
    return dict(zip(facts["hosts"], facts["ranks_per_host"], strict=True))


def first_line(result):
    return result.stdout.split("\n")[0]


class Site:
    """A cluster whose first host only launches, as a login node does."""

    def __init__(self, commtest, cluster):
        self.commtest = commtest
        self.cluster = cluster
        lines = cluster.hostfile.read_text().splitlines(keepends=True)
        cluster.hostfile.write_text("".join(lines[1:]))
        self.hosts = cluster.hosts[1:]

    def throttle_all(self, mbit=MBIT):
        for host in self.hosts:
            network.throttle_host(self.cluster, host, mbit)

    def start(self, *args, in_place=False, planted=None, trigger=None, env=None):
        """`planted` is a fault of tests/faults/accept and its host, or None for every host."""
        cluster = self.cluster
        variables = {}
        if planted:
            variables = fault("accept", planted[0])
            variables |= {"COMMTEST_FAULT_HOST": planted[1]} if planted[1] else {}
            variables |= {"COMMTEST_FAULT_TRIGGER": str(trigger)} if trigger else {}
        launcher = cluster.launcher(*cluster.export(variables))
        if in_place:
            size = len(self.hosts) * cluster.slots
            prefix = [*cluster.on(), *launcher, "-machinefile", cluster.hostfile, "-n", size]
            flags = ["--in-place"]
        else:
            prefix = cluster.on()
            flags = ["--launcher", " ".join(launcher)]
            flags += [] if "--hosts" in args else ["--hostfile", cluster.hostfile]
        files = ["--bad-hosts", "bad-hosts", "--json", "accept.json", "--junit", "accept.xml"]
        return self.commtest.start("accept", *args, *flags, *files, prefix=prefix, env=env)

    def finish(self, process):
        result = self.commtest.load(self.commtest.wait(process), self.cluster.folder / "accept")
        listed = self.cluster.folder / "bad-hosts"
        result.bad_hosts = listed.read_text().split() if listed.exists() else None
        return result

    def accept(self, *args, **how):
        return self.finish(self.start(*args, **how))
