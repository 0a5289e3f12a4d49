commtest_mpi_library(core_worker USES core_mpi LINKS Threads::Threads)
