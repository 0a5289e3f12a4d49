commtest_mpi_library(suite_env USES kit)
