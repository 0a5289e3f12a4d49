commtest_mpi_library(suite_spawn USES kit)
