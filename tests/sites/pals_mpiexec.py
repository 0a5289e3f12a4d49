#!/usr/bin/env python3
"""Stands in for the mpiexec of Cray PALS. It takes only PALS's flags, and hands the job to Hydra."""

import argparse
import itertools
import os
import shlex

parser = argparse.ArgumentParser(prog="mpiexec", allow_abbrev=False)
parser.add_argument("-n", "--np", type=int, default=1)
parser.add_argument("--ppn", type=int)
parser.add_argument("--hosts", default="")
parser.add_argument("--hostfile", type=argparse.FileType())
parser.add_argument("program", nargs=argparse.REMAINDER)
options = parser.parse_args()

hosts = options.hostfile.read().splitlines() if options.hostfile else options.hosts.split(",")
if any(set(host) & set(": =") for host in hosts):
    parser.error(f"invalid host in {hosts}")
slots = [
    (host, options.ppn or len(list(lines))) for host, lines in itertools.groupby(hosts) if host
]
placement = ["-hosts", ",".join(f"{host}:{count}" for host, count in slots)] if slots else []
words = [*shlex.split(os.environ["HYDRA"]), *placement, "-n", str(options.np), *options.program]
os.execv(words[0], words)
