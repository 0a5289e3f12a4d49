commtest_mpi_library(suite_threads USES kit)
