"""The settings that `./dev workarounds` tries on each library."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Setting:
    assignments: str
    effect: str  # what else it changes, for the advice
    suites: str  # that it can bear on
    needs_hosts: bool = False

    @property
    def variables(self) -> dict[str, str]:
        return dict(word.split("=", 1) for word in self.assignments.split())


def _each(pattern: str, names: str) -> str:
    return " ".join(pattern.format(name) for name in names.split())


_TUNED = "OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_"
_SCATTERS = "REDUCE_SCATTER REDUCE_SCATTER_BLOCK"

SETTINGS = {
    "Open MPI": [
        Setting("OMPI_MCA_osc_rdma_acc_use_amo=0", "accumulates do without hardware atomics", "op"),
        Setting(
            "OMPI_MCA_osc=ucx,sm OMPI_MCA_opal_common_ucx_tls=any OMPI_MCA_opal_common_ucx_devices=any",
            "windows use UCX",
            "op,win-info",
        ),
        Setting(
            "OMPI_MCA_smsc=^cma,xpmem,knem", "long messages within a host take two copies", "p2p"
        ),
        Setting(
            _TUNED + "allgatherv_algorithm=ring", "MPI_Allgatherv always uses a ring", "coll,ulfm"
        ),
        Setting(
            "OMPI_MCA_coll_libnbc_ireduce_algorithm=binomial",
            "MPI_Ireduce always uses a tree",
            "op",
        ),
        Setting(
            "OMPI_MCA_coll_basic_priority=100", "collectives use the simplest algorithms", "coll"
        ),
        Setting("OMPI_MCA_sharedfp=lockedfile", "shared file pointers use file locks", "io"),
        Setting("OMPI_MCA_fcoll=individual", "collective I/O no longer gathers the data", "io"),
        Setting(
            "OMPI_MCA_coll_han_priority=0", "collectives no longer work host by host", "", True
        ),
    ],
    "MPICH": [
        Setting(
            _each("MPIR_CVAR_{}_POSIX_INTRA_ALGORITHM=mpir", "REDUCE ALLREDUCE"),
            "reductions within a host use messages",
            "op",
        ),
        Setting(
            _each("MPIR_CVAR_{}_INTRA_ALGORITHM=recursive_doubling", _SCATTERS)
            + " "
            + _each("MPIR_CVAR_I{}_INTRA_ALGORITHM=sched_recursive_doubling", _SCATTERS),
            "long reduce-scatters are slower",
            "op",
        ),
        Setting(
            "MPIR_CVAR_ALLGATHERV_PIPELINE_MSG_SIZE=0", "long blocks are not pipelined", "coll"
        ),
        Setting(
            _each("MPIR_CVAR_{}_INTER_SHORT_MSG_SIZE=0", "GATHER SCATTER"),
            "on intercommunicators the root serves each rank itself",
            "coll",
        ),
        Setting(
            "MPIR_CVAR_GATHER_VSMALL_MSG_SIZE=2147483647", "gathers pack all their data", "coll"
        ),
        Setting("MPIR_CVAR_NOLOCAL=1", "ranks of one host use the network", "op,coll"),
        Setting("MPIR_CVAR_CH4_NETMOD=ofi", "it uses libfabric, and not UCX", "", True),
    ],
    "Intel MPI": [
        Setting(
            "I_MPI_ADJUST_REDUCE=2 I_MPI_ADJUST_ALLREDUCE=1", "long reductions are slower", "op"
        ),
        Setting("I_MPI_ADJUST_REDUCE=2", "MPI_Reduce always uses a binomial tree", "op"),
        Setting("I_MPI_ADJUST_ALLGATHER=3", "MPI_Allgather always uses a ring", "coll"),
        Setting("I_MPI_ADJUST_IALLGATHER=3", "MPI_Iallgather always uses a ring", "coll"),
        Setting(
            "I_MPI_ADJUST_IALLGATHERV=2", "MPI_Iallgatherv always uses the Bruck algorithm", "coll"
        ),
        Setting(
            "I_MPI_ADJUST_IGATHER=2 I_MPI_ADJUST_ISCATTER=2",
            "MPI_Igather and MPI_Iscatter use k-nomial trees",
            "coll",
        ),
        Setting("I_MPI_FABRICS=ofi", "ranks of one host use the network", "p2p,datatype"),
    ],
}
SETTINGS["MVAPICH"] = SETTINGS["MPICH"]
