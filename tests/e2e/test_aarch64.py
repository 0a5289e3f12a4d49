"""The archive for aarch64, unpacked elsewhere, on Debian's libraries for Arm under qemu-user."""

import shutil
import tarfile
from pathlib import Path

import pytest

from support import Commtest, dev

pytestmark = pytest.mark.slow

BINFMT = Path("/usr/lib/binfmt.d/qemu-aarch64.conf")

# Arguments: qemu's line for binfmt_misc, the root, a folder to work in, and the command. From Linux
# 6.7 a user namespace has a binfmt_misc of its own, so the machine's stays as it is.
EMULATE = """set -e
line=$1 root=$2 folder=$3
shift 3
mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
cat "$line" > /proc/sys/fs/binfmt_misc/register
mkdir -p "$root/tmp"
mount -t tmpfs none "$root/tmp"
for part in /dev /proc /sys "$folder"; do mkdir -p "$root$part"; mount --rbind "$part" "$root$part"; done
echo root:x:0:0::/tmp:/bin/dash > "$root/etc/passwd"
ip link set lo up
exec env -i PATH=/usr/sbin:/usr/bin:/bin HOME=/tmp chroot "$root" env -C "$folder" "$@"
"""


@pytest.fixture
def emulated(tmp_path):
    if not BINFMT.exists() or not shutil.which("aarch64-linux-gnu-g++"):
        pytest.skip("qemu-user-static or g++-aarch64-linux-gnu is not installed")
    packages = dev("package", "aarch64")
    with tarfile.open(next(line for line in packages if line.endswith(".tar.gz"))) as archive:
        archive.extractall(tmp_path, filter="data")
    commtest = Commtest(tmp_path, next(tmp_path.glob("commtest-*-aarch64/bin/commtest")))
    prefix = ["unshare", "-Urmn", "sh", "-c", EMULATE, "-", BINFMT, dev("prefix", "aarch64")[0]]
    return lambda *flags: commtest.run(*flags, prefix=[*prefix, tmp_path])


def test_mpich_has_only_its_known_defects(emulated):
    result = emulated("-n", 2, "--mpi", "/usr/bin/mpiexec.mpich", "--suite", "op,datatype")
    assert result.code == 0, result.output
    assert len(result.with_status("pass")) > 100


def test_open_mpi_fails_only_on_windows_that_need_what_qemu_lacks(emulated):
    """docs/sites.md explains these."""
    result = emulated("-n", 2, "--mpi", "/usr/bin/mpiexec.openmpi", "--suite", "op,datatype")
    problems = [p for case in result.cases.values() for p in case.get("problems", [])]
    failures = [p for p in problems if p["status"] != "warn" and not p["known_issue"]]
    assert all("MPI_Win_create" in p["arguments"].get("win", "") for p in failures), result.output
    assert len(result.with_status("pass")) > 180
